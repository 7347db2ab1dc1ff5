"""Removing a part of a line, with the comma, operator or brackets that belong to it."""

import re
from collections.abc import Iterator

from models.revise.code.source import CLOSERS, OPENERS, Code
from models.revise.code.splices import Splice
from models.revise.code.zones import Zone
from models.revise.operators.words import is_word

_SEPARATORS = (",", "&&", "||", "and", "or", "|", "+", "<<")
_MEMBER = (".", "->", "::", "?.")
_ITEM_ENDS = (*_SEPARATORS[:5], ";", "{", "=", "return", "throws")
_NULLS = ("null", "NULL", "nullptr", "nil")
_SIGNS = {"semicolon": ";", "comma": ",", "period": ".", "colon": ":", "hyphen": "-"}


def without(code: Code, span: range) -> Iterator[tuple[str, list[Splice]]]:
    """The ways to remove these tokens, each with its name."""
    before, after = code.token(span.start - 1), code.token(span.stop)
    if code.tokens[span.start] in ("else", "if") and not code.zones[span.start]:
        return
    if code.tokens[span.start] == "throws" and not code.zones[span.start] and len(span) == 1:
        yield from without_thing(code, "throws")
    elif code.zones[span.start] and not (code.tokens[span.start] in "\"'" and len(span) > 1):
        if before == after and before in ("'", '"'):
            item = _item_around(code, range(span.start - 1, span.stop + 1))
            yield from [("item", [item])] if item else []
        elif after != ":":
            yield "text", _without_words(code, span)
    elif (before, after) == ("{", "}"):
        return
    elif after in _MEMBER and before not in _MEMBER:
        name = code.tokens[span.start]
        if name == "this" or name[0].isupper() or after == "::":
            yield "qualifier", [Splice(code.starts[span.start], code.ends[span.stop])]
    elif (
        after == "("
        and span.stop in code.partner
        and code.tokens[span[-1]] not in code.language.keywords
    ):
        yield from _without_call(code, span, code.partner[span.stop])
    elif before in _MEMBER and code.tokens[span[-1]] == ")":
        yield "link", [code.remove(range(span.start - 1, span.stop))]
    else:
        if item := _item_around(code, span):
            yield "item", [item]
            if before in ("(", ",") and after in (")", ","):
                return
        if before == "@":
            span = range(span.start - 1, span.stop)
        if (
            not is_word(code.tokens[span.start])
            or len(span) > 1
            or code.tokens[span.start] in code.language.keywords
            or code.language.grammar == ""
        ):
            yield "tokens", [code.remove(span)]


def _without_words(code: Code, span: range) -> list[Splice]:
    """A sentence that loses its first words still starts with a capital."""
    cut, following = code.remove(span), code.token(span.stop)
    opens = code.tokens[span.start].istitle() and not is_word(code.token(span.start - 1))
    if opens and following.isalpha() and following.islower() and code.zones[span.stop]:
        return [cut, code.replace(span.stop, following.capitalize())]
    return [cut]


def _without_call(code: Code, name: range, closer: int) -> Iterator[tuple[str, list[Splice]]]:
    start = name.start
    if code.token(start - 1) == "@" or code.tokens[start] == "@":
        yield "tokens", [code.remove(range(start - (code.tokens[start] != "@"), closer + 1))]
        return
    ends_line = closer + 2 >= code.tokens_on(code.line_of(closer)).stop
    if ends_line and _opens_statement(code, start):
        return  # What is left would do nothing.
    if code.token(start - 1) in _MEMBER:
        yield "link", [code.remove(range(start - 1, closer + 1))]
    while code.token(start - 1) in (*_MEMBER, "new") and start > 1:
        start -= 1 if code.token(start - 1) == "new" else 2
    asks = re.match(r"(?:is|has|can)(?![a-z])", code.tokens[name[-1]])
    if (
        closer > name.stop + 1
        and not asks
        and not _top_level(code, range(name.stop + 1, closer), ",")
    ):
        yield (
            "wrapper",
            [
                Splice(code.starts[start], code.starts[name.stop + 1]),
                Splice(code.ends[closer - 1], code.ends[closer]),
            ],
        )
    if item := _item_around(code, range(start, closer + 1)):
        yield "item", [item]


def _opens_statement(code: Code, name: int) -> bool:
    """Whether only its receiver stands before the name on its line."""
    before = code.tokens[code.tokens_on(code.line_of(name)).start : name]
    return not before or (len(before) == 2 and before[1] in _MEMBER)


def is_positional(code: Code, span: range) -> bool:
    """An argument or a parameter, which has a counterpart elsewhere."""
    openers = [i for i, j in code.partner.items() if i < span.start and j >= span.stop]
    opener = max(openers, default=-1)
    callee = code.token(opener - 1)
    keyed = "=" in code.tokens[span.start : span.stop + 1]
    is_call = code.token(opener) == "(" and is_word(callee) and callee not in code.language.keywords
    return is_call and not keyed


def _top_level(code: Code, tokens: range, wanted: str) -> bool:
    index = tokens.start
    while index < tokens.stop:
        if code.tokens[index] == wanted and not code.zones[index]:
            return True
        index = max(index, code.partner.get(index, index)) + 1
    return False


def _item_around(code: Code, span: range) -> Splice | None:
    """The argument, list item or condition that holds the span, with one separator."""
    first, last = span.start, span.stop - 1

    def ends(index: int, brackets: tuple[str, ...]) -> bool:
        token = code.token(index)
        if token == "" or code.zones[index] == Zone.COMMENT:
            return True
        return not code.zones[index] and (
            token in brackets or token in _ITEM_ENDS or token == "import"
        )

    while not ends(first - 1, OPENERS):
        first = min(first - 1, code.partner.get(first - 1, first))
    while not ends(last + 1, CLOSERS) or (
        code.token(last + 1) == "=" and code.token(first - 1) in "(,"
    ):
        if code.line_of(last + 1) > code.line_of(last):
            break
        last = max(last + 1, code.partner.get(last + 1, last))
        if last + 1 >= len(code.tokens):
            return None
    if code.line_of(last) - code.line_of(first) > 1:
        return None
    before, after = code.token(first - 1), code.token(last + 1)
    if after in _SEPARATORS[:5] and last + 2 < len(code.tokens) and before not in _SEPARATORS[:5]:
        return Splice(code.starts[first], code.starts[last + 2])
    if before in _SEPARATORS[:5] and first > 1:
        return Splice(code.ends[first - 2], code.ends[last])
    if before == "throws":
        return Splice(code.ends[first - 2], code.ends[last])
    return (
        Splice(code.starts[first], code.ends[last])
        if (before, after) == ("(", ")") and code.token(first - 2) not in code.language.keywords
        else None
    )


def without_thing(code: Code, thing: str) -> Iterator[tuple[str, list[Splice]]]:
    """The same, for a part that the comment calls by its kind."""
    tokens, on = code.tokens, code.code_on(code.commented)
    if thing in _SIGNS:
        found = [i for i in code.tokens_on(code.commented) if tokens[i] == _SIGNS[thing]]
        final = [
            i
            for i in found
            if not any(map(is_word, tokens[i + 1 : code.tokens_on(code.line_of(i)).stop]))
        ]
        doubled = [i for i in found if tokens[i - 1] == tokens[i] != code.token(i + 1)]
        chosen = found if len(found) == 1 else doubled if len(found) == 2 and doubled else final
        yield "sign", [Splice(code.starts[i], code.ends[i]) for i in chosen]
    elif thing == "comment":
        trailing = [
            r
            for r in code.regions
            if r.zone == Zone.COMMENT
            and code.line_at(r.start) in code.commented
            and not code.is_comment(code.line_at(r.start))
        ]
        yield "comment", [code.remove(code.tokens_between(r.start, r.end)) for r in trailing]
    elif thing == "throws":
        for index in (i for i in on if tokens[i] == "throws"):
            stop = next((i for i in range(index, len(tokens)) if tokens[i] in ("{", ";")), index)
            if "," not in tokens[index:stop] and stop > index:
                yield "throws", [Splice(code.ends[index - 1], code.ends[stop - 1])]
    elif thing in ("check", "null check"):
        nulls = [i for i in on if tokens[i] in _NULLS and code.token(i - 1) in ("==", "!=")]
        joined = [i for i in nulls if {code.token(i + 1), code.token(i - 3)} & {"&&", "||"}]
        items = [_item_around(code, range(i, i + 1)) for i in joined]
        yield from (("check", [item]) for item in items if item and len(items) == 1)
    elif thing == "initialiser":
        signs = [i for i in on if tokens[i] == "="]
        if len(signs) == 1 and tokens[on[-1]] == ";" and signs[0] - on[0] > 1:
            yield "initialiser", [Splice(code.ends[signs[0] - 1], code.starts[on[-1]])]
    elif thing in ("cast", "parentheses"):
        yield from _without_brackets(
            code, [i for i in on if tokens[i] == "(" and i in code.partner], thing
        )


def _without_brackets(
    code: Code, openers: list[int], thing: str
) -> Iterator[tuple[str, list[Splice]]]:
    for opener in openers:
        closer, before = code.partner[opener], code.token(opener - 1)
        if (
            (is_word(before) and before != "return")
            or before in (*CLOSERS, ">")
            or closer == opener + 1
        ):
            continue
        inside, after = code.tokens[opener + 1 : closer], code.token(closer + 1)
        is_cast = all(is_word(t) or t in "*.<>,[]?" for t in inside) and (
            is_word(after) or after in ("(", "&")
        )
        if is_cast and thing == "cast":
            yield "cast", [Splice(code.starts[opener], code.starts[closer + 1])]
        elif not is_cast and thing == "parentheses" and _binds_the_same(before, inside, after):
            gap = " " * (before == "return" and code.ends[opener - 1] == code.starts[opener])
            yield "parentheses", [code.replace(opener, gap), code.replace(closer, "")]


def _binds_the_same(before: str, inside: list[str], after: str) -> bool:
    if before in ("(", "=", ",", "return") and after in (")", ";", ","):
        return "," not in inside
    loose = ("&&", "||", "?", "=", ",", "&", "|", "^")
    return (
        before in ("(", "&&", "||") and after in (")", "&&", "||") and not set(loose) & set(inside)
    )
