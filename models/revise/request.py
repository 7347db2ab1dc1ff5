"""A reviewer's request, and the revisions that may answer it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from models.revise.lines import Span

Role = Literal["reviewer", "author", "outsider", "bot"]
"""A reviewer has write access. An outsider has none, and is not the author."""


@dataclass(frozen=True)
class Turn:
    """One comment of a thread."""

    by: Role
    body: str


@dataclass(frozen=True)
class Precedent:
    """An earlier comment by the same reviewer, which a "same here" may point back to."""

    path: str
    line: int
    comment: str
    commented: str = ""
    """The text of the lines that it is on."""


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
    thread: tuple[Turn, ...] = ()
    """The thread's other comments, oldest first."""
    files: Mapping[str, str] = field(default_factory=dict, hash=False)
    """The pull request's other files, by path. The mapping may fetch each when it is asked."""
    precedents: tuple[Precedent, ...] = ()
    """In the order in which the reviewer wrote them."""
    changed: tuple[Span, ...] | None = None
    """The lines of `source` that the pull request adds or changes, where that is known."""
    position: int = 0
    """How many of `thread` were written before the comment."""


@dataclass(frozen=True)
class Candidate:
    revised: str
    """The whole source, with the edit applied."""
    origin: str
    """What made it, such as `operator.rename` or `model.answer`."""
    evidence: Mapping[str, float] = field(default_factory=dict)
    """What its maker knows that may tell the ranker whether it is right."""
    files: Mapping[str, str] = field(default_factory=dict)
    """The other files that the edit changes, whole."""


@dataclass(frozen=True)
class Proposal:
    """The best candidate that is safe to apply, or why there is none."""

    revised: str | None
    confidence: float
    origin: str
    reason: str
    """A phrase for users: what the edit is, or why there is none."""
    wild_guess: bool = False
    """It may ignore the comment, so no pull request sees it, even on command."""
    tokens: int = 0
    model_failure: str | None = None
    model_unavailable: bool = False
    files: Mapping[str, str] = field(default_factory=dict)
    """The other files that the edit changes, whole."""
    caveat: str = ""
    """What the author should know before clicking, such as that a renamed name is public."""
    explanation: tuple[str, ...] = ()
    """How it came about, a line for each step."""
