"""From the ranker's score to the chance of adoption, and the least chance worth posting."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from models.scores import precision_curve

TARGET_PRECISION = 0.7
"""The share of unprompted suggestions that authors should adopt."""
SAFE_MARGIN = 1.28
"""In standard errors: with it, the true precision is 90% likely to reach the target."""
MIN_POSTS = 50
"""Fewer posts than this say too little to set a threshold by."""
_PRIOR_WEIGHT = 2.0


@dataclass(frozen=True)
class Calibration:
    slope: float
    intercept: float
    threshold: float

    def confidence(self, score: float) -> float:
        return 0.5 + 0.5 * math.tanh((self.slope * score + self.intercept) / 2)


def fit_curve(scores: Sequence[float], right: Sequence[bool], prior: Calibration) -> Calibration:
    """Platt scaling, drawn towards `prior` so that a short history cannot move it far."""
    inputs = np.column_stack([np.asarray(scores, dtype=float), np.ones(len(scores))])
    start = np.array([prior.slope, prior.intercept], dtype=float)
    weights = start.copy()
    # A fixed bound on the curvature makes each step safe, where Newton's can overshoot.
    step = np.linalg.inv(inputs.T @ inputs / 4 + _PRIOR_WEIGHT * np.eye(2))
    for _ in range(300):
        chances = 0.5 + 0.5 * np.tanh(inputs @ weights / 2)
        weights -= step @ (
            inputs.T @ (chances - np.asarray(right)) + _PRIOR_WEIGHT * (weights - start)
        )
    return Calibration(max(float(weights[0]), 0.05), float(weights[1]), prior.threshold)


def is_safe(adopted: float, posts: int, target: float, errors: float = SAFE_MARGIN) -> bool:
    """Whether the share that was adopted, less its margin of error, meets the target."""
    if posts < MIN_POSTS:
        return False
    return adopted / posts - errors * math.sqrt(target * (1 - target) / posts) >= target


def safe_threshold(
    right: Sequence[bool],
    confidences: Sequence[float],
    target: float = TARGET_PRECISION,
    errors: float = SAFE_MARGIN,
) -> float | None:
    """The lowest threshold that is safe."""
    safe = [
        point.threshold
        for point in precision_curve(right, confidences)
        if is_safe(point.precision * point.answered, point.answered, target, errors)
    ]
    return min(safe, default=None)
