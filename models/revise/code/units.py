"""Whole statements, blocks, elements and list items.

They are read from indentation, brackets and the language's `blocks` patterns. So they need no
grammar, and hold in a fragment or a template that would not parse.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from models.revise.code.endings import normalised
from models.revise.code.source import Code
from models.revise.code.trees import path_to
from models.revise.code.zones import Zone
from models.revise.lines import Span, split_lines

UnitKind = Literal["line", "statement", "block", "item", "comment"]

_RUNS_ON = re.compile(r"(?:\\|&&|\|\||[^-+*/=!<>:] [-+*/=?]|\w\.)$")
_CARRIES_ON = re.compile(r"\??\.[A-Za-z_]|&&|\|\||[?:+] |<< ")
_OPENS = re.compile(r"(?:[{:(\[,]|\b(?:then|do|else)|[\w\"'/]>)$")


@dataclass(frozen=True)
class Unit:
    lines: range
    """With its own leading comment and attributes."""
    head: int
    """The line on which it starts, below those."""
    kind: UnitKind
    body: range
    """The lines inside its first block. Empty if it has none."""


class Outline:
    """How the lines of one file hang together."""

    def __init__(self, code: Code) -> None:
        self.code = code
        self.blocks = code.language.blocks

    def bare(self, line: int) -> str:
        """The line without its comments, its strings' contents and its margins."""
        if not 0 <= line < len(self.code.lines):
            return ""
        if self.code.language.prose:
            return self.code.lines[line].strip()
        return self.code.skeleton[self.code.offsets[line] : self.code.offsets[line + 1]].strip()

    def says(self, pattern: str, line: int) -> bool:
        return re.match(pattern, self.bare(line)) is not None

    def depth(self, line: int) -> int:
        return len(self.code.indent(line).expandtabs(8))

    def _in_literal(self, line: int) -> bool:
        """Whether a string, a comment or a fence from above runs into the line."""
        offset = self.code.offsets[line]
        start, _, zone = self.code.region_at(offset)
        own = (Zone.CODE,) if self.code.language.prose else (Zone.STRING, Zone.COMMENT)
        return start < offset and zone in own

    def counts(self, line: int) -> bool:
        """Whether the line's indentation tells anything."""
        if not self.code.lines[line].strip() or self._in_literal(line):
            return False
        return not self.is_comment(line) and not self.says(self.blocks.aside, line)

    def is_comment(self, line: int) -> bool:
        if self.code.is_blank(line) or (self.bare(line) and not self.code.language.prose):
            return False
        start = self.code.offsets[line] + len(self.code.indent(line))
        return self.code.region_at(start).zone == Zone.COMMENT

    def below(self, line: int) -> int | None:
        return next((n for n in range(line + 1, len(self.code.lines)) if self.counts(n)), None)

    def above(self, line: int) -> int | None:
        return next((n for n in range(line - 1, -1, -1) if self.counts(n)), None)

    def _opened(self, line: int) -> int:
        text = self.bare(line) if self.blocks.brackets else ""
        return sum(map(text.count, "([{")) - sum(map(text.count, ")]}"))

    def _follows_on(self, line: int) -> bool:
        return self.says(self.blocks.closes, line) or self.says(self.blocks.continues, line)

    def _is_child(self, line: int, head: int) -> bool:
        if self.depth(line) != self.depth(head):
            return self.depth(line) > self.depth(head)
        item = self.blocks.item
        return self.says(item, line) and not self.says(item, head) and self.bare(head)[-1:] == ":"

    def parent(self, line: int) -> int | None:
        """The line that this one is indented under."""
        outer = self.above(line)
        while outer is not None and not self._is_child(line, outer):
            outer = self.above(outer)
        return outer

    def start(self, line: int) -> int:
        """Where the statement starts that this line closes, carries on or starts itself."""
        while self._in_literal(line):
            line = self.code.line_at(self.code.region_at(self.code.offsets[line]).start)
        while (before := self.above(line)) is not None:
            if self._follows_on(line):
                while before is not None and self.depth(before) > self.depth(line):
                    before = self.above(before)
            elif not self._is_continued(line, before):
                break
            if before is None:
                break
            line = before
        return line

    def _is_continued(self, line: int, before: int) -> bool:
        if self.code.language.prose:
            return False
        if self.code.lines[before].endswith("\\"):
            return True
        if not self.blocks.brackets:
            return False
        joined = _RUNS_ON.search(self.bare(before)[-8:]) or _CARRIES_ON.match(self.bare(line))
        return bool(joined) or self._opened(line) < 0

    def end(self, head: int) -> int:
        """The line after the last of the statement that starts here."""
        last, unclosed = head, self._opened(head)
        if not self.counts(head):
            unclosed = 0
        while self.counts(head) and (line := self.below(last)) is not None:
            level = self.depth(line) == self.depth(head)
            if not (
                self._is_child(line, head)
                or (level and self._follows_on(line))
                or unclosed > 0
                or self.code.lines[last].endswith("\\")
            ):
                break
            last, unclosed = line, unclosed + self._opened(line)
        stop = last + 1
        while stop < len(self.code.lines) and (
            self._in_literal(stop)
            or self.code.lines[stop - 1].endswith("\\")
            or (self.is_comment(stop) and self.depth(stop) > self.depth(head))
        ):
            stop += 1
        return stop

    def body(self, head: int, stop: int) -> range:
        """The lines of the statement's first block."""
        last, rounds = head, 0
        while True:
            text = self.bare(last)
            rounds += text.count("(") - text.count(")")
            following = self.below(last)
            if following is None or following >= stop:
                return range(stop, stop)
            waits = self.bare(following) in ("{", "then", "do") or text.endswith("\\")
            if not waits and (rounds <= 0 or text.endswith("{")):
                break
            last = following
        ends = (n for n in range(last + 1, stop) if self.counts(n) and not self._is_child(n, head))
        return range(last + 1, next(ends, stop))

    def lead(self, head: int, stop: int) -> int:
        """The first line of the attributes and the comment that belong to this statement alone."""
        first = head
        while (before := self.above(first)) is not None and not self.code.is_blank(first - 1):
            before = self.start(before)
            if self.depth(before) != self.depth(head) or not self.says(
                self.blocks.attaches, before
            ):
                break
            first = before
        top = first
        while top and self.is_comment(top - 1) and self.depth(top - 1) - self.depth(head) in (0, 1):
            top -= 1
        # A comment over a run of statements is about them all, and a file's first is its header.
        following = self.bare(stop)
        alone = not following or self.depth(stop) < self.depth(head)
        opener = self.code.lines[top].lstrip()
        docstring = any(
            q.documents and opener.startswith(q.open) for q in self.code.language.quotes
        )
        documents = opener.startswith(("/**", "///"))
        return top if top and not docstring and (alone or documents) else first

    def unit(self, line: int) -> Unit:
        if self.is_comment(line):
            start, end, _ = self.code.region_at(self.code.offsets[line + 1] - 2)
            lines = range(self.code.line_at(start), self.code.line_at(end - 1) + 1)
            return Unit(lines, lines.start, "comment", range(0))
        head = self.start(line)
        while self.says(self.blocks.attaches, head) and self.bare(self.end(head)):
            head = self.end(head)
        stop = max(self.end(head), line + 1)
        body = self.body(head, stop)
        kind: UnitKind = "line" if stop == head + 1 else "statement"
        if self.says(self.blocks.item, head):
            kind = "item"
        elif body and (self.says(self.blocks.guard, head) or _OPENS.search(self.bare(body[0] - 1))):
            kind = "block"
        return Unit(range(self.lead(head, stop), stop), head, kind, body)


def unit_at(code: Code, lines: range) -> Unit | None:
    """The statement, block, element or item that starts on, ends on or holds these lines.

    Several in a row count as one. None for blank lines.
    """
    outline = Outline(code)
    written = [line for line in lines if code.lines[line].strip()]
    written = [line for line in written if not outline.is_comment(line)] or written
    if not written:
        return None
    first = last = outline.unit(written[0])
    start = first.lines.start
    for line in written:
        if line >= last.lines.stop:
            last = outline.unit(line)
            start = min(start, last.lines.start)
    whole = range(min(start, lines.start), max(last.lines.stop, lines.stop))
    if last.lines.start <= first.lines.start:
        return Unit(whole, last.head, last.kind, last.body)
    return Unit(whole, first.head, "statement", range(0))


def pointed_heads(code: Code) -> Iterator[range]:
    """The commented lines, and then the head of the statement that they are part of or document."""
    yield code.commented
    line = code.commented.stop - 1
    below = Outline(code).below(line) if Outline(code).is_comment(line) else line
    if below is None or any(map(code.is_blank, range(line, below))):
        return
    unit = unit_at(code, range(below, below + 1))
    if unit and line < (stop := unit.body.start if unit.kind == "block" else unit.lines.stop):
        yield range(unit.head, stop)


def holder_of(code: Code, line: int) -> Unit | None:
    """The block or item that this line is indented under."""
    outline = Outline(code)
    parent = outline.parent(outline.start(line))
    return None if parent is None else outline.unit(parent)


def enclosing_definition(code: Code, lines: range) -> range | None:
    """The lines of the innermost function, method, test case or keyword around these."""
    if not lines:
        return None
    if (scopes := code.language.scopes) and (root := code.root):
        start = code.offsets[lines.start] + len(code.indent(lines.start))
        for node in reversed(path_to(root, start, start + 1)):
            if node.type in scopes.functions and code.lines_of(node).stop >= lines.stop:
                return code.lines_of(node)
        return None
    outline = Outline(code)
    line: int | None = lines.start
    while line is not None:
        line = outline.start(line)
        if re.match(outline.blocks.definition, code.lines[line]):
            found = range(line, outline.end(line))
            return found if found.stop >= lines.stop else None
        line = outline.parent(line)
    return None


def enclosing_span(path: str, source: str, span: Span, max_lines: int = 60) -> Span:
    """The function around `span` if it has at most `max_lines` lines, else the lines nearby.

    The result always covers `span`. A source of at most `max_lines` lines is returned whole,
    unless `span` lies in one of its functions.
    """
    count = len(split_lines(source))
    code = Code(path, normalised(source), span.first - 1, span.last - 1)
    found = enclosing_definition(code, code.commented)
    if found and len(found) <= max_lines and found.stop >= span.last:
        return Span(found.start + 1, found.stop)
    spare = max(0, max_lines - len(span))
    first = max(1, min(span.first - spare // 2, count - len(span) - spare + 1))
    return Span(first, max(span.last, min(count, first + len(span) + spare - 1)))
