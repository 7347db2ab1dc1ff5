"""The little that a review needs from a unified diff."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from models.revise.lines import Span

_HEADER = re.compile(r"^@@ -(\d{1,9})(?:,\d{1,9})? \+(\d{1,9})(?:,(\d{1,9}))? @@", re.MULTILINE)


@dataclass(frozen=True)
class Row:
    """A line of a hunk, with the number that the next line of each file has at that point."""

    sign: str
    old: int
    new: int


def hunk_spans(patch: str) -> list[Span]:
    """Each hunk's lines in the new file. A header leaves out a count of one."""
    return [
        Span(int(start), int(start) + int(count or 1) - 1)
        for _, start, count in _HEADER.findall(patch)
    ]


def added_spans(patch: str) -> list[Span]:
    """The runs of lines that the patch adds or changes."""
    return _runs(row.new for row in _rows(patch) if row.sign == "+")


def lines_after_removals(patch: str) -> set[int]:
    """The new file's lines that the diff shows directly below a removed one."""
    return {row.new for row in _rows(patch) if row.sign == "-"}


def old_line_at(patch: str, new_line: int) -> int | None:
    """The old file's number for an unchanged line. None if the patch adds it, or omits it."""
    return next((r.old for r in _rows(patch) if r.sign == " " and r.new == new_line), None)


def last_old_lines(hunk: str, count: int) -> str:
    """The old file's text in the last `count` lines of a hunk that it has a part in."""
    lines = [line[1:] for line in hunk.split("\n")[1:] if line.startswith(("-", " "))]
    return "".join(f"{line}\n" for line in lines[-count:])


def _rows(patch: str) -> Iterator[Row]:
    old = new = None
    for text in patch.split("\n"):
        if header := _HEADER.match(text):
            # An empty side names the line before it.
            old, new = int(header[1]), int(header[2]) + (header[3] == "0")
        elif old is not None and new is not None and (sign := text[:1]) in ("+", "-", " "):
            yield Row(sign, old, new)
            old, new = old + (sign != "+"), new + (sign != "-")


def _runs(numbers: Iterable[int]) -> list[Span]:
    runs: list[Span] = []
    for number in numbers:
        first = runs.pop().first if runs and runs[-1].last == number - 1 else number
        runs.append(Span(first, number))
    return runs
