"""Changes of white space: blank lines, stray and missing spaces, and indentation."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise

from models.revise.code.source import Code
from models.revise.code.splices import Splice
from models.revise.code.zones import Zone
from models.revise.comment.intents import Intent
from models.revise.operators.edit import Edit
from models.revise.operators.replace import places_of

_CRAMPED = re.compile(
    r"(?<=[,;])(?=[\w\"'(\[{])|(?<=\))(?=\{)|(?<=\})(?=else|catch|finally|while)|(?<=\belse)(?=\{)"
    r"|(?<=\bif)(?=\()|(?<=\bfor)(?=\()|(?<=\bwhile)(?=\()|(?<=\bswitch)(?=\()|(?<=\bcatch)(?=\()"
    r"|(?<=\btry)(?=\{)|(?<=\w)(?=\{$)"
)
_CRAMPED_PROSE = re.compile(
    r"(?<=[a-z]{2},)(?=[A-Za-z])|(?<=[a-z]{2}\.)(?=[A-Z][a-z]+ )|(?<=\s//)(?=[A-Za-z])"
    r"|(?<=^//)(?=[A-Z])|(?<=\s#)(?=[A-Za-z])|(?<=^#)(?=[A-Za-z])|(?<=\w)(?=\*/)",
    re.M,
)
_OPERATOR = re.compile(r"(?<=[\w)\]\"'])( ?)(===?|!==?|<=|>=|&&|\|\||[-+*|]?=)( ?)(?=[\w(\"'\[!-])")
_LOOSE = re.compile(r"(?<=\S) +(?=[,;)]|\.(?:\s|$))|(?<=\S\() +(?=\S)")
_DOUBLE = re.compile(r"(?<=[^\s#*/|] ) {1,2}(?=[^\s|#/])")
_SIGNS = {"comma": ",", "colon": ":", "semicolon": ";", "period": ".", "hyphen": "-"}
_MAX_LINES = 60


def carry_out(intent: Intent, code: Code) -> Iterator[Edit]:
    if not 0 < len(code.commented) <= _MAX_LINES:
        return
    for rank, (summary, way) in enumerate(_WAYS.get(intent.offered, ())):
        for option, splices in enumerate(way(intent, code)):
            if splices:
                facts = {"rank": rank, "option": option, "places": len(splices)}
                yield Edit(splices, f"space.{way.__name__.strip('_')}", summary, facts)


def _matches(code: Code, pattern: re.Pattern[str], zones: Iterable[Zone]) -> list[re.Match[str]]:
    found = pattern.finditer(code.text, *code.commented_offsets)
    return [each for each in found if code.region_at(max(0, each.start() - 1)).zone in zones]


def trailing_space(code: Code) -> list[Splice]:
    padded = [n for n in code.commented if code.lines[n] != code.lines[n].rstrip(" \t")]
    ends = [
        (code.offsets[n] + len(code.lines[n].rstrip(" \t")), code.offsets[n + 1] - 1)
        for n in padded
    ]
    return [Splice(*end) for end in ends]


def _trailing(intent: Intent, code: Code) -> Iterator[list[Splice]]:
    yield trailing_space(code)


def _blank(intent: Intent, code: Code) -> Iterator[list[Splice]]:
    top, bottom = code.commented[0], code.commented[-1]
    blank = [
        n
        for n in code.commented
        if not code.lines[n].strip(" \t*" if code.is_comment(n) else " \t")
    ]
    sides = {"above": [top - 1], "before": [top - 1], "below": [bottom + 1], "after": [bottom + 1]}
    if not blank and intent.offered == "no blank line":
        beside = [n for n in sides.get(intent.place, [top - 1, bottom + 1]) if code.is_blank(n)]
        blank = beside if len(beside) == 1 else []
    yield [code.replace_lines(range(n, n + 1)) for n in blank]
    if len(blank) > 1:
        yield [code.replace_lines(range(n, n + 1)) for n in blank[1:]]


def _new_blank(intent: Intent, code: Code) -> Iterator[list[Splice]]:
    top, bottom = code.commented[0], code.commented[-1]
    above, below = [top], [bottom + 1]
    inner = [bottom] if len(code.commented) == 2 else above + below
    sides = {"above": above, "before": above, "below": below, "after": below}
    for line in sides.get(intent.place, inner):
        if 0 < line < len(code.lines) and not (code.is_blank(line) or code.is_blank(line - 1)):
            margin = re.match(r"\s*(?:\*(?!/)|//)", code.lines[line])
            inside = margin and code.is_comment(line) and code.is_comment(line - 1)
            yield [code.insert_lines(line, [margin[0] if margin and inside else ""])]


def _named_places(intent: Intent, code: Code) -> list[range]:
    return places_of(code, intent.named or _SIGNS.get(intent.thing, ""), code.commented)


def _loose(intent: Intent, code: Code) -> Iterator[list[Splice]]:
    if intent.place in ("before", "after") and (places := _named_places(intent, code)):
        after = intent.place == "after"
        edges = [at.stop if after else at.start - 1 for at in places]
        yield [Splice(n, n + 1) for n in edges if re.fullmatch(r"\S \S", code.text[n - 1 : n + 2])]
        return
    for pattern in (_LOOSE, _DOUBLE):
        found = _matches(code, pattern, Zone)
        if len(found) <= 2 and not _is_customary(code, pattern):
            yield [Splice(*each.span()) for each in found]


def _is_customary(code: Code, gap: re.Pattern[str]) -> bool:
    """As in a table, or where two spaces part arguments."""
    if gap is _DOUBLE and not (
        code.language.grammar or all(code.zones[i] for i in code.tokens_on(code.commented))
    ):
        return True
    around = (code.lines[n] for n in code.nearby if n not in code.commented)
    return sum(gap.search(line) is not None for line in around) >= 3


def _cramped(intent: Intent, code: Code) -> Iterator[list[Splice]]:
    if places := _named_places(intent, code):
        before, after = [at.start for at in places], [at.stop for at in places]
        edges = {"before": before, "after": after, "between": after}.get(
            intent.place, before + after
        )
        yield [Splice(n, n, " ") for n in edges if re.fullmatch(r"\S\S", code.text[n - 1 : n + 1])]
        return
    found = _matches(code, _CRAMPED, [Zone.CODE]) + _matches(code, _CRAMPED_PROSE, Zone)
    edges = [each.start() for each in found]
    if code.lines[code.commented[0]].rstrip().endswith((";", "{")) or intent.place == "around":
        operators = _matches(code, _OPERATOR, [Zone.CODE])
        edges += [each.start(side) for each in operators for side in (1, 3) if not each[side]]
    yield [Splice(n, n, " ") for n in sorted(set(edges))]


def _margins(code: Code, lines: Iterable[int], margin: Callable[[str], str]) -> list[Splice]:
    return [
        Splice(code.offsets[n], code.offsets[n] + len(code.indent(n)), margin(code.indent(n)))
        for n in lines
        if not code.is_blank(n) and margin(code.indent(n)) != code.indent(n)
    ]


def _run_around(code: Code, holds: Callable[[str], bool]) -> list[int]:
    """The commented lines whose indentation has the fault, with the neighbours that share it."""
    lines = [n for n in code.commented if holds(code.indent(n))]
    for step in (-1, 1) if lines else ():
        line = (min if step < 0 else max)(lines) + step
        while line in code.context and holds(code.indent(line)):
            lines.append(line)
            line += step
    return lines


def _tabs(intent: Intent, code: Code) -> Iterator[list[Splice]]:
    lines = _run_around(code, lambda margin: "  " in margin)
    for width in (4, 8):

        def tabbed(margin: str, width: int = width) -> str:
            tabs, spaces = divmod(len(margin.expandtabs(width)), width)
            return "\t" * tabs + " " * spaces

        if all(len(code.indent(n).expandtabs(width)) % width <= 1 for n in lines):
            yield _margins(code, lines, tabbed)


def _spaces(intent: Intent, code: Code) -> Iterator[list[Splice]]:
    if sum("\t" in code.indent(n) for n in code.context) * 2 < len(code.context):
        lines = _run_around(code, lambda margin: "\t" in margin)
        yield _margins(code, lines, lambda margin: margin.expandtabs(4))


def _indentation(intent: Intent, code: Code) -> Iterator[list[Splice]]:
    """Where the neighbours on both sides agree on a margin, the lines between take it."""
    top, bottom = code.commented[0], code.commented[-1]
    above = next(
        (n for n in reversed(range(code.context.start, top)) if not code.is_blank(n)), None
    )
    below = next((n for n in range(bottom + 1, code.context.stop) if not code.is_blank(n)), None)
    if above is None or below is None or code.lines[above].rstrip().endswith((*"([,:\\",)):
        return
    opens = code.lines[above].rstrip().endswith("{")
    own, wanted = code.indent(top), code.indent(below if opens else above)
    closes = code.lines[below].lstrip().startswith("}")
    agreed = not closes if opens else closes or code.indent(below) == wanted
    if agreed and all(code.indent(n).startswith(own) or code.is_blank(n) for n in code.commented):
        yield _margins(code, code.commented, lambda margin: wanted + margin[len(own) :])


def _join(intent: Intent, code: Code) -> Iterator[list[Splice]]:
    top = code.commented[0]
    pairs = [range(top, top + 2), range(top - 1, top + 1)] if len(code.commented) == 1 else []
    for lines in pairs or [code.commented]:
        if lines.start < 0 or lines.stop > len(code.lines) or len(lines) > 4:
            continue
        ends = [code.tokens_on(n) for n in lines]
        if all(ends) and all(_runs_on(code, on[-1]) for on in ends[:-1]):
            yield [_gap(code, before[-1], after[0]) for before, after in pairwise(ends)]


def _runs_on(code: Code, last: int) -> bool:
    cuddles = code.tokens[last] == "}" and code.token(last + 1) in ("else", "catch", "finally")
    return cuddles or (code.zones[last] != Zone.COMMENT and code.tokens[last] not in ";{}:")


def _gap(code: Code, before: int, after: int) -> Splice:
    if code.tokens[before] == "\\":
        before -= 1
    if code.text.startswith("...", code.starts[after]):
        return Splice(code.ends[before], code.starts[after + 3], "  ")
    tight = code.tokens[before] in "([." or code.tokens[after] in ")].,"
    return Splice(code.ends[before], code.starts[after], "" if tight else " ")


_Way = tuple[str, Callable[[Intent, Code], Iterator[list[Splice]]]]
_TRAILING: _Way = ("removes the trailing white space", _trailing)
_BLANK: _Way = ("removes the blank line", _blank)
_STRAY: _Way = ("removes the extra space", _loose)
_MISSING: _Way = ("adds the missing space", _cramped)
_TABS: _Way = ("indents with tabs", _tabs)
_SPACES: _Way = ("indents with spaces", _spaces)
_WAYS: dict[str, tuple[_Way, ...]] = {
    "trailing": (_TRAILING,),
    "no space": (_TRAILING, _STRAY, _BLANK),
    "no tab": (_TRAILING, _SPACES),
    "no blank line": (_BLANK,),
    "tidy": (_TRAILING, _BLANK, _STRAY, _MISSING),
    "blank line": (("adds a blank line", _new_blank),),
    "space": (_MISSING,),
    "tabs": (_TABS,),
    "spaces": (_SPACES,),
    "indentation": (("corrects the indentation", _indentation), _SPACES),
    "join": (("joins the lines", _join),),
}
