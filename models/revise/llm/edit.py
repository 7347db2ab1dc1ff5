"""Replacements of whole lines."""

from collections.abc import Iterable
from dataclasses import dataclass

from models.revise.lines import split_lines, without_ending


@dataclass(frozen=True, order=True)
class Edit:
    """`lines`, which have no endings, replace the source's lines `[start:stop]`, from 0."""

    start: int
    stop: int
    lines: tuple[str, ...]


def bare_lines(text: str) -> list[str]:
    return [without_ending(line) for line in split_lines(text)]


def apply_edits(source: str, edits: Iterable[Edit]) -> str:
    """Apply edits that do not overlap, keeping the source's line endings, or its lack of one."""
    lines = split_lines(source)
    unterminated = bool(lines) and not lines[-1].endswith("\n")
    if unterminated:
        lines[-1] += _ending_near(lines, len(lines) - 2)
    revised: list[str] = []
    position = 0
    for edit in sorted(edits):
        ending = _ending_near(lines, edit.start)
        revised += lines[position : edit.start] + [line + ending for line in edit.lines]
        position = edit.stop
    revised += lines[position:]
    if unterminated and revised:
        revised[-1] = without_ending(revised[-1])
    return "".join(revised)


def _ending_near(lines: list[str], index: int) -> str:
    line = lines[max(0, min(index, len(lines) - 1))] if lines else ""
    return "\r\n" if line.endswith("\r\n") else "\n"
