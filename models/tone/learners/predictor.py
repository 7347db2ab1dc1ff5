"""Fitted learners as plain arrays: they outlive library versions and load in milliseconds."""

from dataclasses import dataclass, fields, replace

import numpy as np
from numpy.typing import NDArray

from models.tone.learners.rows import Rows
from models.tone.sentiment_model import Integers, Matrix, softmax
from models.tone.storage import Arrays
from models.tone.verdict import SENTIMENTS

LEAF = -1
_CELLS_AT_ONCE = 1_000_000


@dataclass(frozen=True)
class Trees:
    """Trees laid end to end. A row's score is `bias` plus the `value` of each leaf it reaches."""

    roots: NDArray[np.int32]
    feature: NDArray[np.int32]
    threshold: Matrix
    steps: NDArray[np.int32]
    """How far on a node's children lie: first that for `x <= threshold`, then the other."""
    value: Matrix
    bias: Matrix
    logits: NDArray[np.bool_]
    """Whether the scores need a softmax to be probabilities."""

    def __post_init__(self) -> None:
        # Forward steps guarantee that a walk ends, whatever a file holds.
        if (self.steps[self.feature != LEAF] <= 0).any():
            raise ValueError("a tree loops")

    def probabilities(self, rows: Rows) -> Matrix:
        scores = np.empty((rows.height, len(self.bias)), dtype=np.float32)
        batch = 1 + _CELLS_AT_ONCE // max(rows.width, 16 * len(self.roots))
        for start in range(0, rows.height, batch):
            leaves = self._leaves(rows.dense(start, start + batch))
            reached = self.value.take(leaves, axis=0)
            scores[start : start + batch] = self.bias + reached.sum(axis=0, dtype=np.float64)
        return softmax(scores) if self.logits else scores

    def _leaves(self, block: Matrix) -> Integers:
        """Walk every row down every tree at once, dropping the walks that have ended."""
        height, width = block.shape
        cells, steps = block.ravel(), self.steps.ravel()
        node = np.repeat(self.roots.astype(np.int64), height)
        row_start = np.tile(np.arange(height) * width, len(self.roots))
        walk = np.arange(len(node))
        leaves = np.empty_like(node)
        while len(node):
            feature = self.feature.take(node)
            going = np.flatnonzero(feature != LEAF)
            # A leaf steps nowhere, so dropping can wait until it pays.
            if len(going) < 0.7 * len(node):
                leaves[walk] = node
                walk, node = walk.take(going), node.take(going)
                row_start, feature = row_start.take(going), feature.take(going)
            above = cells.take(row_start + feature) > self.threshold.take(node)
            node += steps.take(2 * node + above)
        return leaves.reshape(len(self.roots), height)


@dataclass(frozen=True)
class Linear:
    weights: Matrix
    bias: Matrix
    binary: NDArray[np.bool_]
    """Whether a feature counts only as present or absent."""

    def probabilities(self, rows: Rows) -> Matrix:
        if self.binary:
            rows = replace(rows, value=(rows.value > 0).astype(np.float32))
        return softmax(rows.times(self.weights) + self.bias)


@dataclass(frozen=True)
class Perceptron:
    hidden: Matrix
    hidden_bias: Matrix
    weights: Matrix
    bias: Matrix

    def probabilities(self, rows: Rows) -> Matrix:
        hidden = np.maximum(rows.times(self.hidden) + self.hidden_bias, 0)
        return softmax(hidden @ self.weights + self.bias)


@dataclass(frozen=True)
class Gaussians:
    means: Matrix
    variances: Matrix
    priors: Matrix

    def probabilities(self, rows: Rows) -> Matrix:
        dense = rows.dense(0, rows.height).astype(np.float64)
        distances = [
            ((dense - mean) ** 2 / variance + np.log(variance)).sum(axis=1)
            for mean, variance in zip(self.means, self.variances, strict=True)
        ]
        return softmax(np.log(self.priors) - np.column_stack(distances) / 2)


Form = Trees | Linear | Perceptron | Gaussians
_FORMS: dict[str, type[Form]] = {
    "trees": Trees,
    "linear": Linear,
    "perceptron": Perceptron,
    "gaussians": Gaussians,
}


@dataclass(frozen=True)
class Predictor:
    form: Form
    classes: Integers
    """The sentiments seen in training. The others get no probability."""

    def probabilities(self, rows: Rows) -> Matrix:
        result = np.zeros((rows.height, len(SENTIMENTS)), dtype=np.float32)
        result[:, self.classes] = self.form.probabilities(rows)
        return result

    def to_arrays(self) -> Arrays:
        name = next(name for name, form in _FORMS.items() if isinstance(self.form, form))
        parts = {f"{name}.{part.name}": getattr(self.form, part.name) for part in fields(self.form)}
        return {"classes": self.classes, **parts}

    @staticmethod
    def from_arrays(arrays: Arrays) -> "Predictor":
        for name, form in _FORMS.items():
            if any(key.startswith(f"{name}.") for key in arrays):
                parts = (arrays[f"{name}.{part.name}"] for part in fields(form))
                return Predictor(form(*parts), arrays["classes"])
        raise ValueError("it holds no fitted learner")
