"""Copy a fitted scikit-learn or XGBoost estimator into plain arrays."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from models.tone.learners.predictor import LEAF, Form, Gaussians, Linear, Perceptron, Trees
from models.tone.sentiment_model import Matrix


@dataclass(frozen=True)
class _Tree:
    feature: NDArray[Any]
    threshold: NDArray[Any]
    left: NDArray[Any]
    right: NDArray[Any]
    value: NDArray[Any]


def export(estimator: Any) -> Form:
    match type(estimator).__name__:
        case "DecisionTreeClassifier":
            return _forest([estimator])
        case "RandomForestClassifier":
            return _forest(estimator.estimators_)
        case "GradientBoostingClassifier":
            return _boosting(estimator)
        case "AdaBoostClassifier":
            return _adaboost(estimator)
        case "XGBClassifier":
            return _xgboost(estimator)
        case "BernoulliNB":
            present = estimator.feature_log_prob_
            absent = np.log1p(-np.exp(present))
            bias = estimator.class_log_prior_ + absent.sum(axis=1)
            return Linear(_floats((present - absent).T), _floats(bias), np.array(True))
        case "GaussianNB":
            return Gaussians(estimator.theta_, estimator.var_, estimator.class_prior_)
        case "MLPClassifier":
            (hidden, weights), (hidden_bias, bias) = estimator.coefs_, estimator.intercepts_
            return Perceptron(
                _floats(hidden), _floats(hidden_bias), _per_class(weights), _per_class(bias)
            )
        case _:
            weights, bias = _per_class(estimator.coef_.T), _per_class(estimator.intercept_)
            return Linear(weights, bias, np.array(False))


def _floats(array: NDArray[Any]) -> Matrix:
    return np.ascontiguousarray(array, dtype=np.float32)


def _per_class(scores: NDArray[Any]) -> Matrix:
    """With two classes a learner scores only the second. The first then scores zero."""
    if scores.shape[-1] == 1:
        scores = np.concatenate([np.zeros_like(scores), scores], axis=-1)
    return _floats(scores)


def _tree(fitted: Any, value: NDArray[Any]) -> _Tree:
    tree = fitted.tree_
    return _Tree(tree.feature, tree.threshold, tree.children_left, tree.children_right, value)


def _forest(trees: Sequence[Any]) -> Trees:
    parts = [_tree(tree, tree.tree_.value[:, 0] / len(trees)) for tree in trees]
    return _join(parts, np.zeros(parts[0].value.shape[1]), logits=False)


def _boosting(estimator: Any) -> Trees:
    outputs = np.eye(estimator.estimators_.shape[1]) * estimator.learning_rate
    parts = [
        _tree(tree, _per_class(tree.tree_.value[:, 0] * output))
        for stage in estimator.estimators_
        for tree, output in zip(stage, outputs, strict=True)
    ]
    return _join(parts, np.log(estimator.init_.class_prior_), logits=True)


def _adaboost(estimator: Any) -> Trees:
    count = estimator.n_classes_
    votes = np.where(np.eye(count, dtype=bool), 1, -1 / (count - 1)) / (count - 1)
    shares = estimator.estimator_weights_ / estimator.estimator_weights_.sum()
    parts = [
        _tree(tree, votes[tree.tree_.value[:, 0].argmax(axis=1)] * share)
        # Boosting stops early on a perfect fit, which leaves spare weights.
        for tree, share in zip(estimator.estimators_, shares, strict=False)
    ]
    return _join(parts, np.zeros(count), logits=True)


def _xgboost(estimator: Any) -> Trees:
    booster = json.loads(estimator.get_booster().save_raw("json"))
    model = booster["learner"]["gradient_booster"]["model"]
    outputs = np.eye(max(model["tree_info"]) + 1)
    parts = []
    for tree, output in zip(model["trees"], model["tree_info"], strict=True):
        # One column holds a leaf's value or a split's bound, and a split tests `x < bound`.
        numbers = np.array(tree["split_conditions"], dtype=np.float32)
        left, right = np.array(tree["left_children"]), np.array(tree["right_children"])
        part = _Tree(
            np.array(tree["split_indices"]),
            np.nextafter(numbers, np.float32(-np.inf)),
            left,
            right,
            _per_class(numbers[:, None] * outputs[output]),
        )
        parts.append(_zero_as_missing(part, np.array(tree["default_left"], dtype=bool)))
    # The estimator is built with a base score that is the same for every class.
    return _join(parts, np.zeros(parts[0].value.shape[1]), logits=True)


def _zero_as_missing(tree: _Tree, missing_left: NDArray[np.bool_]) -> _Tree:
    """XGBoost sends an empty cell its own way. Where that differs from zero's, test for it first.

    Features are never negative here, so `x <= 0` finds the empty cells.
    """
    splits = tree.left != LEAF
    differs = splits & (missing_left != (tree.threshold >= 0))
    copies = 1 + differs
    first = np.cumsum(copies) - copies
    source = np.repeat(np.arange(len(copies)), copies)
    left = np.where(splits, first[tree.left], LEAF)[source]
    right = np.where(splits, first[tree.right], LEAF)[source]
    threshold = tree.threshold[source]
    tests = first[differs]
    left[tests] = np.where(missing_left[differs], left[tests], right[tests])
    right[tests] = tests + 1
    threshold[tests] = 0
    moved = replace(tree, feature=tree.feature[source], value=tree.value[source])
    return replace(moved, threshold=threshold, left=left, right=right)


def _join(trees: Sequence[_Tree], bias: NDArray[Any], *, logits: bool) -> Trees:
    def joined(name: str) -> NDArray[Any]:
        return np.concatenate([getattr(tree, name) for tree in trees])

    sizes = [len(tree.left) for tree in trees]
    position = np.concatenate([np.arange(size) for size in sizes])
    leaf = joined("left") == LEAF
    steps = np.column_stack([joined("left"), joined("right")]) - position[:, None]
    # Rounding down keeps `x <= threshold` true for the same single-precision values.
    exact = joined("threshold")
    near = _floats(exact)
    threshold = np.where(near > exact, np.nextafter(near, np.float32(-np.inf)), near)
    # What a walk never reads is zeroed, so that it compresses to nothing.
    return Trees(
        roots=(np.cumsum(sizes) - sizes).astype(np.int32),
        feature=np.where(leaf, LEAF, joined("feature")).astype(np.int32),
        threshold=_floats(np.where(leaf, 0, threshold)),
        steps=np.where(leaf[:, None], 0, steps).astype(np.int32),
        value=_floats(np.where(leaf[:, None], joined("value"), 0)),
        bias=_floats(bias),
        logits=np.array(logits),
    )
