"""Two versions of a file, as the separate edits between them. Pure."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from models.revise.lines import Span, changed_span

# Exact matching takes quadratic time where lines repeat, as braces and blank lines do.
_MAX_EXACT_LINES = 400


@dataclass(frozen=True)
class Edit:
    span: Span
    """Empty for an insertion."""
    old: tuple[str, ...]
    new: tuple[str, ...]

    def distance(self, span: Span) -> int:
        """In lines. An insertion that touches the span is in it."""
        gap = max(self.span.first - span.last, span.first - self.span.last)
        return max(0, gap - (not self.old))

    def by_line(self) -> list["Edit"]:
        """An edit per line, where the lines pair up."""
        if len(self.old) != len(self.new):
            return [self]
        pairs = enumerate(zip(self.old, self.new, strict=True), self.span.first)
        return [Edit(Span(number, number), (old,), (new,)) for number, (old, new) in pairs]


def edits_between(old: list[str], new: list[str]) -> list[Edit]:
    span = changed_span(old, new)
    end = span.last + len(new) - len(old)
    return list(_edits(span.of(old), new[span.first - 1 : end], span.first))


def applied(lines: Sequence[str], edits: Iterable[Edit]) -> list[str]:
    result = list(lines)
    for edit in sorted(edits, key=lambda e: (e.span.first, e.span.last), reverse=True):
        result[edit.span.first - 1 : edit.span.last] = edit.new
    return result


def followed(span: Span, edits: Iterable[Edit]) -> Span | None:
    """Where the lines stand after the edits, or None if one of them has changed."""
    shift = 0
    for edit in edits:
        if edit.span.last < span.first:
            shift += len(edit.new) - len(edit.old)
        elif edit.span.first <= span.last:
            return None
    return Span(span.first + shift, span.last + shift)


def _edits(old: list[str], new: list[str], first: int) -> Iterator[Edit]:
    rough = max(len(old), len(new)) > _MAX_EXACT_LINES
    for kind, a, b, c, d in SequenceMatcher(None, old, new, autojunk=rough).get_opcodes():
        if kind == "replace" and rough and max(b - a, d - c) <= _MAX_EXACT_LINES:
            yield from _edits(old[a:b], new[c:d], first + a)
        elif kind != "equal":
            yield Edit(Span(first + a, first + b - 1), tuple(old[a:b]), tuple(new[c:d]))
