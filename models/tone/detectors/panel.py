"""Several detectors, asked together."""

from collections.abc import Hashable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Self

import numpy as np

from models.tone.detectors.opiner import Opiner
from models.tone.detectors.pome import Pome
from models.tone.detectors.rules import RuleBased
from models.tone.detectors.senti4sd import Senti4SD
from models.tone.detectors.senticr import SentiCR
from models.tone.detectors.sentistrength import SentiStrength
from models.tone.detectors.words import BATCH
from models.tone.ensembles.folds import assign_folds, out_of_fold, same_text
from models.tone.sentiment_model import SEED, Matrix, SentimentModel
from models.tone.storage import read_model, reading, write_model
from models.tone.verdict import Sentiment

DETECTORS: dict[str, type[RuleBased | SentiCR | Senti4SD]] = {
    detector.kind: detector for detector in (SentiStrength, Opiner, Pome, SentiCR, Senti4SD)
}
UNSUPERVISED = tuple(name for name, kind in DETECTORS.items() if issubclass(kind, RuleBased))
SUPERVISED = tuple(name for name in DETECTORS if name not in UNSUPERVISED)


def new_detector(name: str, seed: int = SEED) -> SentimentModel:
    kind = DETECTORS[name]
    return kind() if issubclass(kind, RuleBased) else kind(seed)


class Panel:
    kind = "panel"

    def __init__(self, names: Iterable[str] = tuple(DETECTORS), seed: int = SEED) -> None:
        self.names = tuple(names)
        self.seed = seed
        self._detectors = [new_detector(name, seed) for name in self.names]

    def fit(self, texts: Sequence[str], labels: Sequence[Sentiment]) -> Self:
        for detector in self._detectors:
            detector.fit(texts, labels)
        return self

    def opinions(self, texts: Sequence[str]) -> Matrix:
        """Each detector's three probabilities, side by side."""
        batches = [texts[start : start + BATCH] for start in range(0, len(texts) or 1, BATCH)]
        return np.block([[d.probabilities(batch) for d in self._detectors] for batch in batches])

    def out_of_fold(
        self,
        texts: Sequence[str],
        labels: Sequence[Sentiment],
        folds: int = 5,
        groups: Sequence[Hashable] | None = None,
    ) -> Matrix:
        """Opinions fit to train a stacker on: no detector has seen the text, or a repeat of it."""
        keys = [same_text(text) for text in texts] if groups is None else groups
        fold_of = assign_folds(keys, labels, folds, self.seed)
        makers = [partial(new_detector, name, self.seed) for name in self.names]
        return np.hstack([out_of_fold(make, texts, labels, fold_of) for make in makers])

    def save(self, folder: Path) -> None:
        for detector in self._detectors:
            detector.save(folder / detector.kind)
        write_model(folder, self.kind, {"names": self.names, "seed": self.seed})

    @classmethod
    def load(cls, folder: Path) -> Self:
        settings, _ = read_model(folder, cls.kind)
        with reading(folder):
            panel = cls(**settings)
        panel._detectors = [DETECTORS[name].load(folder / name) for name in panel.names]
        return panel
