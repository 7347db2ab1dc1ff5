"""The detectors' word lists: ours in `lexicon.toml`, over VADER's."""

import tomllib
from collections.abc import Mapping
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

import Stemmer

# VADER rates words from -4 to 4. Its milder words seldom carry feeling in technical prose.
_CLEAR_FEELING = 1.8


@cache
def lists() -> Mapping[str, Any]:
    return tomllib.loads((files("models.tone.detectors") / "lexicon.toml").read_text("utf-8"))


@cache
def word_set(*keys: str) -> frozenset[str]:
    entry: Any = lists()
    for key in keys:
        entry = entry[key]
    return frozenset(entry.split())


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    # A stemmer must not be shared between threads, and a new one costs a microsecond.
    return str(Stemmer.Stemmer("english", 0).stemWord(word))


@cache
def everyday_valence() -> Mapping[str, float]:
    """VADER's rating of each word. Its short entries are chat slang that collides with code."""
    lines = (files("vaderSentiment") / "vader_lexicon.txt").read_text("utf-8").splitlines()
    entries = (line.split("\t", 2) for line in lines)
    return {word: float(rating) for word, rating, _ in entries if len(word) > 2 and word.isalpha()}


@cache
def strengths() -> Mapping[str, int]:
    """Each word's or phrase's strength in software prose: -5 to -2, 2 to 5, or 0 for neutral."""
    technical = {stem(word) for word in word_set("technical")}
    scored = {
        word: round(rating + 0.4 if rating > 0 else rating - 0.4)
        for word, rating in everyday_valence().items()
        if abs(rating) >= _CLEAR_FEELING and stem(word) not in technical
    }
    for polarity, sign in (("positive", 1), ("negative", -1)):
        for strength in lists()[polarity]:
            for entry in word_set(polarity, strength):
                is_phrase = entry.replace("_", "").isalpha() and entry != "t_t"
                key = entry.replace("_", " ") if is_phrase else entry
                scored[key] = 0 if strength == "1" else sign * int(strength)
    return scored


def is_emoticon(token: str) -> bool:
    return not token[0].isalpha() and token in strengths()
