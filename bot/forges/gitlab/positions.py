"""Which lines a diff note is about.

GitLab ties a note to one line, `new_line`, and moves that with every push. The selected range
keeps the numbers that it had when the note was written, and those count the lines of the merge
result: they are off by whatever the target branch had added or removed above them.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime

from bot.forges.facts import Anchor, Position
from bot.forges.gitlab import payloads
from bot.forges.gitlab.api import Json
from models.revise.lines import Span, split_lines

_LINE_CODE = re.compile(r"_(\d+)_(\d+)$")
_VERSIONS_TRIED = 3


@dataclass(frozen=True)
class Line:
    """A line of the diff, by its number in each file. It is None in one that lacks the line."""

    old: int | None
    new: int | None


@dataclass(frozen=True)
class Anchors:
    head: str
    file: Callable[[str, str], bytes | None]
    heads_before: Callable[[datetime], Sequence[str]]
    """The merge request's heads up to that time, newest first. Empty if they are unknown."""

    def of(self, note: Json, *, resolved: bool = False) -> Anchor:
        """No file is read for a resolved thread."""
        position = note["position"]
        path = position.get("new_path") or position.get("old_path") or ""
        line = Line(position.get("old_line"), position.get("new_line"))
        if position.get("position_type", "text") != "text" or line == Line(None, None):
            return Anchor(path, Position.WHOLE_FILE)
        if position.get("head_sha", self.head) != self.head:
            return Anchor(path, Position.OUTDATED)
        start, end = selected_range(position) or (line, line)
        if line.new is None or start.new is None or end.new is None:
            removed = "" if resolved else self._old_text(position, line, start, end)
            return Anchor(path, Position.REMOVED_LINES, removed_text=removed)
        selected = Span(min(start.new, end.new), max(start.new, end.new))
        span: Span | None = ending_at(line.new, selected)
        if len(selected) > 1 and selected.last != line.new and not resolved:
            span = self._renumbered(path, selected, line.new, note)
        if span is None:
            return Anchor(path, Position.OUTDATED)
        return Anchor(path, Position.CURRENT, span, self.head)

    def _renumbered(self, path: str, selected: Span, last: int, note: Json) -> Span | None:
        """The range, moved to end at `last`. None if a push has changed its lines."""
        heads = self.heads_before(payloads.created(note))[:_VERSIONS_TRIED]
        pushed, position = self.head not in heads, note["position"]
        target_moved = position.get("start_sha") != position.get("base_sha")
        if last == selected.first and not (pushed or target_moved):
            return Span(last, last)  # A script tied the note to the range's first line.
        span = ending_at(last, selected)
        # A renamed file is not at this path in earlier heads, so nothing speaks against it.
        earlier = list(filter(None, (self._lines(path, h) for h in heads if h != self.head)))
        if not earlier:
            return span
        now = span.of(self._lines(path, self.head))
        # More than one head, since the reviewer's page may have shown an older one.
        shown = [lines for lines in earlier if selected.of(lines)[-1:] == now[-1:]]
        if not (shown or pushed):
            return span
        text = "\n" + "".join(now)
        return (
            span if any(text in "\n" + "".join(lines) for lines in shown or earlier[:1]) else None
        )

    def _old_text(self, position: Json, line: Line, start: Line, end: Line) -> str:
        first = start.old or line.old or end.old
        base = position.get("base_sha")
        if first is None or not base:
            return ""
        span = Span(first, max(first, end.old or first))
        if line.old is not None:
            span = ending_at(line.old, span)
        return "".join(span.of(self._lines(position.get("old_path") or "", base)))

    def _lines(self, path: str, commit: str) -> list[str]:
        return split_lines((self.file(path, commit) or b"").decode(errors="replace"))


def ending_at(last: int, selected: Span) -> Span:
    return Span(max(1, last - len(selected) + 1), last)


def selected_range(position: Json) -> tuple[Line, Line] | None:
    line_range = position.get("line_range") or {}
    start, end = (_line_of(line_range.get(side) or {}) for side in ("start", "end"))
    return (start, end) if start and end else None


def _line_of(endpoint: Json) -> Line | None:
    if endpoint.get("old_line") or endpoint.get("new_line"):
        return Line(endpoint.get("old_line"), endpoint.get("new_line"))
    # A line code has a number for both files, also for one that lacks the line.
    if not (code := _LINE_CODE.search(endpoint.get("line_code") or "")):
        return None
    kind = endpoint.get("type")
    return Line(None if kind == "new" else int(code[1]), None if kind == "old" else int(code[2]))
