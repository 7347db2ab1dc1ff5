"""Sentisead: the detectors, and a learner stacked on their labels."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

from models.tone.detectors.panel import Panel
from models.tone.ensembles.stacker import Stacker, hard_labels
from models.tone.sentiment_model import Matrix, SentimentModel
from models.tone.storage import read_model, write_model
from models.tone.verdict import Sentiment


class Sentisead(SentimentModel):
    kind = "sentisead"

    def __init__(self, panel: Panel, stacker: Stacker) -> None:
        self.panel = panel
        self.stacker = stacker

    def fit(self, texts: Sequence[str], labels: Sequence[Sentiment]) -> Self:
        self.stacker.fit(texts, hard_labels(self.panel.out_of_fold(texts, labels)), labels)
        self.panel.fit(texts, labels)
        return self

    def probabilities(self, texts: Sequence[str]) -> Matrix:
        return self.stacker.probabilities(texts, hard_labels(self.panel.opinions(texts)))

    def save(self, folder: Path) -> None:
        self.panel.save(folder / "detectors")
        self.stacker.save(folder / "stacker")
        write_model(folder, self.kind, {})

    @classmethod
    def load(cls, folder: Path) -> Self:
        read_model(folder, cls.kind)
        return cls(Panel.load(folder / "detectors"), Stacker.load(folder / "stacker"))
