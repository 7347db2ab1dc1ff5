"""A pull request as the review sees it, on any forge."""

from dataclasses import dataclass
from datetime import datetime
from enum import Enum, auto

from models.revise.lines import Span


class Account(Enum):
    """How the bot account behind an automated comment stands to ours."""

    OWN = auto()
    """Ours, or one whose comments we can edit as if they were."""
    MEMBER = auto()
    """Another that the project has let in, such as the one that we had before a new token."""
    STRANGER = auto()


@dataclass(frozen=True)
class Comment:
    id: str
    """Unique among all of the pull request's comments."""
    author: str | None
    """None once the account is deleted."""
    body: str
    url: str
    created: datetime
    automated: bool = False
    """From a bot, or from the account that Nitmend runs as. Only these may carry our markers."""
    internal: bool = False
    """Hidden from the public, so never answered or counted."""
    account: Account = Account.OWN
    own: bool = False
    """By the account whose token we hold, where the forge tells which that is."""
    edited: datetime | None = None
    stale_suggestion: bool = False
    """The forge says that its suggestion is applied, or can no longer be."""
    downvotes: int | None = None
    """Thumbs down. None where it takes a request of its own to learn that."""


class Position(Enum):
    CURRENT = auto()
    OUTDATED = auto()
    REMOVED_LINES = auto()
    WHOLE_FILE = auto()


@dataclass(frozen=True)
class Anchor:
    path: str
    position: Position
    span: Span | None = None
    """The commented lines, where the position is current."""
    commit: str = ""
    """The commit in which `span` counts lines. The forge may not have moved it to the head yet."""
    removed_text: str = ""
    """The commented lines, where they are removed ones."""


@dataclass(frozen=True)
class Thread:
    id: str
    anchor: Anchor
    comments: tuple[Comment, ...]
    """Oldest first, and never empty."""
    resolved: bool = False


@dataclass(frozen=True)
class Spot:
    """Lines of the head on which to start a thread."""

    path: str
    span: Span


@dataclass(frozen=True)
class PullRequest:
    url: str
    author: str | None
    head: str
    is_open: bool
    reviewed: bool
    """Someone has reviewed it, or commented on its code."""
    threads: tuple[Thread, ...]
    conversation: tuple[Comment, ...]
    """Comments that are on no file, review bodies among them. Oldest first."""
    labels: frozenset[str] = frozenset()
    gaps: tuple[str, ...] = ()
    """What the forge would not tell, as warnings for the user."""
    has_drafts: bool = False
    """Our account is known to have a review here that it has not submitted."""

    @property
    def comments(self) -> list[Comment]:
        return [*self.conversation, *(c for thread in self.threads for c in thread.comments)]
