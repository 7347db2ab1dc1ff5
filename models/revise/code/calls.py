"""Calls and their arguments, by brackets alone."""

import re

from models.revise.code.scopes import word_starts
from models.revise.code.source import Code

_LONGEST_CALL = 2000
_MAX_CALLS = 30
_MARKS = re.compile(r"[(\[{}\]),]")
_UP_TO_OPENER = re.compile(r"\w*(?:<[\w:<>, ]*>)?!?\(")


def arguments(code: Code, opener: int) -> list[tuple[int, int]] | None:
    """Where each stands. None if the bracket at `opener` does not close."""
    depth, start, spans = 0, opener + 1, []
    for mark in _MARKS.finditer(code.skeleton, opener, opener + _LONGEST_CALL):
        depth += (mark[0] in "([{") - (mark[0] in ")]}")
        if depth == 0 or (depth == 1 and mark[0] == ","):
            spans += [(start, mark.start())] if code.skeleton[start : mark.start()].strip() else []
            start = mark.end()
        if depth == 0:
            return spans
    return None


def arity_at(code: Code, offset: int) -> int | None:
    """How many arguments the call has whose name holds this offset. None if it is no call."""
    name = _UP_TO_OPENER.match(code.skeleton, offset)
    spans = arguments(code, name.end() - 1) if name else None
    return None if spans is None else len(spans)


def arities_of(code: Code, name: str) -> set[int]:
    """Of the file's calls and definitions of this name."""
    starts = list(word_starts(code.skeleton, name))[:_MAX_CALLS]
    return {arity for start in starts if (arity := arity_at(code, start)) is not None}
