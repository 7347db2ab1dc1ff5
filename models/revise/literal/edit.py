"""An edit as a few splices, so that its cost does not grow with the file."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple


class Splice(NamedTuple):
    start: int
    end: int
    text: str = ""


@dataclass(frozen=True)
class Edit:
    splices: tuple[Splice, ...]
    """In order, and not overlapping."""
    origin: str
    evidence: dict[str, float]


def edit(kind: str, splices: Splice | Iterable[Splice], **evidence: float) -> Edit:
    ordered = (splices,) if isinstance(splices, Splice) else tuple(sorted(set(splices)))
    return Edit(ordered, f"literal.{kind}", evidence)


def overlap(splices: Iterable[Splice]) -> bool:
    return any(left.end > right.start for left, right in pairwise(sorted(splices)))


def apply(text: str, splices: Iterable[Splice], start: int = 0, end: int | None = None) -> str:
    """`text[start:end]` with the splices, which must lie within it, applied."""
    pieces = []
    for splice in splices:
        pieces += [text[start : splice.start], splice.text]
        start = splice.end
    return "".join(pieces) + text[start:end]
