"""A suggestion as replacements of the head's lines, and what became of it."""

from dataclasses import dataclass
from datetime import datetime

from models.revise.lines import Span, split_lines


@dataclass(frozen=True)
class Splice:
    path: str
    span: Span
    """Lines of the pull request's head. Empty for an insertion."""
    lines: tuple[str, ...]
    """Without endings."""


@dataclass(frozen=True)
class OpenSuggestion:
    """All of its splices are made, or none."""

    url: str
    path: str
    line: int
    by: str
    title: str
    """Untrusted text."""
    written: datetime
    splices: tuple[Splice, ...] = ()

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}"

    @property
    def paths(self) -> list[str]:
        return sorted({splice.path for splice in self.splices})

    def spliced(self, path: str, lines: list[str]) -> list[str]:
        """The head's lines with this suggestion alone."""
        result = list(lines)
        for splice in sorted(self.splices, key=lambda s: (-s.span.first, -s.span.last)):
            if splice.path == path:
                result[splice.span.first - 1 : splice.span.last] = splice.lines
        return result


@dataclass(frozen=True)
class LeftOut:
    suggestion: OpenSuggestion
    why: str


def bare_lines(text: str) -> list[str]:
    """Without endings or a byte order mark, in which a checkout may differ from the forge."""
    lines = split_lines(text.removeprefix("\ufeff").replace("\r\n", "\n"))
    return [line.removesuffix("\n") for line in lines]


def text_of(lines: list[str]) -> str:
    return "".join(f"{line}\n" for line in lines)
