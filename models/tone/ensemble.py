"""The shipped kind of model: the detectors and the small encoder under a stacker, and toxicity."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Self

import numpy as np

from models.tone.detectors.panel import Panel
from models.tone.ensembles.stacker import Stacker
from models.tone.language import is_english
from models.tone.scout import Scout
from models.tone.self_criticism import only_blames_own_work, without_self_criticism
from models.tone.sentiment_model import Matrix
from models.tone.small.encoder import SmallEncoder
from models.tone.storage import read_model, write_model
from models.tone.toxicity import HOSTILE, Toxicity
from models.tone.unmasking import unmasked

SHIPPED = Path(__file__).with_name("shipped")


def opinions(logits: Matrix, detectors: Matrix) -> Matrix:
    """What the stacker sees."""
    return np.hstack([logits, detectors])


@dataclass(frozen=True)
class Ensemble:
    kind: ClassVar[str] = "ensemble"

    encoder: SmallEncoder
    panel: Panel
    stacker: Stacker
    toxicity: Toxicity
    scout: Scout | None = None

    def can_read(self, text: str) -> bool:
        return bool(text) and is_english(text, self.encoder.knows)

    def spelt_out(self, text: str) -> str:
        def is_word(word: str) -> bool:
            return self.encoder.knows(word) or self.toxicity.spellings.knows(word)

        return unmasked(text, is_word) if self.toxicity.wary else text

    def judge(self, texts: Sequence[str], *, quick: bool) -> tuple[Matrix, Matrix]:
        """Each text's probabilities and toxicity. When quick, the scout settles the clear ones."""
        detectors = self.panel.opinions(texts)

        def stacked(logits: Matrix) -> Matrix:
            return self.stacker.probabilities(texts, opinions(logits, detectors))

        if quick and self.scout:
            logits = self.scout.encoder.read(texts).logits
            suspicions = self.toxicity.judgements(texts, logits).max(axis=1)
            if rows := self.scout.doubts(stacked(logits), suspicions).tolist():
                logits[rows] = self.encoder.read([texts[row] for row in rows]).logits
        else:
            logits = self.encoder.read(texts).logits
        return stacked(logits), self.toxicities(texts, logits)

    def probabilities(self, texts: Sequence[str], logits: Matrix) -> Matrix:
        return self.stacker.probabilities(texts, opinions(logits, self.panel.opinions(texts)))

    def toxicities(self, texts: Sequence[str], logits: Matrix) -> Matrix:
        judgements = self.toxicity.judgements(texts, logits)
        scores: Matrix = judgements.max(axis=1)
        # A second reading costs little, because few comments get this far.
        for row in np.flatnonzero(scores >= self.toxicity.threshold).tolist():
            if not (rest := without_self_criticism(texts[row])):
                scores[row] = 0
            elif rest != texts[row]:
                again = self.toxicity.judgements([rest], self.encoder.read([rest]).logits)
                scores[row] = min(scores[row], again.max())
        if not self.toxicity.wary:
            return scores
        # Self-blame excuses coarse language only: "my bad, drop dead" is an attack.
        scores = np.maximum(scores, judgements[:, HOSTILE])
        scores[[only_blames_own_work(text) for text in texts]] = 0
        return scores

    def save(self, folder: Path) -> None:
        self.panel.save(folder / "detectors")
        self.stacker.save(folder / "stacker")
        self.toxicity.save(folder / "toxicity")
        self.encoder.save(folder / "encoder")
        if self.scout:
            self.scout.save(folder / "scout")
        write_model(folder, self.kind, {"scout": self.scout is not None})

    @classmethod
    def load(cls, folder: Path) -> Self:
        settings, _ = read_model(folder, cls.kind)
        return cls(
            SmallEncoder(folder / "encoder"),
            Panel.load(folder / "detectors"),
            Stacker.load(folder / "stacker"),
            Toxicity.load(folder / "toxicity"),
            Scout.load(folder / "scout") if settings.get("scout") else None,
        )
