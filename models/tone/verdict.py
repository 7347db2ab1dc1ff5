"""What a tone classifier says about a comment."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

Sentiment = Literal["negative", "neutral", "positive"]
SENTIMENTS: tuple[Sentiment, ...] = ("negative", "neutral", "positive")


@dataclass(frozen=True)
class Tone:
    sentiment: Sentiment
    probabilities: Mapping[Sentiment, float]
    toxicity: float
    toxic: bool


class ToneClassifier(Protocol):
    def classify(self, comments: Sequence[str]) -> list[Tone]:
        """Judge each comment, given as its raw Markdown."""
        ...
