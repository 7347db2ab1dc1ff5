"""A tiny copy of the encoder, whose word is taken for the comments that leave it in no doubt."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import ClassVar, Self

import numpy as np

from models.tone.sentiment_model import Integers, Matrix
from models.tone.small.encoder import SmallEncoder
from models.tone.storage import read_model, reading, write_model


@dataclass(frozen=True)
class Scout:
    kind: ClassVar[str] = "scout"

    encoder_folder: Path
    least_sureness: float
    """Of the likeliest sentiment."""
    most_toxicity: float

    @cached_property
    def encoder(self) -> SmallEncoder:
        """Opened late, because a review never needs it."""
        return SmallEncoder(self.encoder_folder)

    def doubts(self, probabilities: Matrix, toxicities: Matrix) -> Integers:
        """The rows that the encoder must read, given the ensemble's verdicts from the scout."""
        sure = probabilities.max(axis=1) >= self.least_sureness
        return np.flatnonzero(~(sure & (toxicities <= self.most_toxicity)))

    def save(self, folder: Path) -> None:
        self.encoder.save(folder / "encoder")
        limits = {"least_sureness": self.least_sureness, "most_toxicity": self.most_toxicity}
        write_model(folder, self.kind, limits)

    @classmethod
    def load(cls, folder: Path) -> Self:
        settings, _ = read_model(folder, cls.kind)
        with reading(folder):
            return cls(folder / "encoder", **settings)
