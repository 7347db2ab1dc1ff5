"""Cutting a row down to the lines around its comment and its change. Pure."""

from dataclasses import replace

from models.revise.history import Example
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
    request = replace(
        request,
        source="".join(kept.of(old)),
        start_line=commented.first - kept.first + 1,
        end_line=commented.last - kept.first + 1,
    )
    return replace(example, request=request, revised="".join(replacement_for(kept, old, new) or ()))
