"""Orders to add a modifier, or some quoted code."""

import re
from collections.abc import Iterator

from models.revise.literal import spacing
from models.revise.literal.code import Code
from models.revise.literal.edit import Edit, Splice, edit
from models.revise.literal.layout import reindented
from models.revise.literal.modifiers import (
    PACKAGE_PRIVATE,
    add_modifiers,
    declaration_start,
    modifiers_in,
    parameter_starts,
)
from models.revise.literal.orders.naming import hidden
from models.revise.literal.orders.order import AlreadyDoneError, Order, sure
from models.revise.literal.rename import is_declared
from models.revise.literal.shapes import statement_from
from models.revise.literal.words import VISIBILITIES

_STATEMENT = re.compile(r"^(?:[@#]|//|import |return)|\n| = |[;)}]$")
_ABOVE, _BELOW = ("before", "above"), ("after", "below")


def modified(order: Order) -> Iterator[Edit]:
    code, directive = order.code, order.directive
    said = directive.new.text if directive.new else ""
    words = re.sub(r"package[ -]\w+", PACKAGE_PRIVATE, said).split()
    if words == ["private"]:
        yield from hidden(order)
    known = modifiers_in(code) | {PACKAGE_PRIVATE}
    rivals = len(VISIBILITIES.intersection(words)) > 1 and words != ["protected", "internal"]
    if rivals or not all(word.partition("(")[0] in known for word in words):
        return
    starts = _declarations(order)
    found = [splices for start in starts if (splices := add_modifiers(code, start, words))]
    if not found and len(starts) == 1 and code.pointed and _has_all(code, starts[0], words):
        raise AlreadyDoneError
    plural = code.pointed and order.remark.says(r"\b(?:these|both|all|them|parameters|fields)\b")
    if len(found) == 1 or plural:
        clear = plural or (len(starts) == 1 and (code.pointed or directive.old))
        yield sure(edit("modifier", [s for each in found for s in each], cue=1, shape=0), clear)


def _has_all(code: Code, start: int, words: list[str]) -> bool:
    return set(words) <= set(code.tokens[start : start + len(words) + 3])


def _declarations(order: Order) -> list[int]:
    """The first token of each declaration that the directive may be about."""
    code = order.code
    starts = [s for n in code.commented if (s := declaration_start(code, n)) is not None]
    parameters = [each for start in starts for each in parameter_starts(code, start)]
    if (spans := order.named_spans() or _called_as_the_noun(order)) or order.directive.old:
        for span in spans:
            on_line = code.tokens_on(code.line_of(span.start))
            if owners := [s for s in starts + parameters if on_line.start <= s <= span.start]:
                return [max(owners)]
        return []
    if order.directive.thing.startswith(("param", "arg")):
        return parameters
    encloses = starts and statement_from(code, code.line_of(starts[0])).stop >= code.commented.stop
    return starts[:1] if encloses and code.pointed else starts


def _called_as_the_noun(order: Order) -> list[range]:
    """In "name should be final", `name` may be what the variable is called."""
    code, thing = order.code, order.directive.thing
    return [
        range(index, index + 1)
        for index in code.code_on(code.commented)
        if code.tokens[index] in (thing, f"{thing}s") and is_declared(code, index)
        if code.tokens[index] in order.remark.tokens
    ]


def inserted(order: Order) -> Iterator[Edit]:
    code, new, where = order.code, order.directive.new, order.directive.where
    if new is None or not new.tokens:
        return
    anchors, text = order.named_spans(), new.text
    is_statement = _STATEMENT.search(text)
    if len(anchors) == 1 and where == "before" and not is_statement:
        yield sure(edit("insert", code.before(anchors[0].start, text + " " * text[-1].isalnum())))
    elif len(anchors) == 1 and where == "after" and not is_statement:
        yield sure(edit("insert", code.after(anchors[0][-1], " " * text[0].isalnum() + text)))
    elif text in (";", ",", ".", ":") and len(code.commented) == 1:
        yield sure(edit("punctuation", spacing.ended_with(code, code.commented.start, text)))
    elif is_statement and (code.pointed or len(anchors) == 1):
        if any(code.find(new.tokens, code.nearby)):
            return
        placed = where in _ABOVE + _BELOW or text.startswith("@")
        splice = _new_lines(code, text, order.named_lines(), where)
        yield sure(edit("insert", splice), placed and (anchors or not order.directive.old))


def _new_lines(code: Code, text: str, beside: range, where: str) -> Splice:
    if where in _ABOVE or (text.startswith("@") and where != "after"):
        return code.insert_lines(beside.start, reindented(code, text, beside.start))
    opens = code.lines[beside[-1]].rstrip().endswith(("{", ":")) and beside.stop < len(code.lines)
    return code.insert_lines(beside.stop, reindented(code, text, beside[-1] + opens))
