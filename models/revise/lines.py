"""Lines as the forges count them, and the one edit that turns a text into another."""

import re
from dataclasses import dataclass

# str.splitlines also breaks at form feeds and Unicode separators; git does not.
_LINE = re.compile(r"[^\n]*\n|[^\n]+")


def split_lines(text: str) -> list[str]:
    """Split after each line feed, keeping the endings."""
    return _LINE.findall(text)


def without_ending(line: str) -> str:
    return line.removesuffix("\r\n") if line.endswith("\r\n") else line.removesuffix("\n")


@dataclass(frozen=True)
class Span:
    """Lines `first` to `last`, from 1, inclusive. An empty span has `last == first - 1`."""

    first: int
    last: int

    def __len__(self) -> int:
        return self.last - self.first + 1

    def covers(self, other: "Span") -> bool:
        return self.first <= other.first and other.last <= self.last

    def of(self, lines: list[str]) -> list[str]:
        return lines[self.first - 1 : self.last]


def replacement_for(span: Span, source: list[str], revised: list[str]) -> list[str] | None:
    """The lines that must replace `span` to give `revised`, or None if it differs elsewhere."""
    before, after = span.first - 1, len(source) - span.last
    end = len(revised) - after
    if end < before or source[:before] != revised[:before] or source[span.last :] != revised[end:]:
        return None
    return revised[before:end]


def changed_span(source: list[str], revised: list[str]) -> Span:
    """The fewest consecutive lines of `source` that hold every change. Empty for an insertion."""
    shortest = min(len(source), len(revised))
    before = next((i for i in range(shortest) if source[i] != revised[i]), shortest)
    rest = shortest - before
    after = next((i for i in range(rest) if source[-1 - i] != revised[-1 - i]), rest)
    return Span(before + 1, len(source) - after)
