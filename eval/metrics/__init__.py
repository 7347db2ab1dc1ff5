"""Scores by name, each with a 95% bootstrap interval."""

from collections.abc import Sequence

from eval.metrics.case import Case
from eval.metrics.intervals import Estimate


def estimate(metric: str, cases: Sequence[Case], seed: int = 0) -> Estimate | None:
    """None where the metric is undefined, such as the precision of no answers."""
    from eval.metrics import classification, revision  # scikit-learn is slow to import.

    if metric in revision.METRICS:
        return revision.METRICS[metric](cases, seed)
    return classification.estimate(metric, cases, seed)


def score(metric: str, cases: Sequence[Case]) -> float:
    found = estimate(metric, cases)
    return found.value if found else float("nan")
