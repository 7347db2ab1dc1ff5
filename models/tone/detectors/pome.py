"""A detector in the style of POME (Lin et al.): strict patterns that judge an aspect of software.

Each token becomes a letter for its role, and a pattern is a regular expression over the letters.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from models.tone.detectors.lexicon import lists, word_set
from models.tone.detectors.rules import RuleBased
from models.tone.detectors.word_classes import COPULAS
from models.tone.detectors.words import NEGATIONS, Reading, Sentence

_PATTERNS = re.compile(
    "|".join(
        [
            r"[NS]_?B[!r]{0,3}d?r?A",  # the parser is not very fast
            r"N_?B[!r]{0,3}d?r?G",  # the documentation is poor
            r"!?Hd?r?[AG]_?N",  # has an excellent API
            r"Sr?[AG]N",  # this buggy library
            r"Vr?A",  # runs faster
            r"!?VM",  # works well
            r"[NS][_r]?F",  # it crashes
            r"Ir?!?Ed?_?[NS]",  # I recommend this library
        ]
    )
)


@dataclass(frozen=True)
class Opinion:
    aspect: str
    sign: int


@dataclass(frozen=True)
class _Role:
    letter: str
    sign: int = 0
    aspect: str = ""


_OTHER = _Role("_")


class Pome(RuleBased):
    kind = "pome"

    def score(self, reading: Reading) -> int:
        return sum(opinion.sign for sentence in reading.sentences for opinion in opinions(sentence))


def opinions(sentence: Sentence) -> Iterator[Opinion]:
    # A question or a condition states no opinion.
    if "?" in sentence[-1] or sentence[0] == "if":
        return
    known = _roles()
    roles = [known.get(token, _OTHER) for token in sentence]
    for match in _PATTERNS.finditer("".join([role.letter for role in roles])):
        matched = roles[match.start() : match.end()]
        judge = next(role for role in matched if role.sign)
        aspect = next((role.aspect for role in (judge, *matched) if role.aspect), "functionality")
        yield Opinion(aspect, -judge.sign if "!" in match.group() else judge.sign)


@cache
def _roles() -> dict[str, _Role]:
    groups = [
        (_Role("S"), "it this that they which these"),
        (_Role("I"), "i we"),
        (_Role("B"), " ".join(COPULAS)),
        (_Role("!"), " ".join(NEGATIONS)),
        (_Role("r"), " ".join(word_set("boosters") | {"quite", "pretty", "much", "rather", "do"})),
        (_Role("d"), "a an the"),
        (_Role("H"), "has have offers provides gives with"),
        (_Role("V"), "work works worked run runs performs scales"),
        (_Role("M", 1), "well fine nicely perfectly flawlessly smoothly"),
        (_Role("M", -1), "poorly badly slowly"),
        (_Role("F", -1, "reliability"), "crashes freezes hangs leaks"),
        (_Role("F", -1), "sucks"),
        (_Role("E", 1), "recommend love like prefer"),
        (_Role("E", -1), "hate dislike"),
        (_Role("G", 1), "good great excellent awesome nice amazing fantastic perfect best"),
        (_Role("G", -1), "bad poor terrible horrible awful worst lacking"),
    ]
    for aspect, words in lists()["aspects"].items():
        groups += [
            (_Role("N", 0, aspect), words["nouns"]),
            (_Role("A", 1, aspect), words["positive"]),
            (_Role("A", -1, aspect), words["negative"]),
        ]
    return {word: role for role, words in groups for word in words.split()}
