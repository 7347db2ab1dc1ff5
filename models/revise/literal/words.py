"""Tokens, names and the words inside names, in any language."""

import re
from functools import lru_cache

TOKEN = re.compile(
    r"\d+(?:\.\d\w*){1,4}|\$?\w+|===?|!==?|<=|>=|&&|\|\||->|=>|::|:=|\+\+|--|\?\.|//|[-+*/|&]=|\S"
)
NAME = re.compile(r"\$?[^\W\d]\w*")
SUBWORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\da-zA-Z_]+")


def vocabulary(words: str) -> frozenset[str]:
    return frozenset(words.split())


VISIBILITIES = vocabulary("public private protected internal fileprivate pub")
MODIFIERS = VISIBILITIES | vocabulary(
    "final static const constexpr readonly volatile synchronized transient abstract virtual "
    "override sealed async inline explicit unsafe mut extern export unsigned noexcept lateinit"
)
CONSTANTS = vocabulary("true false True False TRUE FALSE null NULL nil None nullptr undefined")
CONTROL = vocabulary(
    "if else elif elsif unless for foreach while do switch case try catch except finally rescue "
    "with return throw raise yield await break continue defer go assert in of is not and or "
    "new delete typeof instanceof as then when end"
)
DECLARERS = vocabulary(
    "var let val const def func fun fn function class struct enum interface type"
)
PRIMITIVES = vocabulary(
    "void int long short byte char float double bool boolean string auto size_t uint unsigned"
)
KEYWORDS = (
    MODIFIERS
    | CONSTANTS
    | CONTROL
    | DECLARERS
    | PRIMITIVES
    | vocabulary("this self super import from using package throws extends implements default")
)
COMMON = vocabulary(
    "a an the this that these those it its they them we you i he she our your my is are was were "
    "be been being do does did have has had can could should would will may might must not no "
    "of to in on at by for with from as into about and or but if so than then there here also too "
    "just only maybe perhaps please pls nit use using instead what why how which when where same "
    "better more less some any all other like something well very s t d ll m re ve again now think"
)


def is_name(text: str) -> bool:
    return NAME.fullmatch(text) is not None


@lru_cache(maxsize=20_000)
def subwords(text: str) -> tuple[str, ...]:
    """`parseHTTPReply` gives parse, http, reply."""
    return tuple(word.lower() for word in SUBWORD.findall(text))


def is_distinctive(name: str) -> bool:
    """Whether a name could not be mistaken for an English word."""
    return len(subwords(name)) > 1 or "_" in name or name.startswith("$")


def case_style(word: str) -> str:
    letters = word.lstrip("$_")
    if letters[:1].isdigit():
        return "number"
    if not letters[:1].isalpha():
        return "sign"
    if letters.isupper() and len(letters) > 1:
        return "upper"
    return "capital" if letters[0].isupper() else "lower"


def cased_like(word: str, model: str) -> str:
    style = case_style(model)
    if style == "upper":
        return word.upper()
    word = word.lower() if word.isupper() else word
    return (word[:1].upper() if style == "capital" else word[:1].lower()) + word[1:]


def restyle(name: str, style: str) -> str:
    """The name in `snake`, `upper`, `camel` or `pascal` case."""
    prefix, parts = name[: len(name) - len(name.lstrip("$_"))], subwords(name)
    if style in ("snake", "upper"):
        joined = "_".join(parts)
        return prefix + (joined.upper() if style == "upper" else joined)
    joined = "".join(part.capitalize() for part in parts)
    return prefix + (joined if style == "pascal" else joined[:1].lower() + joined[1:])
