"""JavaScript's and TypeScript's idioms."""

import re

from models.revise.literal.idioms import interpolation
from models.revise.literal.idioms.common import STRICT_EQUALITY
from models.revise.literal.idioms.idiom import QUOTE, Idiom, keyword
from models.revise.literal.idioms.interpolation import CONCATENATION, Template, from_concatenation
from models.revise.literal.idioms.patterns import ARGUMENT, INSIDE, NAME, PATH, TYPE, VALUE

_TEMPLATE = rf"template (?:literal|string)s?|string templates?|back-?ticks?|{interpolation.NAMES}"
_INCLUDES = rf"\.includes|{keyword('includes')}"
_CHAINING = r"optional chain\w*|\?\.|safe navigation"


def _plain_string(found: re.Match[str]) -> str:
    quote = max("'\"", key=found.string.count)
    return f"{quote}{found[1]}{quote}"


def _arrow(found: re.Match[str]) -> str | None:
    """An arrow function has no `this` or `arguments` of its own."""
    body = re.compile(INSIDE).match(found.string, found.end())
    binds = body and re.search(r"\b(?:this|arguments)\b", body[0])
    return None if binds else f"({found[1]}) => {{"


def _without_cast(found: re.Match[str]) -> str | None:
    line = found.string[found.string.rfind("\n", 0, found.start()) + 1 : found.start()]
    return None if re.match(r"\s*(?:import|export \{|\w+$)", line) else ""


AWAIT = Idiom(
    rf"(?:(?<=[={{;] )|(?<=return )|^([ \t]*+))(?!(?:await|if|for|while|switch|return)\b)"
    rf"({VALUE}(?<=\)))(?= ?(?:;|$))",
    r"\1await \2",
    wanted=rf"{keyword('await')}|be awaited",
)

IDIOMS = (
    Idiom(r"\bArray<([\w.]{1,60})>", r"\1[]", wanted=r"`[\w.]{1,60}\[\]`"),
    STRICT_EQUALITY,
    AWAIT,
    Idiom(CONCATENATION, lambda m: Template("", "$").of(from_concatenation(m[0]), "`"), _TEMPLATE),
    Idiom(r"""(?<![\w)])`([^`$'"\\\n]{0,300})`""", _plain_string, unwanted=_TEMPLATE),
    Idiom(
        rf"(?<!!)({PATH}) && \1\.({NAME})(?: && \1\.\2\.({NAME}))?",
        lambda m: "?.".join(filter(None, m.groups())),
        _CHAINING,
    ),
    Idiom(rf"(?<!!)({PATH}) && \1\(", r"\1?.(", _CHAINING),
    Idiom(
        rf"(?<=[=:(,] )({VALUE}) \|\| (?![^\n]{{0,200}}(?:&&|\|\|))",
        r"\1 ?? ",
        wanted=r"nullish|null[- ]coalesc\w+|`\?\?`",
    ),
    Idiom(
        rf"({VALUE})\.indexOf\(({ARGUMENT})\) ?(?:(?:!==?|>) ?-1|>= ?0)\b",
        r"\1.includes(\2)",
        _INCLUDES,
    ),
    Idiom(
        rf"({VALUE})\.indexOf\(({ARGUMENT})\) ?(?:===? ?-1|< ?0)\b", r"!\1.includes(\2)", _INCLUDES
    ),
    Idiom(rf"\.indexOf\(({ARGUMENT})\) ?===? ?0\b", r".startsWith(\1)", "startswith"),
    Idiom(rf"\.filter\(({ARGUMENT})\)\[0\]", r".find(\1)", rf"\.find\b|{keyword('find')}"),
    Idiom(
        rf"\.filter\(({ARGUMENT})\)\.length ?> ?0\b", r".some(\1)", rf"\.some\b|{keyword('some')}"
    ),
    Idiom(rf"(?<![\w.$?])(?<!\? )({NAME}): \1(?= ?(?:[,}}]|$))", r"\1", r"short-?hand"),
    Idiom(rf"(?<=[(,=] )function ?\(({INSIDE})\) ?\{{", _arrow, r"(?:fat )?arrow(?: func\w*)?"),
    Idiom(rf"(?<=\()function ?\(({INSIDE})\) ?\{{", _arrow, r"(?:fat )?arrow(?: func\w*)?"),
    Idiom(r"\bnew Date\(\)\.getTime\(\)", "Date.now()", r"date\.now"),
    Idiom(
        r"\b(it|test|describe|context)\.only\(", r"\1(", unwanted=r"\.only|`only`|only(?=[.?!]*$)"
    ),
    Idiom(r"\bexport (?!default|\{|\*)", "", unwanted=r"export(?:ed|ing)?\b"),
    Idiom(
        r"\b(?:let|var)(?= [\w${\[][^=;\n]{0,200}= )", "const", r"(?:never|not|n't) re-?assigned"
    ),
    Idiom(r"\bimport (?=\{)", "import type ", r"import type|type(?:-only)? import"),
    Idiom(rf"\bArray<({NAME})>", r"\1[]", hint=r"\[\]"),
    Idiom(
        rf"(?:^([ \t]*+(?:readonly )?)|(?<=[{{;] ))({NAME})(?=: [^=\n]{{1,120}};)",
        r"\1\2?",
        wanted=r"\b(?:be|make \S{1,60}|mark \S{1,60}(?: as)?) optional\b",
    ),
    Idiom(r"(?<=return )await ", "", unwanted=r"\bawait\b"),
    Idiom(
        r"(?<=[\w)\]]) as (?!const\b)[\w.]{1,60}(?:<[\w, .\[\]]{1,80}>)?(?:\[\])?(?= ?(?:[;,)]|$))",
        _without_cast,
        unwanted=r"\bcast(?:ing)?\b|type assertion|`as \w{1,60}`",
    ),
    Idiom(r"(?<=[\w)\]])!(?=\.)", "?", wanted=_CHAINING),
    Idiom(
        rf"(\b(?:const|let) {NAME}): [^=;\n]{{1,120}}(?= = )",
        r"\1",
        wanted=r"\b(?:be|is) inferred\b",
        unwanted=r"type annotation|explicit type",
    ),
    Idiom(
        rf"(\bfunction {NAME}\({INSIDE}\))(?= ?\{{)",
        rf"\1: {QUOTE}",
        wanted="return type",
        quoted=rf"(?:: ?)?({TYPE})",
    ),
)
