"""A reviewer's request, and the revisions that may answer it."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Request:
    path: str
    source: str
    """A whole file or a fragment of one, with its own line endings."""
    start_line: int
    end_line: int
    """From 1, inclusive. Lines end at a line feed only, as on the forges."""
    comment: str
    """Raw Markdown. Empty asks for a revision with no reviewer's comment."""
    thread: tuple[str, ...] = ()
    """The thread's other comments, oldest first."""


@dataclass(frozen=True)
class Candidate:
    revised: str
    """The whole source, with the edit applied."""
    origin: str
    """What made it, such as `literal.rename` or `model.answer`."""
    evidence: Mapping[str, float] = field(default_factory=dict)
    """What its maker knows that may tell the ranker whether it is right."""


@dataclass(frozen=True)
class Proposal:
    """The best candidate that is safe to apply, or why there is none."""

    revised: str | None
    confidence: float
    origin: str
    reason: str
    """A phrase of our own for users: what the edit is, or why there is none. Quotes no input."""
    wild_guess: bool = False
    """It may ignore the comment, so no pull request sees it, even on command."""
    tokens: int = 0
    model_failure: str | None = None
    model_unavailable: bool = False
