"""Python's idioms."""

import re

from models.revise.literal.idioms import interpolation
from models.revise.literal.idioms.idiom import QUOTE, Idiom, keyword
from models.revise.literal.idioms.interpolation import (
    CONCATENATION,
    Pieces,
    Template,
    from_braces,
    from_concatenation,
    from_percents,
)
from models.revise.literal.idioms.patterns import (
    ARGUMENT,
    EXCEPTION,
    INSIDE,
    NAME,
    OPERAND,
    STRING,
    TERM,
    TYPE,
    VALUE,
)

_F_STRING = rf"\bf[- ]?strings?|{interpolation.NAMES}"
_UNPREFIXED = rf"(?<![\w\"'])({STRING})"
_TESTED = r"(?:(?<=if )|(?<=while )|(?<=and )|(?<= or )|(?<=assert ))"
_TEST_ENDS = r"(?= ?(?:[:),]|$|(?:and|or|else)\b))"
_EMPTINESS = r"\b(?:falsy|falsey|truthy|truthiness)\b|`if (?:not )?[\w.]{1,60}:?`"
_ASSERTIONS = {
    "Equal": "==",
    "NotEqual": "!=",
    "In": "in",
    "NotIn": "not in",
    "Is": "is",
    "Greater": ">",
    "Less": "<",
    "GreaterEqual": ">=",
    "LessEqual": "<=",
}
_EMPTY_LITERALS = {"dict": "{}", "list": "[]", "tuple": "()"}


def _f_string(pieces: Pieces | None, quote: str) -> str | None:
    other = "'" if quote == '"' else '"'
    template = Template("f", "")
    return template.of(pieces, quote) or template.of(pieces, other)


def _joined(found: re.Match[str]) -> str | None:
    quote = next((mark for mark in found[0] if mark in "\"'"), '"')
    code = re.sub(rf"(?<![\w.])str\(({VALUE})\)", r"\1", found[0])
    prefixed = re.search(r"(?:^|\+ ?)[a-zA-Z]{1,2}[\"']", code)
    follows = found.string[found.end() : found.end() + 1] in ("'", '"')
    return None if prefixed or follows else _f_string(from_concatenation(code), quote)


def _with_keyword(found: re.Match[str]) -> str | None:
    head = found[0][:-1]
    if "\n" in head or "**" in head:
        return None
    return f"{head}{'' if head.endswith('(') else ', '}{QUOTE})"


def _without_shared_default(found: re.Match[str]) -> str | None:
    """A docstring has to stay first in the body, and lies beyond the commented line."""
    body = re.compile(r"\n([ \t]+)(?![ \t\"'#]|r[\"'])").match(found.string, found.end())
    if body is None:
        return None
    name, empty, rest, indent = found[1], found[2], found[3], body[1]
    deeper = indent + ("\t" if "\t" in indent else "    ")
    return f"{name}=None{rest}\n{indent}if {name} is None:\n{deeper}{name} = {empty}"


def _static(found: re.Match[str]) -> str | None:
    indent, name = found.groups()
    method = re.compile(rf".*(?:\n(?:{indent}[ \t].*)?)*").match(found.string, found.end())
    if method and re.search(r"\b(?:self|super)\b", method[0]):
        return None
    return f"{indent}@staticmethod\n{indent}def {name}("


IDIOMS = (
    Idiom(
        rf"{_UNPREFIXED}\.format\(({INSIDE})\)",
        lambda m: _f_string(from_braces(m[1], m[2]), m[1][0]),
        wanted=_F_STRING,
    ),
    Idiom(
        rf"{_UNPREFIXED} ?% ?(?:\(({INSIDE})\)|({VALUE}))(?![\w.(\[])",
        lambda m: _f_string(from_percents(m[1], m[2] or m[3] or ""), m[1][0]),
        wanted=_F_STRING,
    ),
    Idiom(CONCATENATION, _joined, wanted=_F_STRING),
    Idiom(
        rf"{_UNPREFIXED}(?![\"'.]| ?%)",
        lambda m: f"f{m[1]}" if re.search(r"(?<!\{)\{[a-zA-Z_][^{}]{0,80}\}", m[1]) else None,
        wanted=rf"{_F_STRING}|(?:missing|forgot|needs) (?:the |an? )?`?f\b",
    ),
    Idiom(
        rf"\bf({STRING})(?![\"'])",
        lambda m: None if re.search("[{}]", m[1]) else m[1],
        unwanted=rf"{_F_STRING}|`f`|\bf prefix",
    ),
    Idiom(rf"\bsuper\({NAME}, (?:self|cls)\)", "super()", wanted=r"super\(\)|zero-argument"),
    Idiom(rf"(class {NAME})\(object\)", r"\1", unwanted=r"(?:inherit\w* from |subclass )?`?object"),
    Idiom(
        rf"(?:(?<=\()|(?<=, ))({NAME})=(\[\]|\{{\}})([^\n\[\]{{}}]{{0,200}}\):)$",
        _without_shared_default,
        wanted=r"mutable default|dangerous default",
        unwanted=r"mutable (?:default|arg)",
    ),
    Idiom(r"== ?None\b", "is None", wanted=rf"\bis (?:not )?none|{keyword('is')}"),
    Idiom(r"!= ?None\b", "is not None", wanted=r"\bis (?:not )?none|`is not`"),
    Idiom(rf"\bnot ({OPERAND}) in\b", r"\1 not in", wanted=r"\bnot in\b"),
    Idiom(rf"\bnot ({OPERAND}) is\b", r"\1 is not", wanted=r"`is not`|is not none"),
    Idiom(
        rf"\btype\(({ARGUMENT})\) (?:==|is) (?!not )({VALUE})", r"isinstance(\1, \2)", "isinstance"
    ),
    Idiom(
        rf"\btype\(({ARGUMENT})\) (?:!=|is not) ({VALUE})", r"not isinstance(\1, \2)", "isinstance"
    ),
    Idiom(
        rf"{_TESTED}len\(({VALUE})\) ?(?:== ?0|< ?1){_TEST_ENDS}", r"not \1", _EMPTINESS, r"\blen\b"
    ),
    Idiom(
        rf"{_TESTED}len\(({VALUE})\)(?: ?(?:> ?0|!= ?0|>= ?1))?{_TEST_ENDS}",
        r"\1",
        _EMPTINESS,
        r"\blen\b",
    ),
    Idiom(rf"(\.get\({ARGUMENT}), None\)", r"\1)", r"none`? is the default|defaults to `?none"),
    Idiom(
        rf"(?<=[\w)\]])\[({STRING})\](?! ?[-+*|]?=(?!=))",
        r".get(\1)",
        wanted=r"\.get\b|`get(?:\(\))?`",
    ),
    Idiom(
        r"(?<![\w.])(dict|list|tuple)\(\)",
        lambda m: _EMPTY_LITERALS[m[1]],
        wanted=r"(?<!string )\bliterals?\b",
    ),
    Idiom(
        rf"(\b(?:any|all|sum|min|max|set|tuple|sorted|join))\(\[(?=[^\n]{{1,200}} "
        rf"for )({INSIDE})\]\)",
        r"\1(\2)",
        wanted=r"generator",
        unwanted=r"list comprehension|(?:square )?brackets",
    ),
    Idiom(rf"\bOptional\[({TERM})\]", r"\1 | None", wanted=r"\| ?none|pep ?604"),
    Idiom(
        rf"(\bdef {NAME}\({INSIDE}\)):",
        r"\1 -> None:",
        wanted=r"-> ?none|none`? (?:as (?:the )?)?return",
    ),
    Idiom(r" {1,8}# type: ignore(?:\[[\w, -]{1,80}\])?$", "", unwanted=r"type:? ?ignore"),
    Idiom(r" {1,8}# noqa(?::[\w, ]{1,80})?$", "", unwanted="noqa"),
    Idiom(r"(?<= in range\()0, ?(?=[^,\n]{1,80}\))", "", r"starts (?:at|from) `?(?:0|zero)"),
    Idiom(
        rf"\bassert(?:Equals?|Is)\(({ARGUMENT}), (None|True|False)\)",
        lambda m: f"assert{'IsNone' if m[2] == 'None' else m[2]}({m[1]})",
        wanted=r"assert(?:isnone|true|false)\b",
    ),
    Idiom(rf"\bassertTrue\(({VALUE}) is None\)", r"assertIsNone(\1)", "assertisnone"),
    Idiom(rf"\bassertTrue\(({VALUE}) is not None\)", r"assertIsNotNone(\1)", "assertisnotnone"),
    Idiom(
        rf"\bassertTrue\(isinstance\(({INSIDE})\)\)", r"assertIsInstance(\1)", "assertisinstance"
    ),
    Idiom(rf"\bassertTrue\(not ({VALUE})\)", r"assertFalse(\1)", "assertfalse"),
    *(
        Idiom(
            rf"\bassertTrue\(({TERM}) {operator} ({TERM})\)",
            rf"assert{name}(\1, \2)",
            wanted=rf"assert{name.lower()}s?\b",
        )
        for name, operator in _ASSERTIONS.items()
    ),
    Idiom(
        rf"(\bdef {NAME}\({INSIDE}\)):",
        rf"\1 -> {QUOTE}:",
        wanted=r"return (?:type|annotation)|`->",
        quoted=rf"(?:-> ?)?({TYPE}(?<!:)):?",
    ),
    Idiom(
        rf"(?<!def ){VALUE}(?<=\))",
        _with_keyword,
        wanted=r"\b(?:add|pass|set|specify|missing|needs)(?:ing)? (?:an? |the )?`\w{1,40}=",
        quoted=r"(\w{1,40}=[^=\n]{1,60})",
    ),
    Idiom(
        rf"^([ \t]++)def ({NAME})\(self(?:, ?)?",
        _static,
        wanted=r"static ?method|be static\b",
    ),
    Idiom(
        rf"^([ \t]++)(?=def {NAME}\(self\))",
        r"\1@property\n\1",
        wanted=r"(?:be|make \S{1,60}|as) an? `?@?property\b|`@property`",
    ),
    Idiom(
        rf"\braise {VALUE}$",
        rf"\g<0> from {QUOTE}",
        wanted=r"`(?:raise .{1,40} )?from \w",
        quoted=r"(?:raise .{1,40} )?from (\w{1,40})",
    ),
    Idiom(
        r"\bexcept(?: (?:Base)?Exception)?(?=:| as )",
        f"except {QUOTE}",
        wanted=r"\bcatch(?:ing)? (?:only |just |an? )?`",
        quoted=EXCEPTION,
    ),
    Idiom(r"\bexcept:", "except Exception:", r"except exception", r"bare `?except"),
    Idiom(
        rf"(\.(?:debug|info|warning|error|exception|critical)\({STRING}) ?% ?"
        rf"(?:\(({INSIDE})\)|({VALUE}))(?=\))",
        lambda m: None if "%(" in m[1] else f"{m[1]}, {(m[2] or m[3] or '').rstrip(', ')}",
        wanted=r"\blazy\b|let (?:the )?`?logg\w+`? (?:do|handle|format|interpolate)",
    ),
    Idiom(
        rf"(?<![\w.])print(?=\({ARGUMENT}\))",
        QUOTE,
        wanted=r"`_?log\w{0,4}\.",
        quoted=r"(?i)(_?log\w{0,4}\.(?:debug|info|warning|error|exception))(?:\(\))?",
    ),
)
