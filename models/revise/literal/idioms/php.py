"""PHP's idioms."""

from models.revise.literal.idioms.common import NARROWER_CATCH, STRICT_EQUALITY
from models.revise.literal.idioms.idiom import QUOTE, Idiom
from models.revise.literal.idioms.patterns import ARGUMENT, INSIDE, NAME, TERM, TYPE, VALUE

_UNTYPED_FUNCTION = rf"\bfunction {NAME}\({INSIDE}\)(?= ?(?:[{{;]|$))"
_STRICT = r"strict(?: mode| compar\w+| check\w*| flag)?|third (?:arg|param)\w*"

IDIOMS = (
    Idiom(rf"(\b(?:in_array|array_search)\({ARGUMENT},{ARGUMENT})\)", r"\1, true)", _STRICT),
    STRICT_EQUALITY,
    NARROWER_CATCH,
    Idiom(r"\b(?:TRUE|FALSE|NULL)\b", lambda m: m[0].lower(), r"lower[- ]?case"),
    Idiom(
        rf"(?<![\w>$:])array\(({INSIDE})\)",
        r"[\1]",
        wanted=r"short (?:array|syntax)|`\[\]`|square brackets",
        hint=r"\[\]",
    ),
    Idiom(rf"\bisset\(({VALUE})\) \? \1 : ", r"\1 ?? ", r"coalesc\w+|`\?\?`|\?\? operator"),
    Idiom(rf"(?<=[=(,] )({VALUE}) \? \1 : ", r"\1 ?: ", r"elvis|short ternary|`\?:`"),
    Idiom(
        rf"(! ?)?\bis_null\(({TERM})\)",
        lambda m: f"{m[2]} {'!==' if m[1] else '==='} null",
        wanted=r"[=!]== ?null|compar\w+ (?:it )?(?:with|to|against) `?null",
        unwanted="is_null",
    ),
    Idiom(
        rf"\bstrpos\(({ARGUMENT},{ARGUMENT})\) ([!=])== false\b",
        lambda m: f"{'!' * (m[2] == '=')}str_contains({m[1]})",
        wanted="str_contains",
    ),
    Idiom(
        rf"\bstrpos\(({ARGUMENT},{ARGUMENT})\) === 0\b", r"str_starts_with(\1)", "str_starts_with"
    ),
    Idiom(rf"\barray_push\(({TERM}), ?({ARGUMENT})\)(?=;)", r"\1[] = \2", r"\[\] ?=", "array_push"),
    *(
        Idiom(
            _UNTYPED_FUNCTION,
            rf"\g<0>: {kind}",
            wanted=rf"(?:^|`): ?{kind}\b|\b{kind}`? return"
            rf"|return type:? (?:of )?`?{kind}\b(?![|<\[])",
        )
        for kind in ("void", "array", "bool", "int", "float", "string", "self")
    ),
    Idiom(
        r"(?<=[\w)\]'\"])(?<!\d)\.(?=[\w$'\"(])",
        " . ",
        wanted=r"spaces? around (?:the )?(?:concat\w*|dots?|`\.`)",
    ),
    Idiom(
        _UNTYPED_FUNCTION,
        rf"\g<0>: {QUOTE}",
        wanted="return type",
        quoted=rf"(?:: ?)?({TYPE})",
    ),
    Idiom(
        rf"(\bfunction {NAME}\()(?=\${NAME}\))",
        rf"\1{QUOTE} ",
        wanted=r"type[- ]?hint\w*",
        quoted=r"(\??[A-Za-z\\][\w\\]{1,60})",
    ),
)
