"""A detector in the style of SentiStrength-SE (Islam and Zibran): a scored software lexicon."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache

from models.tone.detectors.lexicon import is_emoticon, strengths, word_set
from models.tone.detectors.rules import RuleBased
from models.tone.detectors.words import BATCH, Reading, Sentence, is_negated

_LONGEST_PHRASE = 3
_STRONGEST = 5
_CONDITIONS = frozenset({"if", "unless", "whether"})


class SentiStrength(RuleBased):
    kind = "sentistrength"

    def score(self, reading: Reading) -> int:
        return balance(score for sentence in reading.sentences for score in feelings(sentence))


def balance(scores: Iterable[int]) -> int:
    """The strongest positive score plus the strongest negative one."""
    found = [0, *scores]
    return max(found) + min(found)


@lru_cache(maxsize=4 * BATCH)
def feelings(sentence: Sentence) -> Sequence[int]:
    """The score of each word or phrase of feeling, in order."""
    lexicon, openers = strengths(), _openers()
    scores = []
    resume = 0
    for start, token in enumerate(sentence):
        if start < resume or token not in openers:
            continue
        for length in range(_LONGEST_PHRASE, 0, -1):
            strength = lexicon.get(" ".join(sentence[start : start + length]))
            if strength is not None:
                resume = start + length
                if strength and (score := _in_context(strength, sentence, start)):
                    scores.append(score)
                break
    return tuple(scores)


def _in_context(strength: int, sentence: Sentence, position: int) -> int:
    if is_emoticon(sentence[position]):
        return strength
    if is_negated(sentence, position, reach=2):
        # "Not good" is a complaint, but "not bad" is hardly praise.
        return -2 if strength > 0 else 0
    before = sentence[max(0, position - 3) : position]
    if abs(strength) == 2 and _CONDITIONS.intersection(before) and "," not in before:
        return 0
    size = abs(strength) + (sentence[-1] in ("!", "!!"))
    if before:
        size += (before[-1] in word_set("boosters")) - (before[-1] in word_set("diminishers"))
    return min(size, _STRONGEST) * (1 if strength > 0 else -1)


@cache
def _openers() -> frozenset[str]:
    return frozenset(entry.partition(" ")[0] for entry in strengths())
