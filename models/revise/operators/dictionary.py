"""Which words are English, and what a misspelt one was meant to be."""

from collections.abc import Container
from functools import cache, lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from models.revise.comment.vocabulary import words

_JARGON = (
    "args argv async attr attrs auth bool calc config configs const ctor dest dict elem enum func "
    "impl init json kwargs len malloc misc param params printf println regex repo resp "
    "stderr stdin "
    "stdout str struct sync timestamp uint util utils uuid vars yaml http https html todo nullable "
    "boolean whitespace filename metadata namespace runtime iterator initializer serializer mutex "
    "validator callback hostname lookup backend frontend plugin tuple substring charset inline "
    "lvalue rvalue localhost username workflow javadoc linux github unicode ipv api cpu url"
)
_CONTRACTIONS = {
    word.replace("'", "").lower(): word
    for word in words(
        "aren't can't couldn't didn't doesn't don't hadn't hasn't haven't isn't mustn't needn't "
        "shouldn't wasn't weren't won't wouldn't that's there's they're you're what's"
    )
}


@cache
def _counts() -> dict[str, int]:
    # Late, as loading takes a fifth of a second and few comments are about spelling.
    from spellchecker import SpellChecker

    counts = dict(SpellChecker().word_frequency.dictionary)
    counts |= dict.fromkeys(set(_JARGON.split()) - counts.keys(), 1000)
    return {word: count for word, count in counts.items() if word not in _CONTRACTIONS}


@cache
def _words_about(length: int) -> list[str]:
    return [word for word in _counts() if abs(len(word) - length) <= 2 and word.isalpha()]


def is_english(word: str) -> bool:
    return word.lower() in _counts()


def _is_slip(wrong: str, right: str) -> bool:
    """Swapped letters, and a double letter too many or too few, are the commonest typos."""
    return sorted(wrong) == sorted(right) or _undoubled(wrong) == _undoubled(right)


def _undoubled(word: str) -> str:
    return "".join(a for a, b in zip(word, f" {word}", strict=False) if a != b)


@lru_cache(maxsize=1000)
def _near(word: str) -> dict[str, float]:
    cutoff = 1 + (len(word) > 5)
    found = process.extract(
        word, _words_about(len(word)), scorer=OSA.distance, score_cutoff=cutoff, limit=40
    )
    return {
        right: _counts()[right] ** 0.5
        / 100**distance
        * (20 if _is_slip(word, right) else 1)
        * (3 if right[0] == word[0] else 1)
        * (2 if len(right) > len(word) else 1)
        for right, distance, _ in found
        if right != word
    }


def correction(word: str, nearby: Container[str]) -> tuple[str, float] | None:
    """The likeliest word that was meant, and its share of the likelihood. `nearby` count more."""
    if word in _CONTRACTIONS:
        return _CONTRACTIONS[word], 1.0
    weights = {right: w * (10 if right in nearby else 1) for right, w in _near(word).items()}
    if not weights:
        return None
    best = max(weights, key=weights.__getitem__)
    return best, weights[best] / sum(weights.values())
