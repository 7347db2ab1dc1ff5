"""Writing to the forge so that each of our comments exists exactly once."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from bot.forges.facts import Comment, PullRequest, Spot, Thread
from bot.forges.protocol import (
    Blocked,
    Draft,
    Forbidden,
    Forge,
    Gone,
    Rejected,
    Reviews,
    Throttled,
    Unavailable,
)
from bot.forges.retry import LONGEST_WAIT, pause_after, retrying
from bot.review.markers import Key, Marker, marked, starts_with_marker, with_marker
from bot.review.post import Post

Refusal = Gone | Rejected | Blocked
"""The ways in which one comment fails while the others may still go out."""

MAX_REVIEW = 200
"""Comments in one review. GitHub allows 500 an hour, and an unfinished review is lost work."""

_TRIES = 3
_PENDING = with_marker(Marker(kind="review"), "")


class Outbox:
    def __init__(
        self, forge: Forge, pull: PullRequest, sleep: Callable[[float], None] = time.sleep
    ) -> None:
        self._forge, self._pull, self._sleep = forge, pull, sleep
        self._patiently = retrying(LONGEST_WAIT, sleep, on=Throttled)
        self._in_threads = self._in_conversation = self._in_doubt = False

    def send_all(self, posts: Sequence[Post]) -> dict[Key, Comment | Refusal]:
        """What is on the code goes out as one review, where the forge allows; the rest singly."""
        drafts = {post.marker.key: draft for post in posts if (draft := _draft_of(post))}
        sent: dict[Key, Comment | Refusal] = {}
        forge = self._forge
        wanted = drafts or self._pull.has_drafts
        if wanted and isinstance(forge, Reviews) and forge.clear_drafts(starts_with_marker):
            keys = list(drafts)
            for first in range(0, len(keys), MAX_REVIEW):
                sent |= self._review(forge, {k: drafts[k] for k in keys[first:][:MAX_REVIEW]})
        for post in posts:
            try:
                sent[post.marker.key] = sent.get(post.marker.key) or self.send(post)
            except (Gone, Rejected, Blocked) as refusal:
                sent[post.marker.key] = refusal
        return sent

    def send(self, post: Post) -> Comment:
        forge, target = self._forge, post.target
        if target is None:
            return self.in_conversation(post.marker, partial(forge.comment, post.body))
        if isinstance(target, Spot):
            send = partial(forge.start_thread, target.path, target.span, self._pull.head, post.body)
        else:
            send = partial(forge.reply, target, post.body)
        self._in_threads = True
        try:
            return self._send_once(post.marker, send, forge.thread_comments)
        except Blocked:
            # A racing run may have begun a review, which would hold up this account's replies.
            if not (isinstance(forge, Reviews) and forge.clear_drafts(starts_with_marker)):
                raise
            return self._send_once(post.marker, send, forge.thread_comments)

    def in_conversation(self, marker: Marker, send: Callable[[], Comment]) -> Comment:
        self._in_conversation = True
        return self._send_once(marker, send, self._forge.conversation)

    def edit(self, comment: Comment, body: str) -> None:
        self._patiently(self._forge.edit, comment, body)

    def delete(self, comment: Comment) -> None:
        with suppress(Gone):
            self._patiently(self._forge.delete, comment)

    def remove_doubles(self, comments: Sequence[Comment]) -> list[Comment]:
        """Of our comments that say the same, all but the earliest go, whichever run looks."""
        kept, doubles = set(), []
        for comment, marker in marked(comments):
            if marker.key in kept and marker.kind != "review":
                doubles.append(comment)
                self.delete(comment)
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
        self._in_threads = self._in_conversation = False
        return doubles

    def _review(self, forge: Reviews, drafts: dict[Key, Draft]) -> dict[Key, Comment]:
        """Those that arrived. Only the listing can tell: a forge drops a bad draft in silence."""
        arrived: dict[Key, Comment] = {}
        for tries in range(1, _TRIES + 1):
            missing = [draft for key, draft in drafts.items() if key not in arrived]
            if len(missing) < 2:  # A lone comment is one review already.
                break
            again = False
            try:
                forge.publish(missing, self._pull.head, _PENDING, self._patiently)
            except Throttled:
                raise
            except Unavailable as error:
                self._wait_out(error, tries)
                again = forge.clear_drafts(starts_with_marker)
            except (Forbidden, Gone, Rejected, Blocked):
                forge.clear_drafts(starts_with_marker)
            listing = self._forge.thread_comments()
            self.remove_doubles(listing)
            arrived = {m.key: c for c, m in reversed(list(marked(listing))) if m.key in drafts}
            if not again:
                break
        return arrived

    def _send_once(
        self, marker: Marker, send: Callable[[], Comment], listing: Callable[[], Sequence[Comment]]
    ) -> Comment:
        tries = 0
        while True:
            tries += 1
            try:
                return self._patiently(send)
            except Throttled:
                raise
            except Unavailable as error:
                self._in_doubt = True
                self._wait_out(error, tries)
                # A server error does not prove that nothing was stored.
                for comment, found in marked(listing()):
                    if found.key == marker.key:
                        return comment
                if tries == _TRIES:
                    raise

    def _wait_out(self, error: Unavailable, tries: int) -> None:
        if (wait := pause_after(error, tries)) > LONGEST_WAIT:
            raise error
        self._sleep(wait)


def _draft_of(post: Post) -> Draft | None:
    # GitLab reopens a resolved thread when a draft in it is published.
    if post.target is None or (isinstance(post.target, Thread) and post.target.resolved):
        return None
    return Draft(post.body, post.target)
