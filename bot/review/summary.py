"""The one summary comment, which also holds the memory."""

from contextlib import suppress

from bot.forges.facts import Comment, PullRequest
from bot.forges.protocol import Forge, Gone
from bot.review.markers import Marker, marked, with_marker
from bot.review.memory import Memory
from bot.review.outbox import Outbox


class Summary:
    def __init__(self, forge: Forge, outbox: Outbox, pull: PullRequest, secret: str) -> None:
        self._forge = forge
        self._outbox = outbox
        self._secret = secret
        found = next(((c, m) for c, m in marked(pull.conversation) if m.kind == "summary"), None)
        self.comment: Comment | None = found[0] if found else None
        self.memory = Memory.unpack(found[1].memory, secret) if found else None
        self.created = False
        self._body = found[0].body if found else ""

    def save(self, memory: Memory, text: str) -> None:
        marker = Marker(kind="summary", memory=memory.pack(self._secret))
        body = with_marker(marker, text)
        if body == self._body:
            return
        if self.comment is None:
            self.comment = self._outbox.answer(None, marker, body)
            self.created = True
        else:
            with suppress(Gone):  # The next run writes a new one.
                self._forge.edit(self.comment, body)
        self._body = body
