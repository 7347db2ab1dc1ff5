"""Rewrites that span a few lines: inlining a variable, adding braces, joining two conditions."""

import re
from collections.abc import Callable, Iterator

from models.revise.literal.code import Code, Zone
from models.revise.literal.edit import Edit, Splice, edit
from models.revise.literal.layout import shifted
from models.revise.literal.remark import Remark
from models.revise.literal.shapes import body_of, inside, split, starts_statement, statement_from
from models.revise.literal.words import is_name

_Rewrite = Callable[[Code, int], Iterator[list[Splice]]]


def _assignment(code: Code, line: int) -> tuple[range, range, range] | None:
    """The statement's lines, its left side and its right side."""
    lines = statement_from(code, line)
    sides = split(code, body_of(code, lines), frozenset(("=", ":=")))
    simple = (
        len(sides) == 2 and is_name(code.tokens[sides[0][-1]]) and "(" not in code.text_of(sides[0])
    )
    return (lines, sides[0], sides[1]) if simple else None


def _inline(code: Code, line: int) -> Iterator[list[Splice]]:
    if (parts := _assignment(code, line)) is None:
        return
    lines, left, right = parts
    if code.token(left[-1] - 1) == ".":
        return
    uses = [
        index
        for index in code.positions[code.tokens[left[-1]]]
        if index >= right.stop and not code.zones[index] and code.token(index - 1) != "."
    ]
    if 0 < len(uses) <= 2 and all(code.token(index + 1) != "=" for index in uses):
        stop = lines.stop + (code.is_blank(lines.stop) and code.line_of(uses[0]) == lines.stop + 1)
        removal = code.replace_lines(range(lines.start, stop))
        yield [removal, *(code.replace(index, code.text_of(right)) for index in uses)]


def _join_declaration(code: Code, line: int) -> Iterator[list[Splice]]:
    """`T x; x = y;` becomes `T x = y;`."""
    declared = re.fullmatch(
        r"\s*+([\w<>\[\],.? ]{1,100} )(\w+)(?: = null)?;", code.lines[line][:200]
    )
    later = (
        [i for i in code.positions.get(declared[2], ()) if code.line_of(i) > line]
        if declared
        else []
    )
    if declared and later and code.token(later[0] + 1) == "=" and declared[1] != "return ":
        yield [code.replace_lines(range(line, line + 1)), code.before(later[0], declared[1])]


def _condition(code: Code, line: int) -> range | None:
    tokens = code.code_on(line)
    opens = len(tokens) > 2 and code.tokens[tokens[0]] == "if" and code.tokens[tokens[1]] == "("
    return inside(code, tokens[1]) or None if opens else None


def add_braces(code: Code, line: int) -> Iterator[list[Splice]]:
    splices, tokens = [], code.code_on(line)
    index = tokens[0] if tokens else 0
    indent = code.indent(line)
    while code.token(index) in ("if", "for", "while", "foreach", "else") and tokens:
        keyword = index + (code.token(index + 1) == "if")
        head = keyword if code.tokens[keyword] == "else" else code.partner.get(keyword + 1)
        if head is None or code.token(head + 1) in ("{", ";", ""):
            break
        pieces = split(code, range(head + 1, len(code.tokens)), frozenset(";"))
        if not pieces or code.token(pieces[0].stop) != ";":
            break
        end = pieces[0].stop
        if code.line_of(head) == code.line_of(head + 1):
            inner = shifted(code, range(line, line + 1), 1)[0].removesuffix(
                code.lines[line].lstrip()
            )
            splices.append(Splice(code.ends[head], code.starts[head + 1], f" {{\n{inner}"))
        else:
            splices.append(code.after(head, " {"))
        if code.token(end + 1) == "else":
            splices.append(Splice(code.ends[end], code.starts[end + 1], f"\n{indent}}} "))
            index = end + 1
        else:
            splices.append(code.insert_lines(code.line_of(end) + 1, [f"{indent}}}"]))
            break
    if splices:
        yield splices


def _drop_braces(code: Code, line: int) -> Iterator[list[Splice]]:
    lines = statement_from(code, line)
    if _condition(code, line) and len(lines) == 3 and code.lines[lines[-1]].strip() == "}":
        brace = code.tokens_on(line)[-1]
        yield [code.remove(range(brace, brace + 1)), code.replace_lines(lines[-1:])]


def _join_conditions(code: Code, line: int) -> Iterator[list[Splice]]:
    outer, lines = _condition(code, line), statement_from(code, line)
    inner = _condition(code, line + 1) if len(lines) > 3 else None
    if outer and inner and statement_from(code, line + 1).stop == lines.stop - 1:
        nested = statement_from(code, line + 1)
        yield [
            code.after(outer[-1], f" && {code.text_of(inner)}"),
            code.replace_lines(nested, shifted(code, nested[1:-1], -1)),
        ]


def _return_condition(code: Code, line: int) -> Iterator[list[Splice]]:
    """`if (c) return true; return false;` becomes `return c;`."""
    if (condition := _condition(code, line)) is None:
        return
    rest = " ".join(code.tokens[condition.stop + 1 : condition.stop + 40])
    found = re.match(
        r"(?:\{ )?return (.+?) ;(?: \})?(?: else \{ return (.+?) ; \}|(?: else)? return (.+?) ;)",
        rest,
    )
    if found is None:
        return
    whole = range(condition.start - 2, condition.stop + 2 + found[0].count(" "))
    text, values = code.text_of(condition), (found[1], found[2] or found[3])
    if values == ("true", "false"):
        yield [code.replace(whole, f"return {text};")]
    elif values == ("false", "true"):
        yield [code.replace(whole, f"return {_negated(text)};")]
    else:
        returns = [i for i in whole if code.tokens[i] == "return"][:2]
        a, b = (
            code.text_of(range(i + 1, i + 2 + v.count(" ")))
            for i, v in zip(returns, values, strict=True)
        )
        yield [code.replace(whole, f"return {text} ? {a} : {b};")]


def _negated(condition: str) -> str:
    if " " not in condition:
        return condition[1:] if condition.startswith("!") else f"!{condition}"
    if condition.count(" ") == 2 and re.search(" [=!]= ", condition):
        return re.sub(" ([=!])= ", lambda sign: " != " if sign[1] == "=" else " == ", condition)
    return f"!({condition})"


def _try_with_resources(code: Code, line: int) -> Iterator[list[Splice]]:
    parts = _assignment(code, line) if code.language == "java" else None
    if (
        parts is None
        or parts[0].stop >= code.context.stop
        or code.lines[parts[0].stop].strip() != "try {"
    ):
        return
    lines, left, right = parts
    name, attempt = code.tokens[left[-1]], statement_from(code, lines.stop)
    declaration = code.text_of(left).removeprefix("final ")
    gone = [code.replace_lines(lines)]
    if code.text_of(right) == "null":
        if (opened := _assignment(code, lines.stop + 1)) is None:
            return
        right = opened[2]
        gone.append(code.replace_lines(opened[0]))
    closing = [
        i for i in code.code_on(attempt) if code.tokens[i] == "finally" and i + 1 in code.partner
    ]
    if closing and name in code.tokens[closing[-1] : code.partner[closing[-1] + 1]]:
        gone.append(Splice(code.ends[closing[-1] - 1], code.ends[code.partner[closing[-1] + 1]]))
        yield [
            *gone,
            code.after(
                code.tokens_on(lines.stop).start, f" ({declaration} = {code.text_of(right)})"
            ),
        ]


def _drop_lambda_block(code: Code, line: int) -> Iterator[list[Splice]]:
    for index in code.code_on(line):
        if (
            code.tokens[index] in ("->", "=>")
            and code.token(index + 1) == "{"
            and index + 1 in code.partner
        ):
            statements = split(code, inside(code, index + 1), frozenset(";"))
            if len(statements) == 1:
                body = code.text_of(statements[0]).removeprefix("return ")
                yield [code.replace(range(index + 1, code.partner[index + 1] + 1), body)]


def _join_lines(code: Code, line: int) -> Iterator[list[Splice]]:
    lines = statement_from(code, line)
    if 1 < len(lines) <= 5 and not code.lines[line].rstrip().endswith(("{", ":")):
        tokens = code.tokens_on(lines)
        breaks = [i for i in tokens[1:] if code.line_of(i) != code.line_of(i - 1)]
        if not any(code.zones[i - 1] == Zone.COMMENT for i in breaks):
            tight = [code.token(i - 1) in "([." or code.token(i) in ")]." for i in breaks]
            yield [
                Splice(code.ends[i - 1], code.starts[i], "" if is_tight else " ")
                for i, is_tight in zip(breaks, tight, strict=True)
            ]


_REWRITES: tuple[tuple[_Rewrite, str], ...] = (
    (
        _inline,
        r"inlin|directly|variable|\bvar\b|\btemp|local|one[ -]line|single line|merge|combin"
        r"|just return|simply return",
    ),
    (_join_declaration, r"declar|defin|assign|initiali|merge|combin|join|same line|one line"),
    (add_braces, r"brace|bracket|curl|\{ ?\}|\{"),
    (_drop_braces, r"brace|bracket|curl|\{ ?\}"),
    (_join_conditions, r"&&|combin|merge|nested|collaps|single if|one if"),
    (_return_condition, r"simplif|ternary|return|one[ -]line"),
    (_try_with_resources, r"with.resource|auto.?clos"),
    (_drop_lambda_block, r"lambda|brace|expression|curl"),
    (_join_lines, r"(?:one|same|single|previous)[ -]line|line above|join"),
)


def restructurings(code: Code, remark: Remark) -> Iterator[Edit]:
    for shape, (rewrite, cue_words) in enumerate(_REWRITES):
        cue = remark.says(cue_words)
        if not cue and not (code.pointed and rewrite in (_inline, _return_condition)):
            continue
        lines = code.context if rewrite is _try_with_resources else code.nearby
        found = [s for n in lines if starts_statement(code, n) for s in rewrite(code, n)]
        for splices in found[:5]:
            yield edit(
                "restructure",
                splices,
                shape=shape,
                cue=cue,
                sites=len(found),
                all_sites=len(found) == 1,
            )
        if len(found) > 1 and rewrite is add_braces:
            yield edit(
                "restructure",
                [s for each in found for s in each],
                shape=shape,
                cue=cue,
                sites=len(found),
                all_sites=1,
            )
