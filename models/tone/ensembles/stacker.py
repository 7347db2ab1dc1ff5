"""The learner on top of Sentisead: from the detectors' opinions and the text to a label."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np

from models.tone.detectors.preprocessing import terms
from models.tone.ensembles.features import entropies, partial_polarities
from models.tone.learners.predictor import Predictor
from models.tone.learners.rows import Rows
from models.tone.learners.training import fit_predictor, new_estimator
from models.tone.learners.vocabulary import Vocabulary
from models.tone.sentiment_model import SEED, Matrix, label_codes, likeliest, one_hot
from models.tone.storage import read_model, reading, write_model
from models.tone.verdict import SENTIMENTS, Sentiment

STACKING_LEARNERS = (
    "forest",
    "boosting",
    "adaboost",
    "xgboost",
    "logistic",
    "svm",
    "lasso",
    "bayes",
    "mlp",
)


def votes(opinions: Matrix) -> list[list[Sentiment]]:
    """Each member's labels, from their probabilities side by side."""
    members = np.hsplit(opinions, opinions.shape[1] // len(SENTIMENTS))
    return [likeliest(probabilities) for probabilities in members]


def hard_labels(opinions: Matrix) -> Matrix:
    """The paper's stacker sees each member's label, and not how sure the member is."""
    return np.hstack([one_hot(labels) for labels in votes(opinions)])


@dataclass
class Stacker:
    kind: ClassVar[str] = "stacker"

    learner: str = "forest"
    bag_of_words: bool = True
    partial_polarity: bool = False
    entropy: bool = False
    seed: int = SEED
    parameters: Mapping[str, Any] = field(default_factory=dict)
    """Passed to the learner, over its defaults."""

    def fit(
        self,
        texts: Sequence[str],
        opinions: Matrix,
        labels: Sequence[Sentiment],
        weights: Matrix | None = None,
    ) -> Self:
        """The opinions must be out-of-fold, or the stacker learns to trust whoever memorises."""
        documents = [terms(text) for text in texts] if self.bag_of_words else []
        self._vocabulary = Vocabulary.learn(documents, min_documents=3, max_terms=2000)
        features = self._features(texts, opinions).for_training()
        estimator = new_estimator(self.learner, self.seed, **self.parameters)
        self._predictor = fit_predictor(estimator, features, label_codes(labels), weights)
        return self

    def probabilities(self, texts: Sequence[str], opinions: Matrix) -> Matrix:
        return self._predictor.probabilities(self._features(texts, opinions))

    def _features(self, texts: Sequence[str], opinions: Matrix) -> Rows:
        columns = [opinions]
        if self.partial_polarity:
            columns.append(partial_polarities(texts))
        if self.entropy:
            columns.append(entropies(texts))
        rows = Rows.of(np.hstack(columns))
        return (
            rows.beside(self._vocabulary.tf_idf(map(terms, texts))) if self.bag_of_words else rows
        )

    def save(self, folder: Path) -> None:
        arrays = self._vocabulary.to_arrays("words") | self._predictor.to_arrays()
        write_model(folder, self.kind, asdict(self), arrays)

    @classmethod
    def load(cls, folder: Path) -> Self:
        settings, arrays = read_model(folder, cls.kind)
        with reading(folder):
            stacker = cls(**settings)
            stacker._vocabulary = Vocabulary.from_arrays(arrays, "words")
            stacker._predictor = Predictor.from_arrays(arrays)
        return stacker
