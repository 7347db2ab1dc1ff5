"""The interface of every detector, ensemble and encoder."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from models.tone.verdict import SENTIMENTS, Sentiment

Matrix = NDArray[np.float32]
Integers = NDArray[np.int64]

SEED = 45
"""The seed that the Sentisead paper gives its forest."""

NEUTRAL = SENTIMENTS.index("neutral")


class SentimentModel(ABC):
    """Labels plain prose. Markdown is the caller's concern."""

    kind: ClassVar[str]
    """Names the model in its saved folder."""

    @abstractmethod
    def fit(self, texts: Sequence[str], labels: Sequence[Sentiment]) -> Self: ...

    @abstractmethod
    def probabilities(self, texts: Sequence[str]) -> Matrix:
        """A row per text and a column per sentiment. Rows sum to one, but are not calibrated."""

    def predict(self, texts: Sequence[str]) -> list[Sentiment]:
        return likeliest(self.probabilities(texts))

    @abstractmethod
    def save(self, folder: Path) -> None: ...

    @classmethod
    @abstractmethod
    def load(cls, folder: Path) -> Self: ...


def likeliest(probabilities: Matrix) -> list[Sentiment]:
    """Each row's label. A tie for first place is neutral, unless the model rules neutral out."""
    leads = probabilities == probabilities.max(axis=1, keepdims=True)
    undecided = (leads.sum(axis=1) > 1) & (probabilities[:, NEUTRAL] > 0)
    return [SENTIMENTS[i] for i in np.where(undecided, NEUTRAL, leads.argmax(axis=1))]


def label_codes(labels: Iterable[Sentiment]) -> Integers:
    return np.array([SENTIMENTS.index(label) for label in labels], dtype=np.int64)


def one_hot(labels: Iterable[Sentiment]) -> Matrix:
    return np.eye(len(SENTIMENTS), dtype=np.float32)[label_codes(labels)]


def softmax(scores: Matrix) -> Matrix:
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=1, keepdims=True), dtype=np.float32)
