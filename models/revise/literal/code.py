"""The code around a comment, as lines and tokens. It needs no grammar, so it suits any file."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from functools import cached_property
from itertools import accumulate
from pathlib import PurePosixPath

from models.revise.literal.edit import Splice
from models.revise.literal.words import TOKEN, vocabulary
from models.revise.syntax import language_of

CONTEXT_LINES = 40
"""How far from the commented lines tokens are read."""
NEARBY_LINES = 3
"""How far from them an edit may start."""

OPENERS, CLOSERS = ("(", "[", "{"), (")", "]", "}")

_STRING = r""""(?:[^"\\\n]|\\.){0,2000}+"|(?<!\w)[bfruL]?'(?:[^'\\\n]|\\.){0,2000}+'"""
# A line that starts with a star continues a block comment whose start a fragment may lack.
_SLASH = r"//.*|/\*(?s:.*?)(?:\*/|\Z)|^[ \t]{0,80}\*(?:[ /].*|$)"
_COMMENTS = {
    "//": _SLASH,
    "#": r"""(?<![$\\])#(?!\{).*|\"\"\"(?s:.{0,20000}?)\"\"\"""",
    "--": r"--.*|/\*(?s:.*?)(?:\*/|\Z)",
    "": r".+",
}
_REGIONS = {
    marker: re.compile(f"(?P<comment>{pattern})|{_STRING}", re.M)
    for marker, pattern in _COMMENTS.items()
}
_HASH_FILES = vocabulary("r pl pm sh bash zsh yml yaml toml cfg ini mk cmake tf ex exs jl ps1 bzl")
_PROSE_FILES = vocabulary("md markdown rst txt adoc tex html htm xml csv po")


class Zone(IntEnum):
    CODE = 0
    STRING = 1
    COMMENT = 2


def _comment_marker(path: str) -> str:
    extension = PurePosixPath(path.lower()).suffix[1:]
    if extension in _PROSE_FILES:
        return ""
    if language_of(path) in ("python", "ruby") or extension in _HASH_FILES or not extension:
        return "#"
    return "--" if extension in ("sql", "lua", "hs") else "//"


class Code:
    """`text` has line feeds only, and ends in one. Lines and tokens count from 0."""

    def __init__(self, path: str, text: str, first: int, last: int) -> None:
        self.text = text
        self.language = language_of(path)
        self.extension = PurePosixPath(path.lower()).suffix[1:]
        self.comment_marker = _comment_marker(path)
        self.lines = text.split("\n")[:-1]
        self.offsets = [0, *accumulate(len(line) + 1 for line in self.lines)]
        self.commented = range(first, last + 1)
        self.nearby = self._widened(NEARBY_LINES)
        self.context = self._widened(CONTEXT_LINES)
        # A range that is the whole source, as with a hunk, points at no line in particular.
        self.pointed = len(self.commented) < len(self.lines) or len(self.lines) == 1

        start, end = self.offsets[self.context.start], self.offsets[self.context.stop]
        found = list(TOKEN.finditer(text, start, end))
        self.tokens = [token[0] for token in found]
        self.starts = [token.start() for token in found]
        self.ends = [token.end() for token in found]
        self.zones = [Zone.CODE] * len(found)
        for region_start, region_end, zone in self.regions:
            if region_end > start and region_start < end:
                inside = self.tokens_between(region_start, region_end)
                self.zones[inside.start : inside.stop] = [zone] * len(inside)

    def _widened(self, by: int) -> range:
        return range(
            max(0, self.commented.start - by), min(len(self.lines), self.commented.stop + by)
        )

    @cached_property
    def regions(self) -> list[tuple[int, int, Zone]]:
        """The whole file's strings and comments."""
        return [
            (*found.span(), Zone.COMMENT if found["comment"] else Zone.STRING)
            for found in _REGIONS[self.comment_marker].finditer(self.text)
        ]

    def region_at(self, offset: int) -> tuple[int, int, Zone]:
        index = bisect_right(self.regions, offset, key=lambda region: region[0]) - 1
        if index >= 0 and offset < self.regions[index][1]:
            return self.regions[index]
        return offset, offset, Zone.CODE

    @property
    def commented_offsets(self) -> tuple[int, int]:
        return self.offsets[self.commented.start], self.offsets[self.commented.stop]

    def in_prose(self, pattern: str) -> list[re.Match[str]]:
        """The matches on the commented lines whose group `word` is outside code."""
        matches = re.compile(pattern).finditer(self.text, *self.commented_offsets)
        return [found for found in matches if self.region_at(found.start("word"))[2]]

    @cached_property
    def partner(self) -> dict[int, int]:
        """Each bracket's other half, where the context holds it."""
        pairs: dict[int, int] = {}
        pending: list[int] = []
        for index, token in enumerate(self.tokens):
            if self.zones[index]:
                continue
            if token in OPENERS:
                pending.append(index)
            elif token in CLOSERS and pending:
                opener = pending.pop()
                if OPENERS.index(self.tokens[opener]) == CLOSERS.index(token):
                    pairs[opener], pairs[index] = index, opener
        return pairs

    @cached_property
    def positions(self) -> dict[str, list[int]]:
        places = defaultdict(list)
        for index, token in enumerate(self.tokens):
            places[token].append(index)
        return dict(places)

    def token(self, index: int) -> str:
        return self.tokens[index] if 0 <= index < len(self.tokens) else ""

    def line_at(self, offset: int) -> int:
        return min(bisect_right(self.offsets, offset), len(self.lines)) - 1

    def line_of(self, token: int) -> int:
        return self.line_at(self.starts[token])

    def tokens_between(self, start: int, end: int) -> range:
        return range(bisect_left(self.starts, start), bisect_left(self.starts, end))

    def tokens_on(self, lines: range | int) -> range:
        first, stop = (lines, lines + 1) if isinstance(lines, int) else (lines.start, lines.stop)
        return self.tokens_between(self.offsets[first], self.offsets[stop])

    def code_on(self, lines: range | int) -> list[int]:
        """The tokens on these lines, outside strings and comments."""
        return [index for index in self.tokens_on(lines) if not self.zones[index]]

    def find(self, tokens: Sequence[str], lines: range) -> Iterator[range]:
        """Where these tokens stand in a row, starting on these lines."""
        within, wanted, free = self.tokens_on(lines), list(tokens), 0
        for index in self.positions.get(wanted[0], ()) if wanted else ():
            stop = index + len(wanted)
            if index in within and index >= free and self.tokens[index:stop] == wanted:
                free = stop
                yield range(index, stop)

    def text_of(self, span: range) -> str:
        return self.text[self.starts[span.start] : self.ends[span.stop - 1]] if span else ""

    def indent(self, line: int) -> str:
        text = self.lines[line]
        return text[: len(text) - len(text.lstrip(" \t"))]

    def is_blank(self, line: int) -> bool:
        return 0 <= line < len(self.lines) and not self.lines[line].strip()

    def is_comment(self, line: int) -> bool:
        tokens = self.tokens_on(line) if line in self.context else range(0)
        return bool(tokens) and self.zones[tokens[0]] == self.zones[tokens[-1]] == Zone.COMMENT

    def replace(self, span: range | int, text: str) -> Splice:
        first, last = (span, span) if isinstance(span, int) else (span.start, span.stop - 1)
        return Splice(self.starts[first], self.ends[last], text)

    def before(self, token: int, text: str) -> Splice:
        return Splice(self.starts[token], self.starts[token], text)

    def after(self, token: int, text: str) -> Splice:
        return Splice(self.ends[token], self.ends[token], text)

    def replace_lines(self, lines: range, new: Iterable[str] = ()) -> Splice:
        text = "".join(f"{line}\n" for line in new)
        return Splice(self.offsets[lines.start], self.offsets[lines.stop], text)

    def insert_lines(self, before: int, new: Iterable[str]) -> Splice:
        return self.replace_lines(range(before, before), new)

    def remove(self, span: range) -> Splice:
        """Remove these tokens, and the white space that would be left over."""
        first, last = span.start, span.stop - 1
        first_line, last_line = self.line_of(first), self.line_of(last)
        opens_line = first == self.tokens_on(first_line).start
        closes_line = span.stop == self.tokens_on(last_line).stop
        start, end = self.starts[first], self.ends[last]
        if opens_line and closes_line:
            return self.replace_lines(range(first_line, last_line + 1))
        if closes_line:
            return Splice(self.ends[first - 1], end)
        if first and self.tokens[span.stop] in (")", "]", ";", ","):
            return Splice(self.ends[first - 1], end)
        if opens_line or self.ends[first - 1] < start or self.tokens[first - 1] in OPENERS:
            attached = self.tokens[first] not in CLOSERS and not opens_line
            glued = attached and self.tokens[span.stop] == "." and self.starts[span.stop] == end
            return (
                Splice(self.ends[first - 1], end)
                if glued
                else Splice(start, self.starts[span.stop])
            )
        return Splice(start, end)
