"""Orders to remove lines, or something that the comment names."""

import re
from collections.abc import Iterator

from models.revise.literal import spacing
from models.revise.literal.code import Code
from models.revise.literal.edit import Edit, Splice, edit
from models.revise.literal.modifiers import drop_modifier
from models.revise.literal.orders.order import FUNCTION_WORDS, AlreadyDoneError, Order, sure
from models.revise.literal.orders.white_space import unspaced
from models.revise.literal.remark import Quoting, Snippet
from models.revise.literal.removal import is_kind, trailing_comment
from models.revise.literal.rename import is_declared
from models.revise.literal.shapes import arguments, declares, starts_statement, statement_from
from models.revise.literal.substitution import locate
from models.revise.literal.trimming import cuts_of
from models.revise.literal.words import CONTROL, MODIFIERS

_KINDS = {
    word: kind
    for kind, words in {
        "comment": "comment",
        "todo": "todo fixme",
        "import": "import include",
        "log": "log logging print printf println output",
        "annotation": "annotation",
        "assert": "assert assertion",
    }.items()
    for word in words.split()
}
_WHOLE_LINES = ("", "line", "code", "statement", "block", "check", "call", "variable", "field")
_TOLD = r"\b(?:remov|delet|drop|rid of|kill|omit|ditch|rm\b|go\b)"


def removed(order: Order) -> Iterator[Edit]:
    code, directive = order.code, order.directive
    if directive.old:
        yield from _named(code, directive.old, directive.where.rstrip("s"))
    elif re.search("space|(?:blank|empty|new) ?line", directive.thing):
        yield from unspaced(order)
    elif directive.thing in spacing.PUNCTUATION:
        yield from _final_mark(code, spacing.PUNCTUATION[directive.thing])
    elif directive.thing in _KINDS:
        yield _of_kind(code, _KINDS[directive.thing])
    elif code.pointed and directive.thing in (*_WHOLE_LINES, *FUNCTION_WORDS):
        yield _commented_lines(order)


def unmodified(order: Order) -> Iterator[Edit]:
    code, modifier = order.code, order.directive.new
    if modifier and code.pointed and not locate(code, modifier, code.nearby):
        raise AlreadyDoneError
    if modifier:
        yield from _named(code, modifier, "")


def _final_mark(code: Code, mark: str) -> Iterator[Edit]:
    found = [
        i
        for i in code.tokens_on(code.commented)
        if code.tokens[i] == mark
        and (i == code.tokens_on(code.line_of(i))[-1] or code.token(i + 1) in ")]}\"'")
    ]
    for index in found[:1]:
        yield sure(edit("punctuation", code.replace(index, "")), len(found) == 1)


def _of_kind(code: Code, kind: str) -> Edit:
    lines = [n for n in code.commented if is_kind(code, n, kind)]
    units = {range(n, n + 1) if code.is_comment(n) else statement_from(code, n) for n in lines}
    splices = [code.replace_lines(unit) for unit in units]
    if kind in ("comment", "todo") and not splices:
        splices = [found for n in code.commented if (found := trailing_comment(code, n))]
    all_of_range = code.pointed and sum(map(len, units)) >= len(code.commented)
    return sure(edit("remove", splices, cue=1), len(splices) == 1 or all_of_range)


def _commented_lines(order: Order) -> Edit:
    code, thing = order.code, order.directive.thing
    first, stop = code.commented.start, code.commented.stop
    end = statement_from(code, first).stop if starts_statement(code, first) else stop
    just_these = thing == "line" or (end <= stop and thing not in FUNCTION_WORDS)
    lines = code.commented if just_these else range(first, max(stop, end))
    whole_block = thing in ("block", *FUNCTION_WORDS) and end > first + 1
    harmless = thing == "line" and not any(declares(code, i) for i in code.code_on(lines))
    clear = (order.remark.says(_TOLD) or harmless) and (just_these or whole_block)
    splices = [*_stranded_comma(code, lines), code.replace_lines(lines)]
    return sure(edit("remove", splices, reach=0), clear and thing not in ("check", "call"))


def _stranded_comma(code: Code, lines: range) -> list[Splice]:
    """JSON allows none after its last item."""
    gone = code.tokens_on(lines)
    stranded = code.token(gone.start - 1) == "," and code.token(gone.stop) in ("}", "]")
    return [code.replace(gone.start - 1, "")] if stranded and code.extension == "json" else []


def _named(code: Code, old: Snippet, thing: str) -> Iterator[Edit]:
    spans = locate(code, old, code.commented)
    in_code = [span for span in spans if not code.zones[span.start]]
    spans = in_code or spans
    # A keyword's block goes too, or is unwrapped: there are several ways.
    if not spans or (in_code and old.text in CONTROL):
        return
    if old.quote and code.token(spans[0].start - 1) == code.token(spans[0].stop) in ('"', "'"):
        spans = [range(spans[0].start - 1, spans[0].stop + 1)]
    lines = statement_from(code, code.line_of(spans[0].start))
    if in_code and old.text in MODIFIERS:
        splices = [drop_modifier(code, span.start) for span in spans]
        yield sure(edit("modifier", splices, shape=3), code.pointed or len(spans) == 1)
    elif thing in ("line", "statement") or _heads_statement(code, spans[0], lines):
        clear = len(spans) == 1 and (code.pointed or len(lines) == 1)
        splices = [*_stranded_comma(code, lines), code.replace_lines(lines)]
        yield sure(edit("remove", splices, cue=1), clear)
    else:
        yield _cut_out(code, old, spans)


def _heads_statement(code: Code, span: range, lines: range) -> bool:
    """Whether the statement is nothing without these tokens."""
    following, line = code.token(span.stop), lines.start
    logs = len(lines) == 1 and is_kind(code, line, "log")
    if span.start == code.tokens_on(line).start and (following in ("(", ";") or logs):
        return True
    if is_kind(code, line, "import") and "," not in code.lines[line]:
        return True
    return len(span) == 1 and following in ("=", ";", ":=") and is_declared(code, span.start)


def _cut_out(code: Code, old: Snippet, spans: list[range]) -> Edit:
    first = spans[0]
    doubled = len(spans) == 2 and first.stop == spans[1].start
    cuts = [next(cuts_of(code, span)) for span in spans[doubled:]]
    quoted = old.quoting > Quoting.BARE or (
        code.pointed and (old.quoting or code.zones[first.start])
    )
    # What becomes of a call's arguments, or of a declared name's uses, is not said.
    called = code.token(first.stop) == "(" and len(arguments(code, first.stop)) > 1
    clear = quoted and not called and not is_declared(code, first.start)
    trimmed = edit("trim", [splice for cut in cuts for splice in cut], covered=1)
    return sure(trimmed, clear and (len(cuts) == 1 or old.text in ("this", "this.")))
