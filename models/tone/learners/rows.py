"""A sparse feature matrix. SciPy's would add its import time to every run of the bot."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from models.tone.sentiment_model import Integers, Matrix


@dataclass(frozen=True)
class Rows:
    """Cell `(row[i], column[i])` holds `value[i]`. No cell is listed twice."""

    row: Integers
    column: Integers
    value: Matrix
    height: int
    width: int

    @staticmethod
    def of(dense: Matrix) -> "Rows":
        row, column = np.nonzero(dense)
        return Rows(row, column, dense[row, column].astype(np.float32), *dense.shape)

    def beside(self, other: "Rows") -> "Rows":
        return Rows(
            np.concatenate([self.row, other.row]),
            np.concatenate([self.column, other.column + self.width]),
            np.concatenate([self.value, other.value]),
            self.height,
            self.width + other.width,
        )

    def times(self, weights: Matrix) -> Matrix:
        product = np.zeros((self.height, weights.shape[1]), dtype=np.float32)
        np.add.at(product, self.row, weights[self.column] * self.value[:, None])
        return product

    def dense(self, start: int, stop: int) -> Matrix:
        stop = min(stop, self.height)
        block = np.zeros((stop - start, self.width), dtype=np.float32)
        inside = (self.row >= start) & (self.row < stop)
        block[self.row[inside] - start, self.column[inside]] = self.value[inside]
        return block

    def for_training(self) -> Any:
        """The matrix as scikit-learn trains on it fastest: sparse, unless it is mostly full."""
        from scipy.sparse import csr_matrix

        if 4 * len(self.value) > self.height * self.width:
            return self.dense(0, self.height)
        return csr_matrix((self.value, (self.row, self.column)), shape=(self.height, self.width))
