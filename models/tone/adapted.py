"""The shipped ensemble, adapted to a team's labels without torch."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import ClassVar, Self

import numpy as np

from models.tone.detectors.panel import Panel
from models.tone.ensemble import Ensemble
from models.tone.ensembles.folds import assign_folds, same_text
from models.tone.ensembles.stacker import Stacker
from models.tone.sentiment_model import SEED, Matrix, SentimentModel, label_codes
from models.tone.storage import read_model, write_model
from models.tone.verdict import Sentiment

_FOLDS = 4
_STRENGTHS = (0.1, 1.0, 10.0)
# Scaling sets what each feature costs under one penalty. The base's verdict comes cheap, so a few
# labels leave it standing and many can overrule it.
_EMBEDDING_SCALE = 0.15
_FLOOR = 1e-4


@dataclass
class Adapted(SentimentModel):
    """A second stacker, over the base's verdict, its embedding and the team's own words."""

    kind: ClassVar[str] = "adapted"

    base: Ensemble
    seed: int = SEED
    panel: Panel = field(default_factory=lambda: Panel(["senti4sd"]))
    stacker: Stacker = field(default_factory=Stacker)

    def fit(self, texts: Sequence[str], labels: Sequence[Sentiment]) -> Self:
        features = self._features(texts, self.panel.out_of_fold(texts, labels, _FOLDS))
        fold_of = assign_folds([same_text(text) for text in texts], labels, _FOLDS, self.seed)

        def fitted(strength: float, rows: Sequence[int]) -> Stacker:
            stacker = Stacker("logistic", seed=self.seed, parameters={"C": strength})
            return stacker.fit([texts[i] for i in rows], features[rows], [labels[i] for i in rows])

        def loss(strength: float) -> float:
            # One fold is enough to tell strengths apart that differ tenfold.
            seen, unseen = (np.flatnonzero(part).tolist() for part in (fold_of > 0, fold_of == 0))
            shares = fitted(strength, seen).probabilities(
                [texts[i] for i in unseen], features[unseen]
            )
            right = shares[np.arange(len(unseen)), label_codes(labels)[unseen]]
            return float(-np.log(right + _FLOOR).mean())

        self.stacker = fitted(min(_STRENGTHS, key=loss), list(range(len(texts))))
        self.panel.fit(texts, labels)
        return self

    def probabilities(self, texts: Sequence[str]) -> Matrix:
        return self.stacker.probabilities(texts, self._features(texts, self.panel.opinions(texts)))

    def _features(self, texts: Sequence[str], opinions: Matrix) -> Matrix:
        logits, embeddings = self.base.encoder.read(texts)
        verdicts = np.log(self.base.probabilities(texts, logits) + _FLOOR)
        verdicts -= verdicts.mean(axis=1, keepdims=True)
        return np.hstack([verdicts, opinions, embeddings * _EMBEDDING_SCALE])

    def save(self, folder: Path) -> None:
        # With its own copy of the base, the folder outlives the release that trained it.
        replace(self.base, scout=None).save(folder / "base")
        self.panel.save(folder / "detectors")
        self.stacker.save(folder / "stacker")
        write_model(folder, self.kind, {})

    @classmethod
    def load(cls, folder: Path) -> Self:
        read_model(folder, cls.kind)
        return cls(
            Ensemble.load(folder / "base"),
            panel=Panel.load(folder / "detectors"),
            stacker=Stacker.load(folder / "stacker"),
        )
