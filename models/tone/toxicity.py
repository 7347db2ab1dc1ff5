"""The toxicity score: the encoder's outputs and a count of spellings, weighed and calibrated."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import ClassVar, Self

import numpy as np

from models.tone.learners.vocabulary import Vocabulary
from models.tone.sentiment_model import Matrix
from models.tone.small.heads import sentiment_shares
from models.tone.storage import read_model, reading, write_model
from models.tone.verdict import SENTIMENTS

_WORD = re.compile(r"[\w*']{1,30}")
_FRAGMENT = 4
COARSE, HOSTILE = 0, 1
"""The judges' columns."""


def whole_words(text: str) -> list[str]:
    return [f" {word} " for word in _WORD.findall(text.lower())]


def fragments(text: str) -> list[str]:
    """Words and their parts. Only the first release's vocabulary holds parts."""
    words = whole_words(text)
    parts = (word[i : i + _FRAGMENT] for word in words for i in range(len(word) - _FRAGMENT + 1))
    return [*words, *parts]


@dataclass(frozen=True)
class Spellings:
    """A linear model over `fragments`."""

    vocabulary: Vocabulary
    weights: Matrix

    def knows(self, word: str) -> bool:
        return f" {word} " in self.vocabulary.columns

    @cached_property
    def _has_parts(self) -> bool:
        return any(term[:1] + term[-1:] != "  " for term in self.vocabulary.columns)

    def scores(self, texts: Sequence[str]) -> Matrix:
        terms = fragments if self._has_parts else whole_words
        return self.vocabulary.tf_idf(map(terms, texts)).times(self.weights)


def evidence(logits: Matrix, spelling_scores: Matrix) -> Matrix:
    return np.hstack([logits, spelling_scores])


@dataclass(frozen=True)
class Toxicity:
    """Two logistic judges, one for coarse language and one for hostility. The higher counts."""

    kind: ClassVar[str] = "toxicity"

    spellings: Spellings
    weights: Matrix
    """A row per column of `evidence`, and a column per judge."""
    biases: Matrix
    threshold: float
    wary: bool = True
    """Whether a disguise or a word of self-blame fails to hide an attack.

    The first release's encoder was not trained for that, so its folders say no.
    """
    warmth_excuses: bool = True
    """Whether swearing in a positive comment is let pass. Folders of earlier releases say no."""

    def judgements(self, texts: Sequence[str], logits: Matrix) -> Matrix:
        """A row per text, and a probability per judge."""
        judged = evidence(logits, self.spellings.scores(texts)) @ self.weights + self.biases
        chances = np.asarray((1 + np.tanh(judged / 2)) / 2, dtype=np.float32)
        if self.warmth_excuses:
            # ToxiCR counts "hell yes, thanks!" as toxic. The judge of hostility is not swayed.
            warmth = sentiment_shares(logits)[:, SENTIMENTS.index("positive")]
            chances[:, COARSE] = np.minimum(chances[:, COARSE], 1 - warmth)
        return chances

    def save(self, folder: Path) -> None:
        arrays = self.spellings.vocabulary.to_arrays("spellings") | {
            "spellings.weights": self.spellings.weights,
            "weights": self.weights,
            "biases": self.biases,
        }
        settings = {
            "threshold": self.threshold,
            "wary": self.wary,
            "warmth_excuses": self.warmth_excuses,
        }
        write_model(folder, self.kind, settings, arrays)

    @classmethod
    def load(cls, folder: Path) -> Self:
        settings, arrays = read_model(folder, cls.kind)
        with reading(folder):
            vocabulary = Vocabulary.from_arrays(arrays, "spellings")
            spellings = Spellings(vocabulary, arrays["spellings.weights"])
            manner = {name: settings.get(name, False) for name in ("wary", "warmth_excuses")}
            return cls(
                spellings, arrays["weights"], arrays["biases"], settings["threshold"], **manner
            )
