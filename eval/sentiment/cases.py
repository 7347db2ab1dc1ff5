"""From a classifier's probabilities to the cases that get scored."""

from collections.abc import Sequence

import numpy as np

from eval.datasets.sentiment import Unit
from eval.datasets.toxicity import Comment
from eval.metrics.case import Case
from models.tone.sentiment_model import Matrix, likeliest
from models.tone.verdict import SENTIMENTS, ToneClassifier

TOXICITY_METRICS = ("f1:toxic", "precision:toxic", "recall:toxic")
_TOXICITY = ("harmless", "toxic")
_GERRIT = "code"


def sentiment_cases(units: Sequence[Unit], probabilities: Matrix) -> list[Case]:
    """A unit whose row holds NaN was not asked about, and is left out."""
    cases = []
    for unit, label, row in zip(units, likeliest(probabilities), probabilities, strict=True):
        if np.isnan(row).any():
            continue
        said: str = label
        beliefs: dict[str, float] = dict(zip(SENTIMENTS, row.tolist(), strict=True))
        if unit.dataset == _GERRIT:
            said = label if label == "negative" else "non-negative"
            beliefs = {"negative": beliefs["negative"], "non-negative": 1 - beliefs["negative"]}
        cases.append(Case(unit.id, unit.label, said, unit.text, beliefs, confidence=beliefs[said]))
    return cases


def tone_matrix(texts: Sequence[str], classifier: ToneClassifier) -> Matrix:
    tones = classifier.classify(texts)
    rows = [[tone.probabilities[label] for label in SENTIMENTS] for tone in tones]
    return np.array(rows, dtype=np.float32).reshape(-1, len(SENTIMENTS))


def tone_cases(units: Sequence[Unit], classifier: ToneClassifier) -> list[Case]:
    """What the bot itself says of each unit."""
    return sentiment_cases(units, tone_matrix([unit.text for unit in units], classifier))


def toxicity_cases(comments: Sequence[Comment], classifier: ToneClassifier) -> list[Case]:
    tones = classifier.classify([comment.text for comment in comments])
    return [
        Case(
            str(number),
            _TOXICITY[comment.toxic],
            _TOXICITY[tone.toxic],
            comment.text,
            {"toxic": tone.toxicity, "harmless": 1 - tone.toxicity},
        )
        for number, (comment, tone) in enumerate(zip(comments, tones, strict=True), 1)
    ]
