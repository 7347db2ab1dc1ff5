"""The paper's three majority votes."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np

from models.tone.detectors.panel import DETECTORS, SUPERVISED, UNSUPERVISED, Panel
from models.tone.ensembles.stacker import votes
from models.tone.sentiment_model import NEUTRAL, Matrix, SentimentModel, one_hot
from models.tone.storage import read_model, write_model
from models.tone.verdict import Sentiment

ELECTORATES = {
    "majority": tuple(DETECTORS),
    "majority-supervised": SUPERVISED,
    "majority-unsupervised": UNSUPERVISED,
}

# Less than a vote, so that it settles nothing but a tie between the two polarities.
_ABSTENTION = 1e-3


def vote_shares(opinions: Matrix) -> Matrix:
    """Each label's share of the votes. Ties then go to neutral, on which the paper is silent."""
    counts = np.sum([one_hot(labels) for labels in votes(opinions)], axis=0)
    counts[counts[:, 0] == counts[:, -1], NEUTRAL] += _ABSTENTION
    return np.asarray(counts / counts.sum(axis=1, keepdims=True), dtype=np.float32)


class Majority(SentimentModel):
    kind = "majority"

    def __init__(self, panel: Panel) -> None:
        self.panel = panel

    def fit(self, texts: Sequence[str], labels: Sequence[Sentiment]) -> Self:
        self.panel.fit(texts, labels)
        return self

    def probabilities(self, texts: Sequence[str]) -> Matrix:
        return vote_shares(self.panel.opinions(texts))

    def save(self, folder: Path) -> None:
        self.panel.save(folder / "detectors")
        write_model(folder, self.kind, {})

    @classmethod
    def load(cls, folder: Path) -> Self:
        read_model(folder, cls.kind)
        return cls(Panel.load(folder / "detectors"))
