"""Cutting a row down to the lines around its comment and its change. Pure."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from models.revise.history import Example
from models.revise.line_edits import applied, edits_between
from models.revise.lines import Span, changed_span, replacement_for, split_lines


def excerpt(example: Example, context: int) -> Example:
    request = example.request
    old, new = split_lines(request.source), split_lines(example.revised)
    commented = Span(request.start_line, request.end_line)
    changed = commented if old == new else changed_span(old, new)
    kept = Span(
        max(1, min(commented.first, changed.first) - context),
        min(len(old), max(commented.last, changed.last) + context),
    )
    later = None
    if example.later is not None:
        kept, later = _with_later(kept, old, split_lines(example.later))
    shift = kept.first - 1
    request = replace(
        request,
        source="".join(kept.of(old)),
        start_line=commented.first - shift,
        end_line=commented.last - shift,
        changed=request.changed and tuple(_within(kept, request.changed)),
    )
    revised = "".join(replacement_for(kept, old, new) or ())
    return replace(example, request=request, revised=revised, later=later)


def _with_later(kept: Span, old: list[str], later: list[str]) -> tuple[Span, str]:
    """The span, widened so that it cuts no edit in two, and what the author made of it."""
    edits = [edit for edit in edits_between(old, later) if not edit.distance(kept)]
    first = min([kept.first, *(edit.span.first for edit in edits)])
    last = max([kept.last, *(edit.span.last for edit in edits)])
    return Span(first, last), "".join(applied(old[:last], edits)[first - 1 :])


def _within(kept: Span, spans: Iterable[Span]) -> Iterator[Span]:
    for span in spans:
        first, last = max(span.first, kept.first), min(span.last, kept.last)
        if first <= last:
            yield Span(first - kept.first + 1, last - kept.first + 1)
