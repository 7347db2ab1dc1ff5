"""The code around a comment, as lines and tokens. It needs no grammar, so it suits any file."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, wraps
from types import MappingProxyType
from typing import TypeVar

from tree_sitter import Node

from models.revise.code.endings import normalised
from models.revise.code.scan import Scan, revised_scan, scan_of
from models.revise.code.splices import Splice
from models.revise.code.zones import Region, Zone
from models.revise.languages import language_of
from models.revise.request import Request

CONTEXT_LINES = 40
"""How far from the commented lines tokens are read."""
NEARBY_LINES = 3
"""How far from them an edit may start."""

TOKEN = re.compile(
    r"\d+(?:\.\d\w*){1,4}|\$?\w+|===?|!==?|<=|>=|&&|\|\||->|=>|::|:=|\+\+|--|\?\.|//|[-+*/|&]=|\S"
)
NAME = re.compile(r"\$?[^\W\d]\w*")
OPENERS, CLOSERS = ("(", "[", "{"), (")", "]", "}")
_Fact = TypeVar("_Fact")


class Code:
    """`text` has line feeds only, and ends in one. Lines and tokens count from 0.

    Nothing is read from the text until it is asked for.
    """

    def __init__(
        self,
        path: str,
        text: str,
        first: int = 0,
        last: int = 0,
        files: Mapping[str, str] = MappingProxyType({}),
        changed: tuple[range, ...] | None = None,
        scan: Scan | None = None,
    ) -> None:
        self.path = path
        self.text = text
        self.language = language_of(path)
        self.scan = scan or scan_of(self.language, text)
        self.region_at = self.scan.region_at
        """The string, comment, or stretch of code or prose between them, that holds an offset."""
        self.files = files
        """The pull request's other files, as they are saved. `other` reads one."""
        self.changed = changed
        """The lines that the pull request adds or changes, where that is known."""
        self.lines = self.scan.lines
        self.commented = range(min(first, len(self.lines)), min(last + 1, len(self.lines)))
        self.nearby = self._widened(NEARBY_LINES)
        self.context = self._widened(CONTEXT_LINES)
        # A range that is the whole source, as with a hunk, points at no line in particular.
        self.pointed = len(self.commented) < len(self.lines) or len(self.lines) == 1
        self._others: dict[str, Code] = {}

    @classmethod
    def of(cls, request: Request) -> "Code":
        spans = request.changed
        changed = None if spans is None else tuple(range(s.first - 1, s.last) for s in spans)
        first, last = request.start_line - 1, request.end_line - 1
        text = normalised(request.source)
        return cls(request.path, text, first, last, request.files, changed)

    def other(self, path: str) -> "Code":
        """One of `files`. An edit's splices for that file count in this text."""
        if path not in self._others:
            self._others[path] = Code(path, normalised(self.files[path]))
        return self._others[path]

    def revised(self, text: str) -> "Code":
        """The same file after an edit. What has been read of this one is not read again."""
        first, last = self.commented.start, self.commented.stop - 1
        return Code(self.path, text, first, last, self.files, None, revised_scan(self.scan, text))

    @cached_property
    def root(self) -> Node | None:
        """The syntax tree, where the language has a grammar. Its bytes are `text`'s characters."""
        return self.scan.tree.root_node if self.scan.tree else None

    def spelling(self, node: Node | None) -> str:
        return self.text[node.start_byte : node.end_byte] if node else ""

    def lines_of(self, node: Node) -> range:
        return range(self.line_at(node.start_byte), self.line_at(max(0, node.end_byte - 1)) + 1)

    @cached_property
    def skeleton(self) -> str:
        """`text` with blanks for comments and prose, and `"` for each character of a string."""
        return self.scan.skeleton

    def _widened(self, by: int) -> range:
        return range(
            max(0, self.commented.start - by), min(len(self.lines), self.commented.stop + by)
        )

    @cached_property
    def offsets(self) -> list[int]:
        """Where each line starts, and then where the text ends."""
        return self.scan.offsets

    @property
    def commented_offsets(self) -> tuple[int, int]:
        return self.offsets[self.commented.start], self.offsets[self.commented.stop]

    @cached_property
    def regions(self) -> tuple[Region, ...]:
        """The whole file's strings and comments, or the code in a file of prose."""
        return self.scan.regions

    @cached_property
    def _found(self) -> list[re.Match[str]]:
        start, end = self.offsets[self.context.start], self.offsets[self.context.stop]
        return list(TOKEN.finditer(self.text, start, end))

    @cached_property
    def tokens(self) -> list[str]:
        """Those of the `context`. `starts`, `ends` and `zones` go with them."""
        return [token[0] for token in self._found]

    @cached_property
    def starts(self) -> list[int]:
        return [token.start() for token in self._found]

    @cached_property
    def ends(self) -> list[int]:
        return [token.end() for token in self._found]

    @cached_property
    def zones(self) -> list[Zone]:
        zones: list[Zone] = []
        while len(zones) < len(self.starts):
            region = self.region_at(self.starts[len(zones)])
            zones += [region.zone] * (bisect_left(self.starts, region.end) - len(zones))
        return zones

    def in_prose(self, pattern: str) -> list[re.Match[str]]:
        """The matches on the commented lines whose group `word` is outside code."""
        matches = re.compile(pattern).finditer(self.text, *self.commented_offsets)
        return [found for found in matches if self.region_at(found.start("word")).zone]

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


def per_text(read: Callable[..., _Fact]) -> Callable[..., _Fact]:
    """Remember what `read(code, ...)` finds, which must depend on the code's text alone."""

    @wraps(read)
    def remembered(code: Code, *arguments: Hashable) -> _Fact:
        memory, key = code.scan.memory, (read, *arguments)
        if key not in memory:
            memory[key] = read(code, *arguments)
        fact: _Fact = memory[key]
        return fact

    return remembered
