"""From raw comments to their tone."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from models.tone.ensemble import Ensemble
from models.tone.prose import prose
from models.tone.sentiment_model import Matrix, SentimentModel, likeliest, one_hot
from models.tone.verdict import SENTIMENTS, Tone

BATCH = 512


@dataclass(frozen=True)
class Classifier:
    """It keeps no state between calls, so threads may share it."""

    ensemble: Ensemble
    sentiment: SentimentModel | None = None
    """Takes the ensemble's place for sentiment, in any language. Toxicity stays the ensemble's."""
    quick: bool = False
    """For counting in bulk. Some insults get past the scout, so a review never sets this."""

    def classify(self, comments: Sequence[str]) -> list[Tone]:
        batches = (comments[start : start + BATCH] for start in range(0, len(comments), BATCH))
        return [tone for batch in batches for tone in self._judge([*map(prose, batch)])]

    def _judge(self, texts: Sequence[str]) -> list[Tone]:
        probabilities = one_hot("neutral" for _ in texts)
        toxicities = np.zeros(len(texts))
        if rows := [row for row, text in enumerate(texts) if self.ensemble.can_read(text)]:
            english = [texts[row] for row in rows]
            probabilities[rows], toxicities[rows] = self.ensemble.judge(english, quick=self.quick)
        toxicities = np.maximum(toxicities, self._disguised_toxicities(texts))
        if self.sentiment and (rows := [row for row, text in enumerate(texts) if text]):
            probabilities[rows] = self.sentiment.probabilities([texts[row] for row in rows])
        threshold = self.ensemble.toxicity.threshold
        return [
            Tone(label, dict(zip(SENTIMENTS, shares, strict=True)), score, score >= threshold)
            for label, shares, score in zip(
                likeliest(probabilities), probabilities.tolist(), toxicities.tolist(), strict=True
            )
        ]

    def _disguised_toxicities(self, texts: Sequence[str]) -> Matrix:
        """The score of each text with its disguised words spelt out, or zero if it has none."""
        scores = np.zeros(len(texts), np.float32)
        plain = {
            row: spelt
            for row, text in enumerate(texts)
            if (spelt := self.ensemble.spelt_out(text)) != text and self.ensemble.can_read(spelt)
        }
        if again := list(plain.values()):
            logits = self.ensemble.encoder.read(again).logits
            scores[list(plain)] = self.ensemble.toxicities(again, logits)
        return scores
