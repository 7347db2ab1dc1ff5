"""Combining edits of different words of one line."""

import re
from collections.abc import Hashable, Iterable, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from rapidfuzz.distance import Indel

_WORD = re.compile(r"\d[\w.]*|[\w$]+|[^\S\n]+|[-+*/%=!<>&|^~?]+|.", re.DOTALL)


class Clash(Exception):
    """Two edits cannot both be made."""


class Difference(NamedTuple):
    """Items `[start:stop]` of the old sequence become `new`."""

    start: int
    stop: int
    new: tuple[str, ...]


def words_of(text: str) -> list[str]:
    """Names, numbers, operators, runs of spaces and single marks. Joined, they give the text."""
    return _WORD.findall(text)


def differences(old: Sequence[str], new: Sequence[str]) -> list[Difference]:
    steps = groupby(Indel.opcodes(*_numbered(old, new)), lambda step: step.tag == "equal")
    runs = (list(run) for same, run in steps if not same)
    return [
        Difference(
            run[0].src_start, run[-1].src_end, tuple(new[run[0].dest_start : run[-1].dest_end])
        )
        for run in runs
    ]


def lies_between(old: Sequence[str], middle: Sequence[str], new: Sequence[str]) -> bool:
    """Whether `new` holds every change that `middle` makes to `old`."""
    a, b, c = _numbered(old, middle, new)
    return Indel.distance(a, b) + Indel.distance(b, c) == Indel.distance(a, c)


def merged_words(base: str, versions: Iterable[str]) -> str:
    """Raises `Clash` where two versions change the same word in different ways."""
    words = words_of(base)
    changes = sorted({d for version in versions for d in differences(words, words_of(version))})
    if not all(_are_apart(first, second) for first, second in pairwise(changes)):
        raise Clash
    for change in reversed(changes):
        words[change.start : change.stop] = change.new
    return "".join(words)


def _are_apart(first: Difference, second: Difference) -> bool:
    if first.stop != second.start:
        return first.stop < second.start
    if not (first.new and second.new):
        return first.start < first.stop and second.start < second.stop
    # Beside a replaced word, only a word before it or a mark after it is surely independent.
    if first.start == first.stop:
        return second.start < second.stop and (first.new[-1].isspace() or first.new[-1] == ".")
    return second.start < second.stop or "".join(second.new) in (";", ",", ".", ":")


def _numbered(*sequences: Sequence[Hashable]) -> list[list[int]]:
    """rapidfuzz compares items by their hash, which two of them may share."""
    numbers: dict[Hashable, int] = {}
    return [[numbers.setdefault(item, len(numbers)) for item in each] for each in sequences]
