"""A comment that is ready to be sent."""

from dataclasses import dataclass

from bot.forges.facts import Spot, Thread
from bot.review.markers import Marker, with_marker


@dataclass(frozen=True)
class Post:
    marker: Marker
    text: str
    target: Thread | Spot | None
    """A thread to reply in, lines to start one on, or None for the conversation."""

    @property
    def body(self) -> str:
        return with_marker(self.marker, self.text)
