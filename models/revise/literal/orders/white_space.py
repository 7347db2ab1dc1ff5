"""Orders about spaces, blank lines and punctuation."""

from collections.abc import Iterator

from models.revise.literal import spacing
from models.revise.literal.edit import Edit, Splice, edit
from models.revise.literal.orders.order import Order, sure
from models.revise.literal.remark import Quoting, Snippet
from models.revise.literal.substitution import locate

_SIGNS = spacing.PUNCTUATION | {"colon": ":", "brace": "{", "equals": "=", "parenthesis": "("}


def _gaps(order: Order, old: Snippet, text: str) -> list[Splice]:
    code, where = order.code, order.directive.where
    if not old.quoting:
        sign = _SIGNS.get(old.text.lower().removesuffix("s"), _SIGNS.get(old.text, old.text))
        old = Snippet(sign, Quoting.TICKS)
    spans = locate(code, old, code.commented)
    spans = [span for span in spans if not code.zones[span.start]] or spans
    return [splice for span in spans for splice in spacing.spaces_at(code, span, where, text)]


def spaced(order: Order) -> Iterator[Edit]:
    code, old = order.code, order.directive.old
    thing = order.directive.thing.removeprefix("trailing ")
    if "line" in thing:
        yield from _blank_line(order)
    elif "space" in thing:
        splices = _gaps(order, old, " ") if old else spacing.missing_spaces(code)
        yield sure(edit("spacing", splices), len(splices) == 1 or (code.pointed and old))
    elif len(code.commented) == 1 and not old:
        mark = spacing.PUNCTUATION[thing]
        yield sure(edit("punctuation", spacing.ended_with(code, code.commented.start, mark)))


def _blank_line(order: Order) -> Iterator[Edit]:
    code, where, anchors = order.code, order.directive.where, order.named_spans()
    beside = order.named_lines()
    line = beside.start if where in ("before", "above") else beside.stop
    lacks_one = line < len(code.lines) and not (code.is_blank(line) or code.is_blank(line - 1))
    if (code.pointed or anchors) and lacks_one and "end" not in where:
        placed = where in ("before", "above", "after", "below")
        clear = placed and len(anchors) == bool(order.directive.old)
        yield sure(edit("spacing", code.insert_lines(line, [""])), clear)


def unspaced(order: Order) -> Iterator[Edit]:
    code, directive, says = order.code, order.directive, order.remark.says
    if "line" in directive.thing:
        choices = spacing.blank_lines(code, directive.where)
        for lines in choices[:1]:
            plural = says(r"lines\b") and not says("extra|one of|double")
            gone = lines if plural or lines == code.commented or len(lines) == 1 else lines[1:]
            yield sure(edit("spacing", code.replace_lines(gone)), len(choices) == 1)
    elif directive.old:
        yield sure(edit("spacing", _gaps(order, directive.old, "")), code.pointed)
    else:
        trailing = directive.where == "trailing" or "end" in directive.where
        splices = spacing.trailing_spaces(code) or ([] if trailing else spacing.extra_spaces(code))
        yield sure(edit("spacing", splices), trailing or len(splices) == 1)


def requoted(order: Order) -> Iterator[Edit]:
    old, new = ("'", '"') if order.directive.where == "double" else ('"', "'")
    yield sure(edit("punctuation", spacing.requoted(order.code, old, new)), order.code.pointed)


def joined(order: Order) -> Iterator[Edit]:
    code, old = order.code, order.directive.old
    for span in locate(code, old, code.nearby) if old and "\n" not in old.text else ():
        lines = range(code.line_of(span.start), code.line_of(span[-1]) + 1)
        if old and len(lines) > 1 and any(line in code.commented for line in lines):
            yield sure(edit("spacing", code.replace(span, old.text)))
