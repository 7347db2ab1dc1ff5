"""A detector in the style of SentiCR (Ahmed et al.): TF-IDF, SMOTE and gradient boosting."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np

from models.tone.detectors.preprocessing import terms
from models.tone.learners.predictor import Predictor
from models.tone.learners.training import fit_predictor, new_estimator
from models.tone.learners.vocabulary import Vocabulary
from models.tone.sentiment_model import SEED, Integers, Matrix, SentimentModel, label_codes
from models.tone.storage import read_model, reading, write_model
from models.tone.verdict import Sentiment

# Sampling a tenth of the terms at each split trains several times faster and scores no worse.
_BOOSTING = {"n_estimators": 120, "max_depth": 5, "learning_rate": 0.2, "max_features": 0.1}
_NEIGHBOURS = 5


class SentiCR(SentimentModel):
    kind = "senticr"
    _vocabulary: Vocabulary
    _predictor: Predictor

    def __init__(self, seed: int = SEED) -> None:
        self.seed = seed

    def fit(self, texts: Sequence[str], labels: Sequence[Sentiment]) -> Self:
        documents = [terms(text) for text in texts]
        self._vocabulary = Vocabulary.learn(documents, min_documents=3, max_terms=3000)
        features = self._vocabulary.tf_idf(documents).for_training()
        features, codes = oversample(features, label_codes(labels), self.seed)
        estimator = new_estimator("boosting", self.seed, **_BOOSTING)
        self._predictor = fit_predictor(estimator, features, codes)
        return self

    def probabilities(self, texts: Sequence[str]) -> Matrix:
        return self._predictor.probabilities(self._vocabulary.tf_idf(map(terms, texts)))

    def save(self, folder: Path) -> None:
        arrays = self._vocabulary.to_arrays("words") | self._predictor.to_arrays()
        write_model(folder, self.kind, {"seed": self.seed}, arrays)

    @classmethod
    def load(cls, folder: Path) -> Self:
        settings, arrays = read_model(folder, cls.kind)
        with reading(folder):
            detector = cls(**settings)
            detector._vocabulary = Vocabulary.from_arrays(arrays, "words")
            detector._predictor = Predictor.from_arrays(arrays)
        return detector


def oversample(features: Any, codes: Integers, seed: int) -> tuple[Any, Integers]:
    """Grow each small class to half the size of the largest, with SMOTE."""
    from imblearn.over_sampling import SMOTE

    sizes = np.bincount(codes)
    goal = int(sizes.max(initial=0)) // 2
    goals = {code: goal for code, size in enumerate(sizes) if _NEIGHBOURS < size < goal}
    if not goals:
        return features, codes
    smote = SMOTE(sampling_strategy=goals, k_neighbors=_NEIGHBOURS, random_state=seed)
    features, codes = smote.fit_resample(features, codes)
    return features, codes
