"""Idioms that several languages share."""

from models.revise.literal.idioms.idiom import QUOTE, Idiom
from models.revise.literal.idioms.patterns import EXCEPTION, NAME, PATH, TERM, VALUE

_SWAP = r"order|swap|flip|revers|convention|style|around"
_ALONE = r"(?:(?<=\()|(?<=if )|(?<=while )|(?<=&& )|(?<=\|\| )|(?<=return ))"

IDIOMS = (
    Idiom(rf"\b(null|nil|NULL|0) ?([!=]==?) ?({VALUE})", r"\3 \2 \1", unwanted="yoda", hint=_SWAP),
    Idiom(rf"({VALUE}) ?([!=]==?) ?(null|nil|NULL|false|true|\d+)\b", r"\3 \2 \1", wanted="yoda"),
    Idiom(rf"({VALUE}) ?===? ?false\b", r"!\1", hint="false|!|negat|simplif"),
    Idiom(
        rf"{_ALONE}({PATH}) ?== ?(?:NULL|nullptr|0|false)\b(?= ?[)&|;])",
        r"!\1",
        wanted=r"(?<![\w`])`?![\w.>-]{1,60}`?(?=[.?!]{0,3}$|,| \w)",
    ),
    Idiom(rf"\b({NAME}) ?(?:\+= ?1|= \1 ?\+ ?1)\b", r"\1++", hint=r"\+\+|increment"),
    Idiom(rf"\b({NAME})\+\+(?= ?[;)])", r"++\1", wanted=r"pre-?increment", hint=r"\+\+|prefix"),
    Idiom(rf"({PATH}) = \1 \+ ", r"\1 += ", wanted=r"\+="),
    Idiom(rf"({PATH}) = \1 - (?={NAME}(?:;|$))", r"\1 -= ", wanted="-="),
    Idiom(r'" ?\+ ?"', "", hint="concat|one string|single string|join|merge"),
    Idiom(r"&&", "||", wanted=r"(?:be|meant?|use|surely) (?:an )?(?:`or`|or(?=[.?!]*$))"),
    Idiom(r"\|\|", "&&", wanted=r"(?:be|meant?|use|surely) (?:an )?(?:`and`|and(?=[.?!]*$))"),
    Idiom(
        rf"((?:{VALUE}) (?:[<>]=?|[!=]==?) {TERM}) \? true : false\b",
        r"\1",
        unwanted=r"ternary|`\? true : false`",
        hint="simplif|redundant|just",
    ),
)

NARROWER_CATCH = Idiom(
    r"(?<=catch \()(?:Exception|Throwable)\b",
    QUOTE,
    wanted=r"\bcatch(?:ing)? (?:only |just |an? )?`",
    quoted=EXCEPTION,
)
NEEDLESS_RETURN = r"explicit `?return|`return`|\breturn(?=[.?!]*$| here| keyword| is\b)"
STRICT_EQUALITY = Idiom(
    r"(?<![=!<>])([=!])=(?!=)",
    r"\1==",
    wanted=r"[=!]==|(?:strict|triple) (?:equal|inequal|compar)\w*",
    unwanted=r"loose (?:equal|compar)\w*",
    hint="strict|triple",
)
