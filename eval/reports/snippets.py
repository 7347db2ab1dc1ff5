"""The bits of code and comment that the pages show."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Literal

from models.revise.line_edits import edits_between
from models.revise.lines import split_lines, without_ending
from models.revise.request import Request

Line = tuple[Literal["same", "removed", "added", "gap"], str]

_MAX_LINES = 40
_MAX_COMMENTED_LINES = 8
_MAX_LINE_LENGTH = 400
_MAX_COMMENT_LENGTH = 4000
_GAP: Line = "gap", "⋯"
_CODE_OR_NAME = re.compile(
    r"(?P<code>(?<!`)(?P<fence>`{1,9})(?!`).+?(?P=fence))"
    r"|(?<![\w.+-])[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+"
    r"|(?<![\w`/])@\w(?:[\w./-]*\w)?",
    re.DOTALL,
)


def without_names(comment: str) -> str:
    """Mentions and e-mail addresses are masked. In code, an @ is an annotation."""
    cut = _clipped(comment, _MAX_COMMENT_LENGTH)
    return _CODE_OR_NAME.sub(lambda match: match["code"] or "@…", cut)


def commented_lines(request: Request) -> list[Line]:
    lines = request.source.split("\n", request.end_line)[request.start_line - 1 : request.end_line]
    shown: list[Line] = [("same", _shown(f"{line}\n")) for line in lines[-_MAX_COMMENTED_LINES:]]
    return [_GAP, *shown] if len(lines) > len(shown) else shown


def diff_of(source: str, revised: str) -> list[Line]:
    if source == revised:
        return []
    lines = list(islice(_diff(split_lines(source), split_lines(revised)), _MAX_LINES + 1))
    return lines if len(lines) <= _MAX_LINES else [*lines[:_MAX_LINES], _GAP]


def _diff(old: list[str], new: list[str]) -> Iterator[Line]:
    """With a line of context on each side of an edit."""
    edits, shown = edits_between(old, new), 0
    for edit, following in zip(edits, [*edits[1:], None], strict=True):
        before = edit.span.first - 1
        if shown and before > shown + 1:
            yield _GAP
        if before > shown:
            yield "same", _shown(old[before - 1])
        yield from (("removed", _shown(line)) for line in edit.old)
        yield from (("added", _shown(line)) for line in edit.new)
        shown = edit.span.last
        if shown < (following.span.first - 1 if following else len(old)):
            yield "same", _shown(old[shown])
            shown += 1


def _shown(line: str) -> str:
    return _clipped(without_ending(line), _MAX_LINE_LENGTH)


def _clipped(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[:length]}…"
