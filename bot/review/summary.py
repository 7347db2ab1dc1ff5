"""The one summary comment, which also holds the memory."""

from collections.abc import Callable
from contextlib import suppress

from bot.forges.facts import Comment, PullRequest
from bot.forges.protocol import Gone
from bot.review.markers import Marker, marked, version_of, with_marker, without_marker
from bot.review.memory import Memory
from bot.review.outbox import Outbox
from bot.review.post import Post
from bot.review.render import MAX_BODY


class Summary:
    def __init__(self, outbox: Outbox, pull: PullRequest, secret: str) -> None:
        self._outbox = outbox
        self._secret = secret
        self.comment: Comment | None = None
        self.memory: Memory | None = None
        self.created = False
        self._body = ""
        for comment, marker in marked(pull.conversation):
            if marker.kind == "summary":
                self.comment, self._body = comment, comment.body
                self.memory = Memory.unpack(marker.memory, secret, version_of(comment.body))
                break

    def save(self, memory: Memory | None, text: Callable[[int], str] | None = None) -> None:
        """`text` is told how much room there is. Without it, what is shown stays as it is."""
        marker = Marker(kind="summary", memory=memory.pack(self._secret) if memory else "")
        room = MAX_BODY - len(with_marker(marker, "-"))
        post = Post(marker, text(room) if text else without_marker(self._body)[:room], None)
        if post.body == self._body:
            return
        if self.comment is None:
            self.comment = self._outbox.send(post)
            self.created = True
        else:
            with suppress(Gone):  # The next run writes a new one.
                self._outbox.edit(self.comment, post.body)
        self._body = post.body
