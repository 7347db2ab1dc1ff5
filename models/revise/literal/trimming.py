"""Removing part of a line: an argument, an operand, a call, a cast, a qualifier."""

from collections.abc import Callable, Iterator, Sequence

from models.revise.literal.code import Code
from models.revise.literal.edit import Edit, Splice, edit
from models.revise.literal.mentions import Mention
from models.revise.literal.remark import Remark
from models.revise.literal.rename import is_declared
from models.revise.literal.shapes import (
    ACCESSORS,
    LOGICAL,
    angle_end,
    arguments,
    body_of,
    chains,
    inside,
    split,
)
from models.revise.literal.substitution import locate
from models.revise.literal.words import CONSTANTS, CONTROL, is_name

_Cut = tuple[range, list[Splice]]
"""The tokens that go, and the splices that remove them."""
_MAX_UNMENTIONED = 8


def _one_of(code: Code, items: list[range]) -> Iterator[_Cut]:
    """Each item of a list, with its separator."""
    for number, item in enumerate(items if len(items) > 1 else ()):
        if number + 1 < len(items):
            yield item, [Splice(code.starts[item.start], code.starts[items[number + 1].start])]
        else:
            yield item, [Splice(code.ends[items[number - 1].stop - 1], code.ends[item.stop - 1])]


def _openers(code: Code, lines: range) -> list[int]:
    return [i for i in code.code_on(lines) if code.tokens[i] in ("(", "[") and i in code.partner]


def _arguments(code: Code, lines: range) -> Iterator[_Cut]:
    for opener in _openers(code, range(max(code.context.start, lines.start - 4), lines.stop)):
        items = arguments(code, opener)
        yield from _one_of(code, items)
        if (
            len(items) == 1
            and is_name(code.token(opener - 1))
            and code.token(opener - 1) not in CONTROL
        ):
            yield items[0], [code.replace(items[0], "")]


def _listed(code: Code, lines: range) -> Iterator[_Cut]:
    """An item of a list that has no round brackets, as in an import."""
    for line in lines:
        body = body_of(code, range(line, line + 1))
        for part in split(code, body, frozenset(("import", "throws", "implements", "global"))):
            yield from _one_of(code, split(code, part, frozenset(",")))
        for opener in (i for i in body if code.tokens[i] == "{" and i in code.partner):
            yield from _one_of(code, arguments(code, opener))


def _operands(code: Code, lines: range) -> Iterator[_Cut]:
    above = range(max(code.context.start, lines.start - 3), lines.stop)
    wholes = [item for opener in _openers(code, above) for item in arguments(code, opener)]
    for line in lines:
        starters = frozenset(("=", ":=", "return", "if", "elif", "while", ";"))
        wholes += split(code, body_of(code, range(line, line + 1)), starters)
    for whole in wholes:
        yield from _one_of(code, split(code, whole, LOGICAL))
        yield from _one_of(code, split(code, whole, frozenset("+")))
        branches = split(code, whole, frozenset("?:"))
        if len(branches) == 3:
            for kept in branches[1:]:
                yield branches[0], [code.replace(whole, code.text_of(kept))]


def _links(code: Code, lines: range) -> Iterator[_Cut]:
    for parts in chains(code, lines):
        yield from _one_of(code, parts)
        if code.token(parts[0].start - 1) in ACCESSORS:
            yield parts[0], [code.remove(range(parts[0].start - 1, parts[0].stop))]


def _wrappers(code: Code, lines: range) -> Iterator[_Cut]:
    """`f(x)` becomes `x`."""
    for parts in chains(code, lines):
        for part in parts:
            opener = code.partner.get(part.stop - 1)
            if opener is not None and code.tokens[opener] == "(":
                items = arguments(code, opener)
                for item in [
                    *items[:2],
                    *[inside(code, opener)] * (len(items) > 1 and code.token(part.stop) == ")"),
                ]:
                    whole = range(parts[0].start, part.stop)
                    yield range(whole.start, opener), [code.replace(whole, code.text_of(item))]


def _casts(code: Code, lines: range) -> Iterator[_Cut]:
    for opener in _openers(code, lines):
        kind, before, closer = inside(code, opener), code.token(opener - 1), code.partner[opener]
        follows = is_name(code.token(closer + 1)) or code.token(closer + 1) == "("
        typed = all(is_name(code.tokens[i]) or code.tokens[i] in "<>[].*?," for i in kind)
        if (
            kind
            and typed
            and follows
            and (not is_name(before) or before == "return")
            and before != ")"
        ):
            yield kind, [Splice(code.starts[opener], code.starts[closer + 1])]
            outer = code.partner.get(opener - 1)
            if before == "(" and outer is not None and not is_name(code.token(opener - 2)):
                yield (
                    kind,
                    [
                        Splice(code.starts[opener - 1], code.starts[closer + 1]),
                        code.replace(outer, ""),
                    ],
                )


def _parentheses(code: Code, lines: range) -> Iterator[_Cut]:
    for opener in _openers(code, lines):
        before, closer = code.token(opener - 1), code.partner[opener]
        grouping = (not is_name(before) and before not in (")", "]", ">")) or before in CONTROL
        if code.tokens[opener] == "(" and grouping and closer > opener + 1:
            content = code.text_of(inside(code, opener))
            gap = " " * (is_name(before) and code.ends[opener - 1] == code.starts[opener])
            yield (
                range(opener, opener + 1),
                [code.replace(range(opener, closer + 1), gap + content)],
            )


def _throws(code: Code, lines: range) -> Iterator[_Cut]:
    for index in (i for i in code.code_on(code.nearby) if code.tokens[i] == "throws"):
        stop = index + 1
        while is_name(code.token(stop)) or code.token(stop) in (",", "."):
            stop += 1
        yield range(index, stop), [Splice(code.ends[index - 1], code.ends[stop - 1])]
        yield from _one_of(code, split(code, range(index + 1, stop), frozenset(",")))


def _this(code: Code, lines: range) -> Iterator[_Cut]:
    for index in code.code_on(lines):
        if code.tokens[index] in ("this", "self") and code.token(index + 1) in ACCESSORS:
            yield range(index, index + 1), [code.replace(range(index, index + 2), "")]


def _qualifiers(code: Code, lines: range) -> Iterator[_Cut]:
    """`Math.max(a)` becomes `max(a)`, and `java.util.List` becomes `List`."""
    for parts in chains(code, lines):
        for number, part in enumerate(parts[1:], 1):
            previous = parts[number - 1]
            if len(previous) > 1 + (code.tokens[previous.start] == "new"):
                break
            start = parts[0].start + (code.tokens[parts[0].start] == "new")
            if (
                code.tokens[previous.start][0].isupper()
                or code.tokens[part.start][0].isupper()
                or code.tokens[part.start - 1] == "::"
            ):
                yield (
                    range(start, part.start + 1),
                    [Splice(code.starts[start], code.starts[part.start])],
                )


def _type_arguments(code: Code, lines: range) -> Iterator[_Cut]:
    for index in code.code_on(lines):
        end = angle_end(code, index) if code.tokens[index] == "<" else None
        if end and end > index + 1 and code.token(end + 1) == "(":
            yield range(index + 1, end), [code.replace(range(index + 1, end), "")]
        if end:
            yield from _one_of(code, split(code, range(index + 1, end), frozenset(",")))
        if end and code.token(index - 1) == ".":
            yield range(index + 1, end), [code.replace(range(index, end + 1), "")]


def _constants(code: Code, lines: range) -> Iterator[_Cut]:
    """`== true`, and an initial value that is the default anyway."""
    for index in code.code_on(lines):
        token, operator = code.tokens[index], code.token(index - 1)
        initial = (
            operator == "=" and code.token(index + 1) == ";" and is_name(code.token(index - 3))
        )
        if (token.lower() == "true" and operator in ("==", "===", "is")) or (
            initial and token in CONSTANTS | {"0"}
        ):
            yield range(index - 1, index + 1), [Splice(code.ends[index - 2], code.ends[index])]


def _assignments(code: Code, lines: range) -> Iterator[_Cut]:
    """`x = f()` becomes `f()`."""
    for line in lines:
        sides = split(code, body_of(code, range(line, line + 1)), frozenset(("=", ":=")))
        if len(sides) == 2 and "(" in code.text_of(sides[1]):
            yield sides[0], [Splice(code.starts[sides[0].start], code.starts[sides[1].start])]


_CUTS: dict[str, tuple[Callable[[Code, range], Iterator[_Cut]], str]] = {
    "argument": (_arguments, r"\b(?:arg|param|pass|default)"),
    "operand": (_operands, r"\b(?:check|condition|null|nil|always|never|test)"),
    "link": (_links, r"\b(?:call|directly)"),
    "wrapper": (_wrappers, r"\b(?:wrap|copy|conver|directly|box)"),
    "cast": (_casts, r"\bcast"),
    "parentheses": (_parentheses, r"\bparen|\bparan|bracket|\(\)|braces"),
    "throws": (_throws, r"\bthrow|exception"),
    "this": (
        _this,
        r"\bthis\.|\bthises|qualif|(?:need|remove|use|using|drop|without|for|the) this\b|\bself\b",
    ),
    "qualifier": (_qualifiers, r"\bimport|qualif|package|namespace|prefix"),
    "type_arguments": (_type_arguments, r"diamond|<>|generic|type (?:arg|param)|infer|java ?7"),
    "constant": (_constants, r"\btrue\b|boolean|default|initiali"),
    "assignment": (_assignments, r"\b(?:unused|variable|assign|never used|not used)"),
}


def cuts_of(code: Code, span: range) -> Iterator[list[Splice]]:
    """The ways to remove exactly these tokens with what holds them in place, likeliest first."""
    lines = range(code.line_of(span.start), code.line_of(span.stop - 1) + 1)
    if not code.zones[span.start] or code.tokens[span.start] in "\"'":
        for cut in (
            _this,
            _arguments,
            _listed,
            _operands,
            _wrappers,
            _links,
            _casts,
            _type_arguments,
        ):
            for gone, splices in cut(code, lines):
                called = cut is _links and gone.start == span.start and code.token(span.stop) == "("
                parameter = (
                    cut is _arguments and span.start in gone and is_declared(code, span.start)
                )
                if gone == span or called or parameter:
                    yield splices
    yield [code.remove(span)]


def trims(code: Code, remark: Remark, mentions: Sequence[Mention]) -> Iterator[Edit]:
    located = [(m, locate(code, m.snippet, code.commented)) for m in mentions if not m.is_phrase]
    said = {
        index: m
        for m, spans in reversed(located)
        for span in spans
        for index in span
        if is_name(code.tokens[index]) or len(span) == 1
    }
    commented = code.tokens_on(code.commented)
    for shape, (cut, cue_words) in enumerate(_CUTS.values()):
        cue, general = remark.says(cue_words), shape < 4
        if not (said or cue or code.pointed):
            continue
        found = [
            c
            for c in cut(code, code.commented)
            if not general or (c[0].start < commented.stop and commented.start < c[0].stop)
        ]
        named = [
            (gone, splices, next((said[i] for i in gone if i in said), None))
            for gone, splices in found
        ]
        unprompted = len(found) <= _MAX_UNMENTIONED and (code.pointed or (cue and not general))
        chosen = [each for each in named if each[2] or unprompted][:8]
        for gone, splices, mention in chosen:
            facts = (
                mention.evidence() | {"covered": sum(i in said for i in gone) / len(gone)}
                if mention
                else {}
            )
            yield edit(
                "trim",
                splices,
                **facts,
                shape=shape,
                cue=cue,
                sites=len(found),
                all_sites=len(found) == 1,
            )
        groups = [[s for _, splices, _ in chosen for s in splices]] if cue and not general else []
        for mention in dict.fromkeys(m for _, _, m in chosen if m):
            groups.append([s for _, splices, m in chosen if m == mention for s in splices])
        for group in groups:
            if len(group) > 1:
                yield edit("trim", group, shape=shape, cue=cue, sites=len(found), all_sites=1)
    for mention, spans in located:
        if 0 < len(spans) <= 6 and (mention.snippet.quoting or mention.unwanted):
            facts = mention.evidence() | {"shape": len(_CUTS), "sites": len(spans), "covered": 1}
            cuts = [next(cuts_of(code, span)) for span in spans]
            yield edit("trim", [s for splices in cuts for s in splices], **facts, all_sites=1)
            for splices in cuts[:3] if len(cuts) > 1 else ():
                yield edit("trim", splices, **facts, all_sites=0)
