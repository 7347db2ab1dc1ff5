"""Fitting the wording model and both sets of trees, each on the others' out-of-fold output."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import diags
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from eval.recipes.ranker.cases import Case
from models.revise.ranking.calibration import Calibration
from models.revise.ranking.features import Features
from models.revise.ranking.ranker import LITERAL, SETUPS, Ranker, shortlist, with_wording
from models.revise.ranking.trees import Floats, Trees, matrix
from models.revise.ranking.wording import Wording

FOLDS = 4
UNCALIBRATED = Calibration(1.0, 0.0, 0.5)
_MIN_TAG_ROWS = 25
_MIN_TERM_ROWS = 4
_KEPT_WRONG = 0.3
"""Most options are wrong, and a weighted sample of those teaches as much."""


def fit_wording(cases: Iterable[Case]) -> Wording:
    rows = [case for case in cases if case.setup == LITERAL and not case.stand_in]
    counter = CountVectorizer(analyzer=sorted, min_df=_MIN_TERM_ROWS)
    lengths = np.array([len(case.slate.terms) + 1 for case in rows])
    table = diags(lengths**-0.5) @ counter.fit_transform(case.slate.terms for case in rows)
    counts = Counter(tag for case in rows for tag in case.true_tags)
    tags = sorted(tag for tag, count in counts.items() if _MIN_TAG_ROWS <= count < len(rows))
    models = [
        LogisticRegression(C=3, solver="liblinear", intercept_scaling=10, tol=1e-2, random_state=0)
        .fit(table, [tag in case.true_tags for case in rows])
        for tag in tags
    ]  # fmt: skip
    return Wording(
        tuple(counter.get_feature_names_out()),
        tuple(tags),
        np.array([model.coef_[0] for model in models], dtype=np.float32).T,
        np.array([model.intercept_[0] for model in models], dtype=np.float32),
        np.log([counts[tag] / (len(rows) - counts[tag]) for tag in tags], dtype=np.float32),
    )


def exported(model: HistGradientBoostingClassifier, names: Sequence[str]) -> Trees:
    """scikit-learn has no public view of these trees; a test compares the two predictions."""
    parts = [predictors[0].nodes for predictors in model._predictors]
    roots = np.cumsum([0, *map(len, parts[:-1])], dtype=np.int32)
    nodes = np.concatenate(parts)
    shift, own = np.repeat(roots, [len(part) for part in parts]), np.arange(len(nodes))
    leaf = nodes["is_leaf"].astype(bool)
    left, right = (
        np.where(leaf, own, nodes[side] + shift).astype(np.int32) for side in ("left", "right")
    )
    value = nodes["value"] + model._baseline_prediction.item() / len(parts)
    threshold = nodes["num_threshold"].astype(np.float32)
    feature = nodes["feature_idx"].astype(np.int32)
    return Trees(tuple(names), roots, feature, threshold, left, right, value.astype(np.float32))


def _fit_trees(
    table: Floats,
    right: NDArray[np.bool_],
    weights: Floats | None,
    names: Sequence[str],
    *,
    trees: int,
    leaves: int,
    rate: float,
) -> Trees:
    model = HistGradientBoostingClassifier(
        max_iter=trees,
        learning_rate=rate,
        max_leaf_nodes=leaves,
        max_depth=8,
        min_samples_leaf=20,
        l2_regularization=10,
        max_features=0.25,
        max_bins=63,
        early_stopping=False,
        random_state=0,
    )
    return exported(model.fit(table, right, sample_weight=weights), names)


def _names(rows: Iterable[Features]) -> list[str]:
    return sorted(set().union(*rows))


def _fit_first(cases: Sequence[Case], features: list[list[Features]]) -> tuple[Trees, list[Trees]]:
    """The trees to keep, and for each fold the trees that never saw it."""
    random = np.random.default_rng(0)
    chosen = [
        (row, right, case.fold(FOLDS))
        for case, rows in zip(cases, features, strict=True)
        if case.setup == LITERAL
        for row, right, safe in zip(rows, case.right, case.safe, strict=True)
        if safe and (right or random.random() < _KEPT_WRONG)
    ]
    rows, right, folds = zip(*chosen, strict=True)
    names = _names(rows)
    table, truth = matrix(rows, names), np.array(right)
    weights = np.where(truth, 1, 1 / _KEPT_WRONG).astype(np.float32)
    *partial, whole = (
        _fit_trees(table[kept], truth[kept], weights[kept], names, trees=220, leaves=24, rate=0.08)
        for kept in (np.array(folds) != fold for fold in range(FOLDS + 1))
    )
    return whole, partial


def fit_ranker(cases: Sequence[Case]) -> Ranker:
    cases = [case for case in cases if case.slate.features or case.setup == LITERAL]
    wordings = [fit_wording(c for c in cases if c.fold(FOLDS) != fold) for fold in range(FOLDS + 1)]
    cases = [case for case in cases if case.slate.features]
    features = [with_wording(wordings[case.fold(FOLDS)], case.slate) for case in cases]
    first, partial = _fit_first(cases, features)
    rows, right = [], []
    for case, own in zip(cases, features, strict=True):
        scores = partial[case.fold(FOLDS)].log_odds(matrix(own, first.names))
        for index, row in shortlist(own, scores).items():
            if case.safe[index]:
                rows.append(row)
                right.append(case.right[index])
    names = _names(rows)
    second = _fit_trees(
        matrix(rows, names), np.array(right), None, names, trees=300, leaves=14, rate=0.04
    )
    return Ranker(wordings[-1], first, second, dict.fromkeys(SETUPS, UNCALIBRATED), 0.5)
