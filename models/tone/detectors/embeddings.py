"""Word vectors learnt from the training texts, and a text's likeness to four prototypes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from models.tone.detectors.lexicon import everyday_valence, strengths
from models.tone.learners.vocabulary import Vocabulary
from models.tone.sentiment_model import Matrix
from models.tone.storage import Arrays

_DIMENSIONS = 48
_WORDS = 4000


@dataclass(frozen=True)
class Embeddings:
    vocabulary: Vocabulary
    vectors: Matrix
    prototypes: Matrix
    """The directions of positive, negative, subjective and neutral words."""

    @staticmethod
    def learn(documents: Sequence[Sequence[str]], seed: int) -> "Embeddings":
        """Factor the positive pointwise mutual information of words that share a text."""
        from scipy.sparse import csr_matrix
        from sklearn.utils.extmath import randomized_svd

        vocabulary = Vocabulary.learn(documents, min_documents=3, max_terms=_WORDS)
        present = csr_matrix(vocabulary.counts(documents).for_training()).sign()
        pairs = (present.T @ present).tocoo()
        totals = np.asarray(pairs.sum(axis=1)).ravel()
        pairs.data = np.log(pairs.data * totals.sum() / (totals[pairs.row] * totals[pairs.col]))
        information = pairs.tocsr().maximum(0)
        size = min(_DIMENSIONS, len(vocabulary))
        left, weights, _ = randomized_svd(information, size, n_iter=3, random_state=seed)
        # Saved in half precision, so rounded now: a loaded model must answer as this one does.
        vectors = _unit(left * np.sqrt(weights)).astype(np.float16).astype(np.float32)

        signs = np.sign([strengths().get(word, 0) for word in vocabulary.columns])
        plain = np.array([word not in everyday_valence() for word in vocabulary.columns])
        members = np.array([signs > 0, signs < 0, signs != 0, plain & (signs == 0)])
        return Embeddings(vocabulary, vectors, _unit(members.astype(np.float32) @ vectors))

    def likeness(self, documents: Sequence[Sequence[str]]) -> Matrix:
        """The cosine of each text's summed vectors with each prototype."""
        return _unit(self.vocabulary.counts(documents).times(self.vectors)) @ self.prototypes.T

    def to_arrays(self) -> Arrays:
        arrays: Arrays = {"vectors": self.vectors.astype(np.float16), "prototypes": self.prototypes}
        return arrays | self.vocabulary.to_arrays("embedded")

    @staticmethod
    def from_arrays(arrays: Arrays) -> "Embeddings":
        vocabulary = Vocabulary.from_arrays(arrays, "embedded")
        return Embeddings(vocabulary, arrays["vectors"].astype(np.float32), arrays["prototypes"])


def _unit(rows: Matrix) -> Matrix:
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    return np.asarray(rows / np.maximum(lengths, 1e-9), dtype=np.float32)
