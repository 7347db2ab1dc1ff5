"""Small rewrites that take more than a pattern: a log level, a negation, a null check."""

import re
from collections.abc import Callable, Iterator

from models.revise.literal.code import Code
from models.revise.literal.edit import Edit, Splice, edit
from models.revise.literal.idioms.catalog import hinted_rewrites
from models.revise.literal.layout import shifted
from models.revise.literal.remark import Remark
from models.revise.literal.shapes import (
    LOGICAL,
    arguments,
    body_of,
    chains,
    inside,
    split,
    starts_statement,
    statement_from,
)
from models.revise.literal.words import CONSTANTS, cased_like, is_name

_LEVELS = ("trace", "debug", "info", "warn", "warning", "error", "fatal", "fine", "severe")
LOG_CALL = re.compile(rf"(?i)(log_?)?({'|'.join(_LEVELS)})(f|ln|w)?")
_OPPOSITE = {
    "==": "!=",
    "!=": "==",
    "===": "!==",
    "!==": "===",
    "true": "false",
    "false": "true",
    "True": "False",
    "False": "True",
    "&&": "||",
    "||": "&&",
}


def log_levels(code: Code, level: str) -> list[Splice]:
    """Each logging call on the commented lines, moved to this level."""
    lines = range(max(code.context.start, code.commented.start - code.pointed), code.commented.stop)
    splices = []
    for index in code.code_on(code.commented) + code.code_on(lines[:1]):
        call = LOG_CALL.fullmatch(code.tokens[index])
        logged = code.token(index + 1) in ("(", "!") or code.token(index - 2) == "Level"
        if (
            call
            and logged
            and not call[2].lower().startswith(level[:4])
            and code.token(index - 2) not in ("fmt", "err", "t")
        ):
            name = (
                ("warning" if code.language == "python" else "warn")
                if level.startswith("warn")
                else level
            )
            splices.append(
                code.replace(index, (call[1] or "") + cased_like(name, call[2]) + (call[3] or ""))
            )
        if splices and code.pointed and index == code.tokens_on(code.commented).stop - 1:
            break
    return list(dict.fromkeys(splices))


def levels_said(remark: Remark) -> list[str]:
    return [
        level
        for level in _LEVELS
        if level in remark.plain and remark.says(rf"(?:\b|log){level}f?\b")
    ]


def _log_levels(code: Code, remark: Remark) -> Iterator[list[Splice]]:
    for level in levels_said(remark) or (
        ["debug"] if remark.says(r"\blog|verbose|nois|spam") else []
    ):
        splices = log_levels(code, level)
        yield splices
        yield from ([splice] for splice in splices[:3] if len(splices) > 1)


def _negations(code: Code, remark: Remark) -> Iterator[list[Splice]]:
    if not code.pointed and not remark.says(
        r"negat|invert|revers|opposite|flip|backwards|other way"
    ):
        return
    for index in code.code_on(code.commented):
        token = code.tokens[index]
        if token in _OPPOSITE:
            yield [code.replace(index, _OPPOSITE[token])]
        elif token == "!" and is_name(code.token(index + 1)) and not is_name(code.token(index - 1)):
            yield [code.replace(index, "")]
        elif token in ("if", "while") and code.token(index + 1) == "(":
            condition = inside(code, index + 1)
            if (
                condition
                and is_name(code.tokens[condition.start])
                and len(split(code, condition, LOGICAL | {"==", "!=", "<", ">"})) == 1
            ):
                yield [code.before(condition.start, "!")]


def _swaps(code: Code, remark: Remark) -> Iterator[list[Splice]]:
    if not remark.says(
        r"swap|order|revers|flip|other way|first|expected|backwards|switch|before|after|sort"
        r"|alphabet"
    ):
        return

    def swapped(a: range, b: range) -> list[Splice]:
        return [code.replace(a, code.text_of(b)), code.replace(b, code.text_of(a))]

    calls = []
    for index in code.code_on(code.commented):
        if code.tokens[index] == "(":
            for items in (arguments(code, index), split(code, inside(code, index), LOGICAL)):
                if len(items) == 2:
                    calls.append(swapped(*items))
    for index in code.code_on(
        range(max(code.context.start, code.commented.start - 1), code.commented.stop)
    ):
        if code.tokens[index] in ("return", "=") and (
            rest := split(code, range(index + 1, len(code.tokens))[:150], frozenset(";"))
        ):
            if len(items := split(code, rest[0], LOGICAL)) == 2:
                calls.append(swapped(*items))
            if len(items := split(code, rest[0], frozenset("?:"))) == 3:
                calls.append(swapped(*items[1:]))
    yield from calls[:3]
    for line in (code.commented.start - 1, code.commented.stop - 1) if code.pointed else ():
        if (
            line in code.context
            and line + 1 in code.context
            and code.indent(line) == code.indent(line + 1)
        ):
            pair = [body_of(code, range(n, n + 1)) for n in (line, line + 1)]
            if all(pair) and not (remark.says("sort|alphabet") and _are_sorted(code, pair)):
                yield swapped(*pair)


def _are_sorted(code: Code, pair: list[range]) -> bool:
    first, second = (code.text_of(span).lower() for span in pair)
    return first <= second


def _returned_values(code: Code, remark: Remark) -> Iterator[list[Splice]]:
    for line in code.commented if code.pointed else ():
        body = body_of(code, range(line, line + 1))
        if len(body) > 1 and code.tokens[body.start] == "return":
            for value in sorted(CONSTANTS & remark.tokens):
                yield [code.replace(body[1:], value)]


def _null_guards(code: Code, remark: Remark) -> Iterator[list[Splice]]:
    if (
        not code.pointed
        or not remark.says(r"\bnull|\bnpe\b")
        or code.language not in ("java", "csharp")
    ):
        return
    receivers = [
        range(parts[0].start, part.stop)
        for parts in chains(code, code.commented)
        for part in parts[:-1]
    ]
    receivers = [
        span
        for span in receivers
        if code.tokens[span.start][0].islower() and code.tokens[span[-1]] != "this"
    ]
    named = [span for span in receivers if any(code.tokens[i] in remark.tokens for i in span)]
    line, first = code.commented.start, code.tokens_on(code.commented).start
    for value in list(dict.fromkeys(map(code.text_of, named or receivers)))[:2]:
        if code.token(first) == "if":
            negated = code.token(first + 2) == "!"
            yield [
                code.before(
                    first + 2, f"{value} == null || " if negated else f"{value} != null && "
                )
            ]
        elif starts_statement(code, line) and code.token(first) != "return":
            lines, indent = statement_from(code, line), code.indent(line)
            guarded = [f"{indent}if ({value} != null) {{", *shifted(code, lines, 1), f"{indent}}}"]
            yield [code.replace_lines(lines, guarded)]


def _causes(code: Code, remark: Remark) -> Iterator[list[Splice]]:
    """Pass the caught exception on, to the logger or to the new exception."""
    if not remark.says(r"exception|cause|stack ?trace|\be\b|\bex\b|throwable"):
        return
    caught = ""
    for index in code.code_on(range(code.context.start, code.nearby.stop)):
        if code.tokens[index] == "catch" and index + 1 in code.partner:
            caught = code.tokens[code.partner[index + 1] - 1]
        called = code.token(index - 1)
        passes = code.tokens[index] == "(" and (
            LOG_CALL.fullmatch(called) or called.endswith("Exception") or called == "e"
        )
        if caught and passes and index in code.partner and code.line_of(index) in code.nearby:
            items = arguments(code, index)
            if not items or code.text_of(items[-1]) != caught:
                yield [code.before(code.partner[index], f", {caught}" if items else caught)]
            if items and code.text_of(items[-1]) == f"{caught}.getMessage()":
                yield [code.replace(items[-1], caught)]


_IDIOMS: tuple[Callable[[Code, Remark], Iterator[list[Splice]]], ...] = (
    hinted_rewrites,
    _log_levels,
    _negations,
    _swaps,
    _returned_values,
    _causes,
    _null_guards,
)


def idiom_edits(code: Code, remark: Remark) -> Iterator[Edit]:
    for shape, idiom in enumerate(_IDIOMS):
        found = [splices for splices in idiom(code, remark) if splices]
        cue = idiom is not _negations or remark.says(
            r"negat|invert|revers|opposite|flip|backwards|other way|!"
        )
        for splices in found[:6]:
            yield edit("idiom", splices, shape=shape, sites=len(found), cue=cue)
