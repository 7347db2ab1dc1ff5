"""What became of a suggestion, judged against the author's later version of the file. Pure."""

import re
from collections.abc import Sequence
from enum import StrEnum
from functools import lru_cache

from rapidfuzz.distance import Indel

from models.revise.line_edits import Edit, applied, edits_between
from models.revise.lines import Span, split_lines

MARGIN = 2
"""The lines on each side of a comment whose change counts as the author's answer to it."""

_TOKEN = re.compile(r"\w+|\S")


class Fate(StrEnum):
    EXACT = "exact"
    """The author made this edit."""
    FURTHER = "further"
    """The author made this edit, and more."""
    OTHER = "other"
    """The author changed those lines in another way."""
    UNTOUCHED = "untouched"

    @property
    def adopted(self) -> bool:
        return self in (Fate.EXACT, Fate.FURTHER)


def fate(source: str, revised: str, later: str) -> Fate:
    """`revised` is the suggestion, and `later` the author's. It is empty if the file is gone."""
    ours, by_author = _edits(source, revised), _edits(source, later)
    theirs = [edit for edit in by_author if any(_touch(edit, own) for own in ours)]
    if not theirs:
        return Fate.UNTOUCHED
    if not later and revised:
        return Fate.OTHER
    lines = _lines(source)
    old, suggested, made = (_version(lines, each, [*ours, *theirs]) for each in ([], ours, theirs))
    before, after, target = (_tokens(each) for each in (old, suggested, made))
    if before == after:
        return Fate.EXACT if suggested == made else Fate.OTHER
    ahead = Indel.distance(before, after)
    only_deleted = ahead == len(before) - len(after)
    if only_deleted and _moved(ours, [edit for edit in by_author if edit not in theirs]):
        return Fate.OTHER
    if after == target:
        return Fate.EXACT
    whole_way = Indel.distance(before, target)
    if only_deleted and whole_way != len(before) - len(target):
        return Fate.OTHER
    return Fate.FURTHER if ahead + Indel.distance(after, target) == whole_way else Fate.OTHER


def changes_near(span: Span, source: str, later: str) -> bool:
    """Whether `later` changes the commented lines, or those beside them."""
    first, last = span.first - MARGIN, span.last + MARGIN
    return any(e.span.first <= last and e.span.last >= first for e in _edits(source, later))


def _lines(text: str) -> list[str]:
    return [line.rstrip("\r\n") for line in split_lines(text)]


@lru_cache(maxsize=64)  # A file's threads, and a thread's candidates, meet the same later file.
def _edits(old: str, new: str) -> list[Edit]:
    return edits_between(_lines(old), _lines(new))


def _touch(one: Edit, other: Edit) -> bool:
    """They share a line, or one of them is an insertion at the other's edge."""
    slack = not (one.old and other.old)
    return one.span.first <= other.span.last + slack and other.span.first <= one.span.last + slack


def _version(lines: list[str], edits: Sequence[Edit], compared: Sequence[Edit]) -> list[str]:
    """The lines that `compared` covers, after `edits`."""
    covered = {n for edit in compared for n in range(edit.span.first, edit.span.last + 1)}
    hidden = "\n"  # No line equals it, so it can stand for those that are not compared.
    masked = [line if number in covered else hidden for number, line in enumerate(lines, 1)]
    return [line for line in applied(masked, edits) if line != hidden]


def _tokens(lines: Sequence[str]) -> list[str]:
    return _TOKEN.findall("\n".join(lines))


def _moved(ours: Sequence[Edit], elsewhere: Sequence[Edit]) -> bool:
    """Whether most of the lines that we delete turn up in another place."""
    deleted = _worded([line for edit in ours if not edit.new for line in edit.old])
    arrived = _worded([line for edit in elsewhere for line in edit.new])
    arrived -= _worded([line for edit in elsewhere for line in edit.old])
    return 2 * len(deleted & arrived) > len(deleted)


def _worded(lines: Sequence[str]) -> set[str]:
    return {line.strip() for line in lines if any(map(str.isalnum, line))}
