"""What the three rule-based detectors share: they learn nothing, and have no doubts."""

from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from models.tone.detectors.words import Reading, read
from models.tone.sentiment_model import Matrix, SentimentModel, one_hot
from models.tone.storage import read_model, write_model
from models.tone.verdict import SENTIMENTS, Sentiment


def polarity(score: int) -> Sentiment:
    return SENTIMENTS[1 + (score > 0) - (score < 0)]


class RuleBased(SentimentModel):
    @abstractmethod
    def score(self, reading: Reading) -> int:
        """Above zero for a positive text, and below for a negative one."""

    def fit(self, texts: Sequence[str], labels: Sequence[Sentiment]) -> Self:
        return self

    def probabilities(self, texts: Sequence[str]) -> Matrix:
        return one_hot(polarity(self.score(read(text))) for text in texts)

    def save(self, folder: Path) -> None:
        write_model(folder, self.kind, {})

    @classmethod
    def load(cls, folder: Path) -> Self:
        read_model(folder, cls.kind)
        return cls()
