"""C#'s idioms."""

import re

from models.revise.literal.idioms import interpolation
from models.revise.literal.idioms.common import NARROWER_CATCH
from models.revise.literal.idioms.idiom import Idiom, keyword
from models.revise.literal.idioms.interpolation import (
    CONCATENATION,
    Template,
    from_braces,
    from_concatenation,
)
from models.revise.literal.idioms.javascript import AWAIT
from models.revise.literal.idioms.patterns import (
    ARGUMENT,
    DOUBLE_QUOTED,
    INSIDE,
    NAME,
    PATH,
    TERM,
    VALUE,
)

_TEMPLATE = Template("$", "")
_TYPE = r"[A-Za-z][\w.]{0,80}(?:<[^=;\n]{1,120}>)?(?:\[\])?"
_MEMBER = r"(?:(?:public|private|protected|internal|static|readonly|override|virtual) ){1,4}+"
_FILTERING = "(?:First|Single|Last)(?:OrDefault)?|Any|Count"


def _name_of(found: re.Match[str]) -> str | None:
    used_as_name = re.search(rf'(?<!["\w]){found[1]}(?!["\w])', found.string)
    names_argument = found.string.endswith("Exception(", 0, found.start())
    return f"nameof({found[1]})" if used_as_name or names_argument else None


IDIOMS = (
    AWAIT,
    NARROWER_CATCH,
    Idiom(r"\.(Count|Length)\(\)", r".\1", r"(?:count|length)`? property"),
    Idiom(r'"([A-Za-z_]\w{0,80})"', _name_of, r"\bnameof\b"),
    Idiom(r"== null\b", "is null", r"`is null`|(?:use|prefer) is null|pattern match\w*"),
    Idiom(
        r"!= null\b", "is not null", r"`is not null`|(?:use|prefer) is not null|pattern match\w*"
    ),
    Idiom(
        rf"\b[sS]tring\.Format\(({DOUBLE_QUOTED}),({INSIDE})\)",
        lambda m: _TEMPLATE.of(from_braces(m[1], m[2])),
        wanted=interpolation.NAMES,
    ),
    Idiom(
        rf"(?<![$@]){CONCATENATION}(?!\")",
        lambda m: _TEMPLATE.of(from_concatenation(m[0])),
        wanted=interpolation.NAMES,
    ),
    Idiom(r'\$(?="[^"{}\n]{0,300}")', "", unwanted=rf"(?:string )?{interpolation.NAMES}|`\$`"),
    Idiom(
        rf"(?![^;\n]{{0,300}}ConfigureAwait)\bawait (?!using|foreach)(?>{VALUE})(?= ?[;),])",
        r"\g<0>.ConfigureAwait(false)",
        wanted=r"configureawait(?!\(true)",
    ),
    Idiom(r"\.ConfigureAwait\(false\)", "", unwanted=r"configureawait(?:\(false\))?"),
    Idiom(r'(?<![@$"])""(?!")', "string.Empty", r"string\.empty"),
    Idiom(
        rf'({PATH}) == null \|\| (?:\1 == (?:""|string\.Empty)|\1\.Length == 0)',
        r"string.IsNullOrEmpty(\1)",
        wanted="isnullorempty",
    ),
    Idiom(r"\.Count(?:\(\))? ?(?:>|!=) ?0\b", ".Any()", rf"\.any\b|\bany\(\)|{keyword('any')}"),
    Idiom(
        rf"({VALUE})\.Count(?:\(\))? ?== ?0\b", r"!\1.Any()", rf"\.any\b|\bany\(\)|{keyword('any')}"
    ),
    Idiom(
        rf"\.Where\(({ARGUMENT})\)\.({_FILTERING})\(\)",
        r".\2(\1)",
        wanted=r"predicate|(?:first|single|last)ordefault|`(?:first|single|any|count)\b",
        unwanted=r"`\.?where\b",
    ),
    Idiom(rf"\bnew ({NAME})\[0\]", r"Array.Empty<\1>()", r"array\.empty"),
    Idiom(
        r"(?<=get; )set;",
        "private set;",
        wanted=r"private set(?:ter)?|setter (?:\w{1,10} ){0,3}private",
    ),
    Idiom(r"(?<=get;) (?:private )?set;", "", r"get(?:ter)?[- ]only|be read-?only", r"\bsetter\b"),
    Idiom(
        rf"({_MEMBER}(?!void|class|async|const){_TYPE})(?= {NAME}(?:;| =| \{{))",
        r"\1?",
        wanted=r"(?:be|as|make \S{1,60}) nullable\b",
    ),
    Idiom(
        rf"\bvar( {NAME} = new ({_TYPE})[({{])",
        r"\2\1",
        wanted=r"explicit(?:ly)? typ\w+",
        unwanted=r"\bvar\b",
    ),
    Idiom(
        rf"^([ \t]++)(?!var|return)({_TYPE})(?= {NAME} = (?!null|default|new\())",
        r"\1var",
        wanted=keyword("var"),
        hint=r"\bvar\b",
    ),
    Idiom(
        rf"\b(({_TYPE}) {NAME} = new) \2(?=\()",
        r"\1",
        wanted=r"target[- ]typed|`new ?\(\)`",
    ),
    Idiom(
        rf"Assert\.Equal\((true|false|null), ({TERM})\)",
        lambda m: f"Assert.{m[1].capitalize()}({m[2]})",
        wanted=r"assert\.(?:true|false|null)\b",
    ),
    Idiom(
        rf"Assert\.Equal\(([01]), ({VALUE})\.(?:Count|Length)(?:\(\))?\)",
        lambda m: f"Assert.{'Single' if m[1] == '1' else 'Empty'}({m[2]})",
        wanted=r"assert\.(?:single|empty)\b",
    ),
)
