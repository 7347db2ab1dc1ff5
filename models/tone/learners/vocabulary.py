"""TF-IDF, as scikit-learn computes it with sublinear counts."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from models.tone.learners.rows import Rows
from models.tone.sentiment_model import Matrix
from models.tone.storage import Arrays


class Vocabulary:
    def __init__(self, terms: Sequence[str], idf: Matrix) -> None:
        self.columns = {term: column for column, term in enumerate(terms)}
        self.idf = idf

    def __len__(self) -> int:
        return len(self.columns)

    @staticmethod
    def learn(
        documents: Sequence[Sequence[str]], *, min_documents: int, max_terms: int
    ) -> "Vocabulary":
        counts = Counter(term for document in documents for term in set(document))
        common = [term for term, count in counts.items() if count >= min_documents]
        terms = sorted(sorted(common, key=lambda term: (-counts[term], term))[:max_terms])
        idf = [math.log((1 + len(documents)) / (1 + counts[term])) + 1 for term in terms]
        # Learners refuse a matrix with no column, which a handful of texts can give.
        return Vocabulary(terms or [""], np.array(idf or [1], dtype=np.float32))

    def counts(self, documents: Iterable[Sequence[str]]) -> Rows:
        found = [[self.columns[t] for t in document if t in self.columns] for document in documents]
        rows = np.repeat(np.arange(len(found)), [len(columns) for columns in found])
        columns = np.array([column for columns in found for column in columns], dtype=np.int64)
        cells, count = np.unique(rows * len(self) + columns, return_counts=True)
        row, column = np.divmod(cells, len(self))
        return Rows(row, column, count.astype(np.float32), len(found), len(self))

    def tf_idf(self, documents: Iterable[Sequence[str]]) -> Rows:
        counts = self.counts(documents)
        value = (1 + np.log(counts.value)) * self.idf[counts.column]
        value /= np.sqrt(np.bincount(counts.row, weights=value**2))[counts.row]
        return Rows(counts.row, counts.column, value, counts.height, counts.width)

    def to_arrays(self, name: str) -> Arrays:
        # No term holds a line break.
        text = "\n".join(self.columns).encode("utf-8")
        return {f"{name}.terms": np.frombuffer(text, dtype=np.uint8), f"{name}.idf": self.idf}

    @staticmethod
    def from_arrays(arrays: Arrays, name: str) -> "Vocabulary":
        terms = arrays[f"{name}.terms"].tobytes().decode("utf-8").split("\n")
        return Vocabulary(terms, arrays[f"{name}.idf"])
