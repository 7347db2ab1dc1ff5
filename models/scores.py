"""The scores that training itself needs. Those that only reports need are in `eval`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike


@dataclass(frozen=True)
class Point:
    """What comes of answering at or above a threshold."""

    threshold: float
    precision: float
    coverage: float
    answered: int


def same_code(first: str, second: str) -> bool:
    """Strict exact match: equal, white space aside."""
    return "".join(first.split()) == "".join(second.split())


def macro_f1(truth: Sequence[Any], predicted: Sequence[Any]) -> float:
    """The mean F1 of the classes that occur in `truth`."""
    from sklearn.metrics import f1_score  # It takes a second to import, and the bot needs none.

    labels = sorted(set(truth))
    return float(f1_score(truth, predicted, labels=labels, average="macro", zero_division=0))


def precision_curve(
    right: ArrayLike, confidences: ArrayLike, total: int | None = None
) -> list[Point]:
    """A point per distinct confidence, highest first. `total` also counts the unanswered."""
    scores = np.asarray(confidences, dtype=float)
    order = np.argsort(-scores)
    scores, hits = scores[order], np.cumsum(np.asarray(right, dtype=bool)[order])
    ends = np.flatnonzero(np.diff(scores, append=-np.inf)).tolist()
    cases = total or len(scores)
    return [Point(float(scores[i]), float(hits[i] / (i + 1)), (i + 1) / cases, i + 1) for i in ends]


def calibration_error(right: ArrayLike, confidences: ArrayLike, bins: int = 10) -> float:
    """The expected gap between confidence and accuracy, over bins of equal width."""
    scores = np.asarray(confidences, dtype=float)
    if not scores.size:
        return 0.0
    index = np.minimum((scores * bins).astype(int), bins - 1)
    gaps = np.bincount(index, weights=np.asarray(right, dtype=float) - scores)
    return float(np.abs(gaps).sum() / scores.size)
