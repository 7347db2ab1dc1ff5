"""What an edit does, as the reply and the author's checklist say it."""

import re
from dataclasses import replace

from models.revise.code.source import Code
from models.revise.code.splices import Splice, difference
from models.revise.operators.edit import Edit

_SWAPS = ("replace", "word", "wording", "code", "spelling", "restyle", "value", "number", "year")
_PLAIN_WORDS = re.compile(r"\w{1,40}(?:[ .'-]\w{1,40}){0,2}")
"""No other text of the file or the comment is repeated: it could be markup, or a mention."""
_REACH = 41


def summarised(code: Code, edit: Edit) -> Edit:
    """Where a few words change, the summary names them."""
    if edit.operator in _SWAPS:
        (old, new), *others = {_swap(code, splice) for splice in edit.splices}
        if not others and _PLAIN_WORDS.fullmatch(old) and _PLAIN_WORDS.fullmatch(new):
            return replace(edit, summary=f"changes `{old}` to `{new}`")
    lines = sum(code.text.count("\n", each.start, each.end) for each in edit.splices)
    if edit.summary == "removes the lines" and lines == 1:
        return replace(edit, summary="removes the line")
    return edit


def _swap(code: Code, splice: Splice) -> tuple[str, str]:
    """The whole words that differ, before and after."""
    head = code.text[max(0, splice.start - _REACH) : splice.start]
    tail = code.text[splice.end : splice.end + _REACH]
    old, new = head + code.text[splice.start : splice.end] + tail, head + splice.text + tail
    start, old_end, new_end = difference(old, new)
    start -= len(re.split(r"\W", old[:start])[-1])
    rest = len(re.split(r"\W", old[old_end:])[0])
    return old[start : old_end + rest], new[start : new_end + rest]
