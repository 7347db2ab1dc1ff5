"""Fitting the learned reader, and then the trees, on what it says of groups that it never saw."""

import json
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import islice

import numpy as np
import xgboost
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from eval.recipes.ranker.cases import Case, Choice
from models.revise.adoption import Fate
from models.revise.comment.learned import BUCKETS, INTENT, OUTCOMES, LearnedReader
from models.revise.ranking.features import Features
from models.revise.ranking.scorer import Scorer, as_read
from models.revise.ranking.trees import Trees, matrix

_MIN_ROWS = 3
"""A word that fewer rows hold gets no weight."""
_MIN_FEATURE_ROWS = 8
_BOOSTING = {
    "objective": "binary:logistic",
    "base_score": 0.5,
    "eta": 0.05,
    "max_depth": 8,
    "min_child_weight": 4,
    "lambda": 5,
    "subsample": 0.8,
    "colsample_bynode": 0.15,
    "max_bin": 32,
}
_ROUNDS = 450
_PUBLIC_WEIGHT, _PUBLIC_LEAD = 0.5, 0.3
_BATCH = 512


def _fit_head(rows: Sequence[Sequence[int]], labels: Sequence[bool]) -> NDArray[np.float32]:
    weights = np.zeros(BUCKETS + 1, dtype=np.float32)
    if len(set(labels)) < 2:
        return weights
    sizes = np.array([len(row) for row in rows])
    columns = np.concatenate([np.asarray(row, dtype=np.int32) for row in rows])
    values = np.repeat((sizes + 1.0) ** -0.5, sizes)
    table = csr_matrix((values, columns, np.cumsum([0, *sizes])), shape=(len(rows), BUCKETS))
    known = np.flatnonzero(np.bincount(columns, minlength=BUCKETS) >= min(_MIN_ROWS, len(rows)))
    model = LogisticRegression(solver="liblinear", dual=True, tol=0.1, random_state=0)
    model.fit(table[:, known], labels)
    weights[known], weights[-1] = model.coef_[0], model.intercept_[0]
    return weights


def fit_reader(cases: Sequence[Case]) -> LearnedReader:
    live = [case for case in cases if case.live]
    heads = {
        head: _fit_head([case.buckets for case in live], [case.outcomes[head] for case in live])
        for head in OUTCOMES
    }
    taken: dict[tuple[object, tuple[int, ...]], bool] = {}
    for case in cases:
        for choice in case.choices:
            key = case.key, tuple(choice.buckets)
            taken[key] = taken.get(key, False) or choice.fate.adopted
    heads[INTENT] = _fit_head([found for _, found in taken], list(taken.values()))
    return LearnedReader(heads)


def exported(booster: xgboost.Booster, names: Sequence[str]) -> Trees:
    parts = json.loads(booster.save_raw("json"))["learner"]["gradient_booster"]["model"]["trees"]
    sizes = [len(part["left_children"]) for part in parts]
    roots = np.cumsum([0, *sizes[:-1]], dtype=np.int32)
    feature, left, right, value = (
        np.concatenate([part[key] for part in parts])
        for key in ("split_indices", "left_children", "right_children", "split_conditions")
    )
    leaf, own, shift = left < 0, np.arange(len(left)), np.repeat(roots, sizes)
    left, right = (np.where(leaf, own, side + shift).astype(np.int32) for side in (left, right))
    value = value.astype(np.float32)
    return Trees(tuple(names), roots, feature.astype(np.int32), left, right, value)


def readers_without(cases: Sequence[Case]) -> dict[str, LearnedReader]:
    """For each group, a reader that never saw it."""
    groups = sorted({case.group for case in cases})
    return {group: fit_reader([c for c in cases if c.group != group]) for group in groups}


def evidence(case: Case, reader: LearnedReader) -> list[Features]:
    return [c.option.features | as_read(reader, case.buckets, c.buckets) for c in case.choices]


def _is_right(choice: Choice) -> bool:
    """A piece of a line that the author deleted whole counts as adopted, but is no good edit."""
    is_piece = choice.option.edit.operator.startswith(("trim.", "unwrap"))
    return choice.fate is Fate.EXACT if is_piece else choice.fate.adopted


def _weights(cases: Sequence[Case]) -> list[float]:
    """A comment that is repeated over one change shares one fate, so it counts for less."""
    keys = [(c.key[:2] if isinstance(c.key, tuple) else c.key, *c.buckets) for c in cases]
    repeats = Counter(keys)
    return [
        repeats[k] ** -0.5 if c.live else _PUBLIC_WEIGHT for c, k in zip(cases, keys, strict=True)
    ]


class Training:
    """The cases as rows for the trees."""

    def __init__(self, cases: Sequence[Case], rounds: int = _ROUNDS) -> None:
        self.cases, self._rounds = cases, rounds
        self.readers = readers_without(cases)
        rows = [row for case in cases for row in evidence(case, self.readers[case.group])]
        counts = Counter(name for row in rows for name in row)
        self._names = sorted(name for name, count in counts.items() if count >= _MIN_FEATURE_ROWS)
        self._table = matrix(rows, self._names)
        owners = [case for case in cases for _ in case.choices]
        self._groups = np.array([case.group for case in owners])
        self._labels = np.array([_is_right(c) for case in cases for c in case.choices])
        self._weights = np.repeat(_weights(cases), [len(case.choices) for case in cases])
        self._public = np.array([not case.live for case in owners])

    def trees(self, without: Collection[str] = ()) -> Trees:
        kept = ~np.isin(self._groups, list(without))
        table = xgboost.DMatrix(
            self._table[kept],
            label=self._labels[kept],
            weight=self._weights[kept],
            # Every public row led to a change. This head start keeps that out of the trees.
            base_margin=_PUBLIC_LEAD * self._public[kept],
        )
        return exported(xgboost.train(_BOOSTING, table, self._rounds), self._names)

    def scorer(self, without: str | None = None) -> Scorer:
        if without is None:
            return Scorer(fit_reader(self.cases), self.trees())
        return Scorer(self.readers[without], self.trees([without]))

    def scores(self, trees: Trees, group: str) -> list[tuple[Case, list[float]]]:
        """Of each option of the group's cases."""
        table = self._table[self._groups == group]
        pieces = [trees.log_odds(table[n : n + _BATCH]) for n in range(0, len(table), _BATCH)]
        scores = iter(np.concatenate([[], *pieces]).tolist())
        own = [case for case in self.cases if case.group == group]
        return [(case, list(islice(scores, len(case.choices)))) for case in own]
