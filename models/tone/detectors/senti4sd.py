"""A detector in the style of Senti4SD (Calefato et al.): an SVM over three kinds of feature."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Self

import numpy as np

from models.tone.detectors.embeddings import Embeddings
from models.tone.detectors.lexicon import everyday_valence, is_emoticon, stem, strengths
from models.tone.detectors.sentistrength import balance, feelings
from models.tone.detectors.words import MENTION, NEGATIONS, Reading, read
from models.tone.learners.predictor import Predictor
from models.tone.learners.rows import Rows
from models.tone.learners.training import fit_predictor, new_estimator, require_texts
from models.tone.learners.vocabulary import Vocabulary
from models.tone.sentiment_model import SEED, Integers, Matrix, SentimentModel, label_codes
from models.tone.storage import read_model, reading, write_model
from models.tone.verdict import SENTIMENTS, Sentiment

_LAUGHTER = re.compile(r"a?(?:ha|he){2,}h?|lo+l|lmf?ao|rofl")
_SVM = {"C": 0.3, "class_weight": "balanced"}
# One penalty covers all features, so their scales say how far each kind is trusted.
_WORD_SCALE, _PAIR_SCALE, _COUNT_SCALE = 0.3, 0.1, 0.4
_COUNTS = 28


class Senti4SD(SentimentModel):
    kind = "senti4sd"
    _grams: Vocabulary
    _telling: Matrix
    _embeddings: Embeddings
    _predictor: Predictor

    def __init__(self, seed: int = SEED) -> None:
        self.seed = seed

    def fit(self, texts: Sequence[str], labels: Sequence[Sentiment]) -> Self:
        require_texts(len(texts))
        readings = [read(text) for text in texts]
        grams = [_n_grams(text) for text in readings]
        self._grams = Vocabulary.learn(grams, min_documents=2, max_terms=30_000)
        self._telling = _how_telling(self._grams, grams, label_codes(labels))
        self._embeddings = Embeddings.learn([text.tokens for text in readings], self.seed)
        features = self._features(readings).for_training()
        estimator = new_estimator("svm", self.seed, **_SVM)
        self._predictor = fit_predictor(estimator, features, label_codes(labels))
        return self

    def probabilities(self, texts: Sequence[str]) -> Matrix:
        return self._predictor.probabilities(self._features([read(text) for text in texts]))

    def _features(self, readings: Sequence[Reading]) -> Rows:
        counts = [[*_lexicon_counts(text), *_style_counts(text)] for text in readings]
        scaled = np.log1p(np.array(counts, dtype=np.float32).reshape(-1, _COUNTS)) * _COUNT_SCALE
        likeness = self._embeddings.likeness([text.tokens for text in readings])
        present = self._grams.counts(map(_n_grams, readings))
        grams = replace(present, value=self._telling[present.column])
        return grams.beside(Rows.of(np.hstack([scaled, likeness], dtype=np.float32)))

    def save(self, folder: Path) -> None:
        arrays = self._grams.to_arrays("grams") | self._embeddings.to_arrays()
        arrays |= {"telling": self._telling} | self._predictor.to_arrays()
        write_model(folder, self.kind, {"seed": self.seed}, arrays)

    @classmethod
    def load(cls, folder: Path) -> Self:
        settings, arrays = read_model(folder, cls.kind)
        with reading(folder):
            detector = cls(**settings)
            detector._grams = Vocabulary.from_arrays(arrays, "grams")
            detector._telling = arrays["telling"]
            detector._embeddings = Embeddings.from_arrays(arrays)
            detector._predictor = Predictor.from_arrays(arrays)
        return detector


def _n_grams(text: Reading) -> list[str]:
    stems = [stem(token) for token in text.tokens]
    return stems + [f"{first} {second}" for first, second in pairwise(stems)]


def _how_telling(grams: Vocabulary, documents: Sequence[Sequence[str]], codes: Integers) -> Matrix:
    """Each n-gram's log ratio between its likeliest class and its least likely one."""
    present = grams.counts(documents)
    counts = np.ones((len(SENTIMENTS), len(grams)))
    np.add.at(counts, (codes[present.row], present.column), 1)
    shares = (counts / counts.sum(axis=1, keepdims=True))[np.unique(codes)]
    scales = [_PAIR_SCALE if " " in gram else _WORD_SCALE for gram in grams.columns]
    return np.asarray(np.ptp(np.log(shares), axis=0) * scales, dtype=np.float32)


def _lexicon_counts(text: Reading) -> list[float]:
    scores = [score for sentence in text.sentences for score in feelings(sentence)]
    valence = everyday_valence()
    ratings = [valence[token] for token in text.tokens if token in valence]
    faces = [strengths()[token] for token in text.tokens if is_emoticon(token)]
    exclaimed = "!" in text.tokens or "!!" in text.tokens
    counts: list[float] = [not scores]
    for sign in (1, -1):
        ours = [score * sign for score in scores if score * sign > 0]
        everyday = [rating * sign for rating in ratings if rating * sign > 0]
        counts += [
            len(ours),
            sum(ours),
            max(ours, default=0),
            bool(scores) and scores[-1] * sign > 0,
            bool(faces) and faces[-1] * sign > 0,
            bool(ours) and exclaimed,
            balance(scores) * sign > 0,
            sum(everyday),
            max(everyday, default=0),
        ]
    return counts


def _style_counts(text: Reading) -> list[float]:
    tokens = text.tokens
    return [
        text.shouted,
        text.stretched,
        sum(_LAUGHTER.fullmatch(token) is not None for token in tokens),
        tokens.count("!!") + tokens.count("??") + tokens.count("?!"),
        tokens.count("?"),
        tokens.count(MENTION),
        tokens[-1:] in (("!",), ("!!",)),
        sum(token in NEGATIONS for token in tokens),
        math.sqrt(len(tokens)),
    ]
