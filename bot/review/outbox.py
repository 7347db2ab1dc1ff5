"""Writing to the forge so that each of our comments exists exactly once."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from bot.forges.facts import Comment, Thread
from bot.forges.protocol import Forge, Gone, Unavailable
from bot.review.markers import Marker, marked
from models.revise.lines import Span

Listing = Callable[[], Sequence[Comment]]

_TRIES = 3
_LONGEST_WAIT = 65


class Outbox:
    def __init__(self, forge: Forge, sleep: Callable[[float], None] = time.sleep) -> None:
        self._forge = forge
        self._sleep = sleep
        self._in_threads = self._in_conversation = self._in_doubt = False

    def answer(self, thread: Thread | None, marker: Marker, body: str) -> Comment:
        """Reply in the thread, or in the conversation."""
        if thread is None:
            return self.in_conversation(marker, partial(self._forge.comment, body))
        return self._in_thread(marker, partial(self._forge.reply, thread, body))

    def start_thread(self, path: str, span: Span, head: str, marker: Marker, body: str) -> Comment:
        return self._in_thread(marker, partial(self._forge.start_thread, path, span, head, body))

    def in_conversation(self, marker: Marker, send: Callable[[], Comment]) -> Comment:
        self._in_conversation = True
        return self._send_once(marker, send, self._forge.conversation)

    def remove_doubles(self, comments: Sequence[Comment]) -> list[Comment]:
        """Of our comments that say the same, all but the earliest go, whichever run looks."""
        kept, doubles = set(), []
        for comment, marker in marked(comments):
            if marker.key in kept:
                doubles.append(comment)
                with suppress(Gone):
                    self._forge.delete(comment)
            kept.add(marker.key)
        return doubles

    def settle_race(self, *, created_summary: bool) -> list[Comment]:
        """Undo what a racing run has doubled, and return the comments that went.

        A run writes its summary last. So on a first run, a lone summary shows that no other run
        has finished posting, and whichever finishes later will see both and look at the threads.
        """
        doubles = self.remove_doubles(self._forge.conversation()) if self._in_conversation else []
        if self._in_threads and (doubles or self._in_doubt or not created_summary):
            doubles += self.remove_doubles(self._forge.thread_comments())
        return doubles

    def _in_thread(self, marker: Marker, send: Callable[[], Comment]) -> Comment:
        self._in_threads = True
        return self._send_once(marker, send, self._forge.thread_comments)

    def _send_once(self, marker: Marker, send: Callable[[], Comment], listing: Listing) -> Comment:
        tries = 0
        while True:
            tries += 1
            try:
                return send()
            except Unavailable as error:
                self._in_doubt = True
                wait = tries if error.retry_after is None else error.retry_after
                if wait > _LONGEST_WAIT:
                    raise
                self._sleep(wait)
                # A server error does not prove that nothing was stored.
                for comment, found in marked(listing()):
                    if found.key == marker.key:
                        return comment
                if tries == _TRIES:
                    raise
