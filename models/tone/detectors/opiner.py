"""A detector in the style of Opiner (Uddin and Khomh): it adds up adjectives, minding negation."""

from functools import cache

from models.tone.detectors.lexicon import everyday_valence, strengths
from models.tone.detectors.rules import RuleBased
from models.tone.detectors.word_classes import domain_adjectives, is_adjective
from models.tone.detectors.words import Reading, is_negated


class Opiner(RuleBased):
    kind = "opiner"

    def score(self, reading: Reading) -> int:
        signs = orientations()
        return sum(
            -signs[word] if is_negated(sentence, position) else signs[word]
            for sentence in reading.sentences
            for position, word in enumerate(sentence)
            if word in signs and is_adjective(sentence, position)
        )


@cache
def orientations() -> dict[str, int]:
    """1 for each word that approves, and -1 for each that disapproves."""
    ratings = {word: rating for word, rating in everyday_valence().items() if abs(rating) >= 1}
    ratings |= {word: strength for word, strength in strengths().items() if strength}
    return {word: 1 if rating > 0 else -1 for word, rating in ratings.items()} | domain_adjectives()
