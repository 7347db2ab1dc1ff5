"""Undo the disguises that get a word past a filter: "1d10t", "i d i o t", "idiooot"."""

import re
import unicodedata
from collections.abc import Callable, Iterator

# Digits, signs, and the Cyrillic and Greek letters that look like Latin ones.
_LOOKALIKES = str.maketrans("034578@$!|+аеіорсухѕԁкαειοκνυ", "oeastbasiitaeiopcyxsdkaeiokvu")
_WORD = re.compile(r"[\w$](?:[\w$]|[@!|+](?=[\w$@!])){2,30}")
_SPACED = re.compile(r"(?<![\w'’])\w([ ._*-])(?:\w\1){1,30}\w(?![\w'’])")
_REPEATED = re.compile(r"(.)\1+")
_STRETCHED = re.compile(r"([a-z])\1\1", re.IGNORECASE)
_LATIN = re.compile(r"[a-z]")
_FEWEST_LETTERS = 2


def unmasked(text: str, is_word: Callable[[str], bool]) -> str:
    """Only what then spells a lower-case word is changed, so "sha256" and "x y z" stay."""

    def respelt(match: re.Match[str]) -> str:
        word = match[0]
        if word.isascii() and word.isalpha() and not _STRETCHED.search(word):
            return word
        return next(filter(is_word, _spellings(word)), word)

    def closed_up(match: re.Match[str]) -> str:
        letters = match[0][::2].lower()
        # The first letter may be a word of its own, as in "what a j e r k".
        for start in (0, 1):
            if word := next(filter(is_word, _spellings(letters[start:])), None):
                return match[0][: 2 * start] + word
        return match[0]

    return _WORD.sub(respelt, _SPACED.sub(closed_up, text))


def _spellings(word: str) -> Iterator[str]:
    word = unicodedata.normalize("NFKC", word).lower()
    if len(_LATIN.findall(word)) < _FEWEST_LETTERS:
        return
    for one in "il":
        plain = word.translate(_LOOKALIKES).replace("1", one)
        yield plain
        if _STRETCHED.search(plain):
            yield _REPEATED.sub(r"\1\1", plain)
            yield _REPEATED.sub(r"\1", plain)
