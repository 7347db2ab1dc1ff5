"""From the text of a suggestion to splices of the head's lines. Pure."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from markdown_it import MarkdownIt

from bot.apply.suggestions import Splice
from models.revise.lines import Span

_SUGGESTION = re.compile(r"suggestion(?::-([0-9]{1,9})\+([0-9]{1,9}))?", re.IGNORECASE)
_HUNK = re.compile(r"@@ -([0-9]{1,9})(?:,([0-9]{1,9}))? \+[0-9]+(?:,([0-9]{1,9}))? @@")


@dataclass(frozen=True)
class Block:
    lines: tuple[str, ...]
    above: int = 0
    below: int = 0

    def span(self, commented: Span, reach: int) -> Span:
        """GitHub replaces the commented lines. GitLab counts from the last, and clamps."""
        if not reach:
            return commented
        first = max(1, commented.last - min(self.above, reach))
        return Span(first, commented.last + min(self.below, reach))


@dataclass
class Hunk:
    path: str
    line: int
    old: list[str] = field(default_factory=list)
    new: list[str] = field(default_factory=list)


def blocks_in(body: str) -> list[Block]:
    """A block inside a quotation is someone else's."""
    found = ((_SUGGESTION.fullmatch(info), lines) for info, lines in _fences(body))
    return [Block(lines, int(m[1] or 0), int(m[2] or 0)) for m, lines in found if m]


def hunks_in(body: str, path: str) -> list[Hunk]:
    """Of the comment's first diff, which is of the file `path` until it names another."""
    lines = iter(next((lines for info, lines in _fences(body) if info == "diff"), ()))
    hunks = []
    for line in lines:
        if line.startswith("+++ b/"):
            path = line.removeprefix("+++ b/")
        elif header := _HUNK.match(line):
            hunk, sizes = Hunk(path, int(header[1])), (int(header[2] or 1), int(header[3] or 1))
            while len(hunk.old) < sizes[0] or len(hunk.new) < sizes[1]:
                if (text := next(lines, None)) is None:
                    return []
                hunk.old += [] if text.startswith("+") else [text[1:].removeprefix("\ufeff")]
                hunk.new += [] if text.startswith("-") else [text[1:].removeprefix("\ufeff")]
            hunks.append(hunk)
    return hunks


def located(hunk: Hunk, head: Sequence[str]) -> Splice | None:
    """Where its old lines now stand: the nearest place, or with less context the only one."""
    old, new = hunk.old, hunk.new
    if starts := _starts(old, head):
        start = min(starts, key=lambda start: abs(start + 1 - hunk.line))
        return Splice(hunk.path, Span(start + 1, start + len(old)), tuple(new))
    for ends in ((0,), (-1,), (0, -1)):
        old, new = list(hunk.old), list(hunk.new)
        for end in ends:
            while old and new and old[end] == new[end] and len(old) > 1:
                del old[end], new[end]
        if len(starts := _starts(old, head)) == 1:
            return Splice(hunk.path, Span(starts[0] + 1, starts[0] + len(old)), tuple(new))
    return None


def is_made(splice: Splice, head: Sequence[str]) -> bool:
    """A suggestion that adds lines beside the commented ones stays current after it is made."""
    extra = len(splice.lines) - len(splice.span)
    starts = range(max(0, splice.span.first - 1 - extra), splice.span.first)
    return extra >= 0 and any(
        tuple(head[start : start + len(splice.lines)]) == splice.lines for start in starts
    )


def _starts(lines: list[str], head: Sequence[str]) -> list[int]:
    if not lines:
        return [] if head else [0]
    firsts = (start for start, line in enumerate(head) if line == lines[0])
    return [start for start in firsts if list(head[start : start + len(lines)]) == lines]


def _fences(body: str) -> Iterator[tuple[str, tuple[str, ...]]]:
    quoted = 0
    for token in MarkdownIt().disable("inline").parse(body):
        if token.type in ("blockquote_open", "blockquote_close"):
            quoted += token.nesting
        elif token.type == "fence" and not quoted:
            lines = token.content.removesuffix("\n").split("\n") if token.content else []
            yield token.info.strip(), tuple(lines)
