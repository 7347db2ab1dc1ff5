"""A change as a few splices, so that its cost does not grow with the file."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.distance import Postfix, Prefix


class Splice(NamedTuple):
    """`text` takes the place of the characters from `start` up to `end`."""

    start: int
    end: int
    text: str = ""


def in_order(splices: Iterable[Splice]) -> tuple[Splice, ...]:
    """Without repeats. Insertions at one place keep the order that they came in."""
    return tuple(sorted(dict.fromkeys(splices), key=lambda splice: splice[:2]))


def overlap(splices: Iterable[Splice]) -> bool:
    return any(left.end > right.start for left, right in pairwise(in_order(splices)))


def apply(text: str, splices: Iterable[Splice], start: int = 0, end: int | None = None) -> str:
    """`text[start:end]` with the splices, which must lie within it, applied."""
    pieces = []
    for splice in in_order(splices):
        pieces += [text[start : splice.start], splice.text]
        start = splice.end
    return "".join(pieces) + text[start:end]


def difference(old: str, new: str) -> tuple[int, int, int]:
    """Where the texts start to differ, and where that ends in the old and in the new one."""
    start = Prefix.similarity(old, new)
    tail = Postfix.similarity(old[start:], new[start:])
    return start, len(old) - tail, len(new) - tail
