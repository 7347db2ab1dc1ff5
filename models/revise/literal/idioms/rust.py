"""Rust's idioms."""

import re

from models.revise.literal.idioms.common import NEEDLESS_RETURN
from models.revise.literal.idioms.idiom import QUOTE, Idiom, keyword
from models.revise.literal.idioms.interpolation import Hole, Template, from_braces
from models.revise.literal.idioms.patterns import ARGUMENT, DOUBLE_QUOTED, INSIDE, TERM, VALUE


def _inlined(found: re.Match[str]) -> str | None:
    """Only a plain name may stand in a format string."""
    pieces = from_braces(found[1], found[2])
    plain = all(each.code.isidentifier() for each in pieces or () if isinstance(each, Hole))
    return Template("", "").of(pieces) if plain else None


IDIOMS = (
    Idiom(
        r"\.unwrap\(\)",
        "?",
        wanted=r"`\?`|(?<= )\?(?= )|question[- ]mark|propagate (?:the |this )?error",
    ),
    Idiom(r"\.clone\(\)", "", unwanted=r"\bclon(?:e|ing)\b"),
    Idiom(r"&String\b", "&str", r"&str\b|string slice"),
    Idiom(r"&PathBuf\b", "&Path", r"&path\b"),
    Idiom(r"&(mut )?Vec<([\w:]{1,80})>", r"&\1[\2]", r"\bslice\b|&\["),
    Idiom(r"\.len\(\) ?== ?0\b", ".is_empty()", "is_empty"),
    Idiom(rf"({VALUE})\.len\(\) ?(?:>|!=) ?0\b", r"!\1.is_empty()", "is_empty"),
    Idiom(r" == None\b", ".is_none()", "is_none"),
    Idiom(r" != None\b", ".is_some()", "is_some"),
    Idiom(
        rf"({DOUBLE_QUOTED}),({INSIDE})(?=\))",
        _inlined,
        wanted=r"inlin\w+ (?:the |this )?(?:format|arg|var)|captured? identifier",
    ),
    Idiom(r"(?<=let )mut ", "", unwanted=r"\bmut(?:able)?\b"),
    Idiom(
        r"\.unwrap_or\((?:Default::default\(\)|(?:Vec|String)::new\(\)|vec!\[\]|0|false)\)",
        ".unwrap_or_default()",
        wanted="unwrap_or_default",
    ),
    Idiom(rf"\.(unwrap_or|ok_or)\(({ARGUMENT})\)", r".\1_else(|| \2)", "(?:unwrap|ok)_or_else"),
    Idiom(rf"\.map\(({INSIDE})\)\.flatten\(\)", r".flat_map(\1)", "flat_map"),
    Idiom(rf"\.filter\(({INSIDE})\)\.next\(\)", r".find(\1)", rf"\.find\b|{keyword('find')}"),
    Idiom(rf"\bassert!\(({TERM}) == ({TERM})\)", r"assert_eq!(\1, \2)", "assert_eq"),
    Idiom(rf"\bassert!\(({TERM}) != ({TERM})\)", r"assert_ne!(\1, \2)", "assert_ne"),
    Idiom(r"(?<![\w.:])(\w{1,60}): \1(?= ?(?:[,}]|$))", r"\1", r"short-?hand"),
    Idiom(r"\breturn ([^;\n]{1,200});", r"\1", "implicit return", NEEDLESS_RETURN),
    Idiom(
        r"(#\[derive\([\w:, ]{1,200})\)\]",
        rf"\1, {QUOTE})]",
        wanted=r"\b(?:derive|deriving|add|missing) `",
        quoted=r"([A-Z]\w{1,40})",
    ),
    Idiom(r"\.unwrap\(\)", f".{QUOTE}", r"`\.?expect\(", quoted=r'\.?(expect\(".{1,120}"\))'),
    *(
        Idiom(
            rf"(?<=derive\(){name}, |, {name}(?=[\w, ]{{0,200}}\)\])\b",
            "",
            unwanted=rf"\b{name.lower()}\b",
        )
        for name in ("Clone", "Copy", "Debug", "Default", "Hash")
    ),
)
