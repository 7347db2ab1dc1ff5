"""Tell adjectives and verbs by lists, endings and the word before. A tagger needs a download."""

from functools import cache

from models.tone.detectors.lexicon import stem, word_set
from models.tone.detectors.words import Sentence

COPULAS = frozenset(
    {"is", "are", "was", "were", "am", "be", "been", "seems", "looks", "feels", "sounds", "gets"}
)
_ADJECTIVE_ENDINGS = ("ful", "less", "ous", "ive", "able", "ible", "ic", "ish", "ient", "ant")
_NOUNS = frozenset({"table", "variable", "logic", "topic", "constant", "want", "give", "archive"})
_BEFORE_ADJECTIVE = frozenset({"very", "too", "quite", "extremely", "pretty", "rather"})
_BEFORE_VERB = frozenset({"i", "we", "they", "will", "would", "should", "can", "could", "must"})
_BEFORE_NOUN = frozenset({"the", "a", "an", "my", "your", "our", "their", "its"})
_ADVERBS = frozenset({"not", "also", "just", "never", "still", "only", "you"})


def is_adjective(sentence: Sentence, position: int) -> bool:
    word = sentence[position]
    if word in word_set("classes", "adjectives") or word in domain_adjectives():
        return True
    if len(word) > 4 and word.endswith(_ADJECTIVE_ENDINGS):
        return word not in _NOUNS
    return position > 0 and sentence[position - 1] in _BEFORE_ADJECTIVE and word.isalpha()


def is_verb(sentence: Sentence, position: int) -> bool:
    word, before = sentence[position], sentence[position - 1] if position else ""
    if not word.isalpha() or before in _BEFORE_NOUN or is_adjective(sentence, position):
        return False
    if stem(word) in _verb_stems() or (len(word) > 5 and word.endswith(("ed", "ing"))):
        return True
    return before in _BEFORE_VERB and word not in _ADVERBS and not word.endswith("ly")


@cache
def domain_adjectives() -> dict[str, int]:
    return {
        **dict.fromkeys(word_set("domain", "positive"), 1),
        **dict.fromkeys(word_set("domain", "negative"), -1),
    }


@cache
def _verb_stems() -> frozenset[str]:
    return frozenset(stem(verb) for verb in word_set("classes", "verbs"))
