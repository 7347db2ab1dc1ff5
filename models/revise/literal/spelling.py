"""Typos: a word that the comment spells rightly, or one that the dictionary can mend."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from models.revise.literal.code import Code, Zone
from models.revise.literal.edit import Edit, Splice, edit
from models.revise.literal.remark import Remark
from models.revise.literal.rename import NameTakenError
from models.revise.literal.substitution import respelled
from models.revise.literal.words import KEYWORDS, SUBWORD, cased_like, subwords, vocabulary

SPELLING = r"\b(?:typos?|spell\w*|misspel\w+|spelt|sp|mistyped)\b"
_JARGON = vocabulary(
    "args argv async attr attrs auth bool calc config configs const ctor dest dict elem enum func "
    "impl init json kwargs len malloc misc param params printf println regex repo resp stderr "
    "stdin "
    "stdout str struct sync timestamp uint util utils uuid vars yaml http https html todo nullable "
    "boolean whitespace filename metadata namespace runtime iterator initializer serializer mutex "
    "validator callback hostname lookup backend frontend plugin tuple substring charset inline"
)
_SOUND_ALIKE = [
    vocabulary(group)
    for group in (
        "your youre", "their there theyre", "whose whos", "then than", "affect effect",
        "lose loose", "whether weather", "principal principle", "were where", "from form",
    )
]  # fmt: skip
_PROSE_WORD = r"(?<![\w.`])(?P<word>[A-Za-z]{1,30}(?:'[a-z]{1,2})?)(?![\w`(])"
_MAX_WORDS = 60


@cache
def _dictionary() -> dict[str, int]:
    # Late, as loading takes a fifth of a second and few comments are about spelling.
    from spellchecker import SpellChecker

    counts = dict(SpellChecker().word_frequency.dictionary)
    return counts | dict.fromkeys(_JARGON - counts.keys(), 1000)


@cache
def _words_of_length(length: int) -> list[str]:
    return [word for word in _dictionary() if abs(len(word) - length) <= 2 and word.isalpha()]


def is_word(word: str) -> bool:
    return word in _dictionary() or word in KEYWORDS


def _is_slip(wrong: str, right: str) -> bool:
    """Swapped letters, and a double letter too many or too few, are the commonest typos."""
    return sorted(wrong) == sorted(right) or _undoubled(wrong) == _undoubled(right)


def _undoubled(word: str) -> str:
    return "".join(a for a, b in zip(word, f" {word}", strict=False) if a != b)


@lru_cache(maxsize=1000)
def _near(word: str) -> tuple[tuple[str, float], ...]:
    found = process.extract(
        word,
        _words_of_length(len(word)),
        scorer=OSA.distance,
        score_cutoff=1 + (len(word) > 5),
        limit=40,
    )
    weighed = []
    for right, distance, _ in found:
        weight = _dictionary()[right] ** 0.5 / 100**distance * (20 if _is_slip(word, right) else 1)
        weight *= (3 if right[0] == word[0] else 1) * (2 if len(right) > len(word) else 1)
        weighed.append((right, weight))
    return tuple(weighed)


def correction(code: Code, word: str) -> str | None:
    """The likeliest word that was meant. The file's own words count for more."""
    nearby = {part for token in code.positions for part in subwords(token)}
    ranked = [
        (weight * (10 if right in nearby else 1), right)
        for right, weight in _near(word)
        if right != word
    ]
    return max(ranked)[1] if ranked else None


def words_on(code: Code, lines: range) -> dict[str, list[Splice]]:
    """Each word, whole or inside a name, in lower case, with where it stands and as what."""
    places: dict[str, list[Splice]] = {}
    for found in SUBWORD.finditer(code.text, code.offsets[lines.start], code.offsets[lines.stop]):
        if found[0].isalpha() and 2 < len(found[0]) < 30:
            places.setdefault(found[0].lower(), []).append(Splice(*found.span(), found[0]))
    return places


def respell(code: Code, places: list[Splice], right: str) -> Iterator[Edit]:
    yield from respelled(code, [Splice(p.start, p.end, cased_like(right, p.text)) for p in places])


def misspelt(code: Code, words: dict[str, list[Splice]]) -> dict[str, str]:
    unknown = [word for word in words if word.isascii() and not is_word(word)][:_MAX_WORDS]
    # In code, short unknown words are nearly always abbreviations.
    likely = [w for w in unknown if len(w) > 4 or code.region_at(words[w][0].start)[2] != Zone.CODE]
    return {word: right for word in likely[:12] if (right := correction(code, word))}


def repeated_words(code: Code) -> list[Splice]:
    tokens = code.tokens_on(code.commented)
    return [
        Splice(code.ends[index - 1], code.ends[index])
        for index in tokens[1:]
        if code.zones[index]
        and code.tokens[index].isalpha()
        and code.tokens[index] == code.tokens[index - 1]
        and code.text[code.ends[index - 1] : code.starts[index]] == " "
    ]


def mistaken_for(code: Code, right: str) -> list[Splice]:
    """Words in the lines' prose that sound like this one, or differ by an apostrophe or an s."""
    words = code.in_prose(_PROSE_WORD)
    if any(word[0].lower() == right.lower() for word in words):
        return []
    return [
        Splice(*word.span(), cased_like(right, word[0]))
        for word in words
        if _are_confused(word[0], right)
    ]


def _are_confused(*words: str) -> bool:
    short, long = sorted((word.lower().replace("'", "") for word in words), key=len)
    inflected = len(short) > 2 and long in (f"{short}s", f"{short}es")
    return short == long or inflected or any({short, long} <= group for group in _SOUND_ALIKE)


def spelling_edits(code: Code, remark: Remark) -> Iterator[Edit]:
    cue = remark.says(SPELLING)
    words = words_on(code, code.commented)
    said = {part for token in remark.tokens for part in subwords(token) if len(part) > 2}
    found: dict[tuple[str, str], dict[str, float]] = {}
    for right in sorted(said - words.keys()) if cue or len(said) <= 6 else ():
        for wrong, distance, _ in process.extract(
            right, list(words), scorer=OSA.distance, score_cutoff=1 + (len(right) > 5), limit=2
        ):
            found[wrong, right] = {
                "similarity": 1 - distance / len(right),
                "old_said": wrong in said,
                "wanted": 1,
            }
    mistakes = misspelt(code, words) if cue else {}
    for wrong, right in mistakes.items():
        facts = {"similarity": OSA.normalized_similarity(wrong, right), "old_said": wrong in said}
        found.setdefault((wrong, right), facts).update(kin=1, alike=_is_slip(wrong, right))
    for (wrong, right), facts in list(found.items())[:8]:
        with suppress(NameTakenError):
            for each in respell(code, words[wrong], right):
                yield edit(
                    "spelling", each.splices, **(each.evidence | facts), cue=cue, rank=len(found)
                )
    for splice in repeated_words(code):
        yield edit(
            "spelling", splice, cue=cue or remark.says(r"doubl|duplic|twice|repeat|extra"), shape=1
        )
