"""The words inside names, and letter case."""

import re
from functools import lru_cache

from rapidfuzz.distance import Indel

SUBWORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\da-zA-Z_]+")
_TYPE = re.compile(
    r"s?size_t|u?int\d*(?:_t)?|float\d*|[iuf](?:8|16|32|64)|usize|long|short|byte|char|double"
    r"|bool(?:ean)?|void|unsigned"
)


@lru_cache(maxsize=20_000)
def subwords(text: str) -> tuple[str, ...]:
    """`parseHTTPReply` gives parse, http, reply."""
    return tuple(word.lower() for word in SUBWORD.findall(text))


def is_compound(name: str) -> bool:
    """Whether a name could not be mistaken for an English word."""
    return len(subwords(name)) > 1 or "_" in name or name.startswith("$")


def is_word(token: str) -> bool:
    return token[-1:].isalnum() or token[-1:] == "_"


def case_of(word: str) -> str:
    letters = word.lstrip("$_")
    if not letters[:1].isalpha():
        return "none"
    if letters.isupper() and len(letters) > 1:
        return "upper"
    return "capital" if letters[0].isupper() else "lower"


def cased_like(word: str, model: str) -> str:
    """A word with capitals of its own, such as `GitHub`, keeps them."""
    case = case_of(model)
    if case == "upper":
        return word.upper()
    if word[1:] != word[1:].lower() or case == "none":
        return word
    return (word[:1].upper() if case == "capital" else word[:1].lower()) + word[1:]


def likeness(old: str, new: str) -> float:
    """From 0 to 1: by letters for a typo, and by their words for two names."""
    letters = Indel.normalized_similarity(*(re.sub(r"[\W_]", "", w).lower() for w in (old, new)))
    one, other = set(subwords(old)), set(subwords(new))
    return max(letters, 2 * len(one & other) / max(1, len(one) + len(other)))


def is_type(word: str) -> bool:
    """Whether it is one of the number and truth types that many languages share."""
    return _TYPE.fullmatch(word) is not None
