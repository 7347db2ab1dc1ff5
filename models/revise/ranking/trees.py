"""Boosted trees as plain arrays, so that using them needs only NumPy."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
ABSENT = -1.0
TREE_ARRAYS = ("roots", "feature", "left", "right", "value")


def matrix(rows: Sequence[Mapping[str, float]], names: Sequence[str]) -> Floats:
    columns = {name: column for column, name in enumerate(names)}
    table = np.full((len(rows), len(names)), ABSENT, dtype=np.float32)
    for line, row in zip(table, rows, strict=True):
        known = row.keys() & columns.keys()
        line[[columns[name] for name in known]] = [row[name] for name in known]
    return table


@dataclass(frozen=True)
class Trees:
    """One entry per node. A leaf is both of its own children."""

    names: tuple[str, ...]
    roots: NDArray[np.int32]
    feature: NDArray[np.int32]
    left: NDArray[np.int32]
    right: NDArray[np.int32]
    value: Floats
    """A leaf's log odds, or the value below which a row goes left."""

    def log_odds(self, table: Floats) -> Floats:
        nodes = np.tile(self.roots, (len(table), 1))
        rows = np.arange(len(table))[:, None]
        # Children come after their parent, so this ends.
        while True:
            low = table[rows, self.feature[nodes]] < self.value[nodes]
            reached = np.where(low, self.left[nodes], self.right[nodes])
            if np.array_equal(reached, nodes):
                total: Floats = self.value[nodes].sum(axis=1)
                return total
            nodes = reached
