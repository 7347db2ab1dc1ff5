"""Java's idioms, most of which the other languages of its platform share."""

import re

from models.revise.literal.idioms.common import NARROWER_CATCH
from models.revise.literal.idioms.idiom import Idiom, keyword
from models.revise.literal.idioms.interpolation import CONCATENATION, Hole, from_concatenation
from models.revise.literal.idioms.patterns import (
    ARGUMENT,
    DOUBLE_QUOTED,
    NAME,
    OPERAND,
    PATH,
    TERM,
    VALUE,
)

_IS_EMPTY = "isempty"
_SIZE = r"\.(?:size|length)\(\)"
_EQUALS = rf"\.equals\b|\bequals\(|{keyword('equals')}"
_REFERENCE = r"method ref\w*"


def _with_placeholders(found: re.Match[str]) -> str | None:
    pieces = from_concatenation(found[2]) or ()
    values = [piece.code for piece in pieces if isinstance(piece, Hole)]
    message = "".join("{}" if isinstance(piece, Hole) else piece for piece in pieces)
    return f'{found[1]}"{message}", {", ".join(values)}' if values else None


IDIOMS = (
    Idiom(rf"{_SIZE} ?(?:== ?0|< ?1|<= ?0)\b", ".isEmpty()", _IS_EMPTY),
    Idiom(rf"(?<!!\()({VALUE}){_SIZE} ?(?:> ?0|!= ?0|>= ?1)\b", r"!\1.isEmpty()", _IS_EMPTY),
    Idiom(r'\.equals\(""\)', ".isEmpty()", _IS_EMPTY),
    Idiom(rf'""\.equals\(({VALUE})\)', r"\1.isEmpty()", _IS_EMPTY),
    Idiom(
        rf"({VALUE}) ?([!=])= ?(?!null\b|\d)({OPERAND})",
        lambda m: f"{'!' * (m[2] == '!')}{m[1]}.equals({m[3]})",
        wanted=_EQUALS,
        hint=r"\bequals\b",
    ),
    Idiom(rf"({VALUE})\.equals\(({VALUE})\)", r"\1 == \2", hint="=="),
    Idiom(
        rf"({VALUE})\.(equals\w{{0,12}})\(({DOUBLE_QUOTED}|{PATH})\)",
        r"\3.\2(\1)",
        hint="null|npe|swap|flip|revers|order|around|yoda|first",
    ),
    Idiom(
        rf"\.compareTo(IgnoreCase)?\(({ARGUMENT})\) ?== ?0\b", r".equals\1(\2)", hint=r"\bequals"
    ),
    Idiom(
        r"\bassertEquals\((true|false|null), ?",
        lambda m: f"assert{m[1].capitalize()}(",
        wanted=r"assert(?:true|false|null)\b",
    ),
    Idiom(r"\bassertTrue\(!(?![^\n]{0,200}(?:&&|\|\|))", "assertFalse(", "assertfalse"),
    Idiom(rf"\bassertTrue\(({VALUE}) ?== ?null\)", r"assertNull(\1)", "assertnull"),
    Idiom(rf"\bassertTrue\(({VALUE}) ?!= ?null\)", r"assertNotNull(\1)", "assertnotnull"),
    Idiom(rf"\bassertTrue\(({VALUE}) ?== ?({TERM})\)", r"assertEquals(\2, \1)", "assertequals?"),
    Idiom(
        rf"\bassertTrue\(({VALUE})\.equals\(({ARGUMENT})\)\)",
        r"assertEquals(\2, \1)",
        "assertequals?",
    ),
    Idiom(
        rf"(?:\(({NAME})\)|\b({NAME})) -> ({NAME})\.({NAME})\((?:\1|\2)\)",
        r"\3::\4",
        _REFERENCE,
        hint="::",
    ),
    Idiom(
        rf"(?:\(({NAME})\)|\b({NAME})) -> ({NAME})\((?:\1|\2)\)",
        r"this::\3",
        hint=f"{_REFERENCE}|::",
    ),
    Idiom(r"(new [A-Z]\w{1,60})<[^()\n]{1,120}>(?=\()", r"\1<>", r"diamond"),
    Idiom(r"(new [A-Z]\w{1,60})(?=\()", r"\1<>", hint="generic|diamond|raw|<>"),
    Idiom(
        r"\b(Boolean|Long|Double|Float|Integer)(?= \w)",
        lambda m: m[1].lower().removesuffix("eger"),
        hint="primitive|box",
    ),
    Idiom(
        r"\b(?:Array|Linked|Hash|Tree)(List|Map|Set)(?=<[^=(\n]{0,80}> \w)",
        r"\1",
        hint=r"interface|\b(?:list|map|set)\b",
    ),
    Idiom(
        rf"^([ \t]{{0,40}})[A-Za-z][\w.]{{0,60}}(?:<[^=\n]{{0,80}}>)?(?= {NAME} = )",
        r"\1var",
        hint=r"\bvar\b",
    ),
    NARROWER_CATCH,
    Idiom(rf"(?<=\w)\[\](?= {NAME}\))", "...", r"var-?args?"),
    Idiom(
        rf"(\.(?:trace|debug|info|warn|error)\()({CONCATENATION})(?=[,)])",
        _with_placeholders,
        wanted=r"parameteri[sz]ed (?:log|mess)\w*|placeholders?|`\{\}`",
    ),
)
