"""Scores of a classifier.

They are taken from confusion matrices, a thousand resampled ones at a time. A call to scikit-learn
for each would take minutes for one table. The tests hold these formulas to scikit-learn's values.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.stats import rankdata

from eval.metrics.case import Case
from eval.metrics.intervals import RESAMPLES, Estimate, bootstrap, from_draws
from models.tone.verdict import SENTIMENTS

NO_ANSWER = "no answer"
Array = NDArray[Any]


def confusion(cases: Sequence[Case]) -> tuple[list[str], Array]:
    """The labels, and the counts with a row per true label."""
    pairs = [(case.truth, case.predicted or NO_ANSWER) for case in cases]
    labels = sorted({label for pair in pairs for label in pair})
    counts = np.zeros((len(labels), len(labels)), dtype=int)
    for truth, predicted in pairs:
        counts[labels.index(truth), labels.index(predicted)] += 1
    return labels, counts


def estimate(metric: str, cases: Sequence[Case], seed: int) -> Estimate | None:
    if metric == "auc":
        return _auc(cases, seed)
    labels, counts = confusion(cases)
    value = _score(metric, labels, counts)
    if np.isnan(value):
        return None
    # Resampling the examples is drawing their matrix from a multinomial.
    shares = counts.ravel() / len(cases)
    draws = np.random.default_rng(seed).multinomial(len(cases), shares, RESAMPLES)
    return from_draws(float(value), _score(metric, labels, draws.reshape(-1, *counts.shape)))


def _score(metric: str, labels: list[str], counts: Array) -> Array:
    hits = np.diagonal(counts, axis1=-2, axis2=-1)
    true, said = counts.sum(-1), counts.sum(-2)
    by_class = {
        "precision": _ratio(hits, said),
        "recall": _ratio(hits, true),
        "f1": _ratio(2 * hits, true + said),
        "share": _ratio(said, said.sum(-1, keepdims=True)),
    }
    # A label that no example has is a wrong answer, not one more class to average over.
    macro = {name: _ratio(part.sum(-1), (true > 0).sum(-1)) for name, part in by_class.items()}
    match metric.replace(":", "-", 1).split("-", 1):
        case ["macro", name] if name in macro:
            return macro[name]
        case ["micro", name] if name in macro:  # With one label an example, all are the accuracy.
            return _ratio(hits.sum(-1), true.sum(-1))
        case ["harmonic", "f1"]:
            precision, recall = macro["precision"], macro["recall"]
            return _ratio(2 * precision * recall, precision + recall)
        case ["weighted", "kappa"]:
            return _weighted_kappa(labels, counts)
        case ["share", label] if label not in labels:
            return np.zeros(counts.shape[:-2])
        case [name, label] if name in by_class:
            return by_class[name][..., labels.index(label)] if label in labels else np.array(np.nan)
    raise KeyError(f"there is no metric {metric}")


def _weighted_kappa(labels: list[str], counts: Array) -> Array:
    """Linear weights: taking negative for positive costs twice what taking it for neutral does."""
    scale = SENTIMENTS if set(labels) <= set(SENTIMENTS) else labels
    ranks = np.array([list(scale).index(label) for label in labels])
    weights = np.abs(ranks[:, None] - ranks)
    by_chance = counts.sum(-1)[..., :, None] * counts.sum(-2)[..., None, :]
    observed, expected = ((matrix * weights).sum((-2, -1)) for matrix in (counts, by_chance))
    with np.errstate(invalid="ignore"):
        return np.asarray(1 - observed * counts.sum((-2, -1)) / expected)


def _ratio(top: Array, bottom: Array) -> Array:
    return np.asarray(top / np.where(bottom == 0, 1, bottom))


def _auc(cases: Sequence[Case], seed: int) -> Estimate | None:
    """The mean of each class against the rest. A hard label counts as certainty."""
    labels = sorted({case.truth for case in cases})
    truth = np.array([[case.truth == label for label in labels] for case in cases])
    beliefs = [case.probabilities or {case.predicted or NO_ANSWER: 1.0} for case in cases]
    scores = np.array([[belief.get(label, 0.0) for label in labels] for belief in beliefs])
    with np.errstate(invalid="ignore"):  # A resample may lack a class, and gives NaN.
        return bootstrap(lambda at: _mean_auc(truth[at], scores[at]), len(cases), seed, 200)


def _mean_auc(truth: Array, scores: Array) -> float:
    """Mann and Whitney's U for each column, as a share of its pairs."""
    members = truth.sum(0)
    wins = (rankdata(scores, axis=0) * truth).sum(0) - members * (members + 1) / 2
    return float(np.mean(wins / (members * (len(truth) - members))))
