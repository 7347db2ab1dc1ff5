"""Where a revision can be offered, and as which lines. Pure."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from models.revise.lines import Span, changed_span, replacement_for, split_lines, without_ending

MAX_NEW_THREAD_LINES = 100
"""Past this, a suggestion buries its few changed lines, and a diff reads better."""

_QUICK_ACTION = re.compile(r"/\w+(?:\s|$)")


@dataclass(frozen=True)
class Block:
    """A one-click suggestion: `lines`, without endings, replace `span`."""

    span: Span
    lines: tuple[str, ...]


@dataclass(frozen=True)
class Change:
    path: str
    source: str
    revised: str

    @property
    def span(self) -> Span:
        return changed_span(split_lines(self.source), split_lines(self.revised))

    def in_thread(self, commented: Span, reach: int) -> Block | None:
        """A reply replaces the commented lines, or, within `reach`, others around the last."""
        if not reach:
            return self._block(commented)
        last_line = Span(commented.last, commented.last)
        within = Span(commented.last - reach, commented.last + reach)
        spans = (commented, _hull(commented, self.span), _hull(last_line, self.span))
        return next(filter(None, map(self._block, filter(within.covers, spans))), None)

    def in_new_thread(self, hunks: Sequence[Span]) -> Block | None:
        """A new thread must lie within one hunk of the diff."""
        spans = (
            span
            for span in self._covering_spans()
            if len(span) <= MAX_NEW_THREAD_LINES and any(hunk.covers(span) for hunk in hunks)
        )
        return next(filter(None, map(self._block, spans)), None)

    def _covering_spans(self) -> Iterator[Span]:
        changed = self.span
        if len(changed):
            yield changed
        # An insertion needs a line to hang on.
        yield Span(changed.first - 1, changed.last)
        yield Span(changed.first, changed.last + 1)

    def _block(self, span: Span) -> Block | None:
        source = split_lines(self.source)
        if not Span(1, len(source)).covers(span):
            return None
        replacement = replacement_for(span, source, split_lines(self.revised))
        if replacement is None:
            return None
        lines = tuple(map(without_ending, replacement))
        if _as_applied(lines, source, span) != "".join(replacement) or not _is_safe(lines):
            return None
        return Block(span, lines)


def _hull(one: Span, other: Span) -> Span:
    return Span(min(one.first, other.first), max(one.last, other.last))


def _as_applied(lines: Sequence[str], source: list[str], span: Span) -> str:
    """A block carries no line endings: the forge takes them from the lines that it replaces."""
    if not lines:
        return ""
    last = source[span.last - 1]
    sample = last if last.endswith("\n") else source[0]
    inner = "\r\n" if sample.endswith("\r\n") else "\n"
    return inner.join(lines) + last[len(without_ending(last)) :]


def _is_safe(lines: Sequence[str]) -> bool:
    # Older GitLab does not see a fence of four backticks, and would run `/close` from inside it.
    needs_long_fence = any("```" in line for line in lines)
    return not (needs_long_fence and any(map(_QUICK_ACTION.match, lines)))
