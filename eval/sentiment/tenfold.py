"""Sentisead's protocol: each fold is labelled by models trained on the other nine."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from functools import partial

import numpy as np

from eval.datasets.sentiment import Unit
from eval.runs.memo import Memo, shallow_code
from eval.sentiment.encoders import fine_tuned
from eval.sentiment.holdout import labelled
from models.tone.catalog import STACKERS, sentisead_encoder
from models.tone.detectors.panel import DETECTORS, new_detector
from models.tone.ensembles.majority import ELECTORATES, vote_shares
from models.tone.ensembles.stacker import Stacker, hard_labels
from models.tone.ensembles.transformer import with_votes
from models.tone.sentiment_model import Integers, Matrix
from models.tone.verdict import SENTIMENTS, Sentiment


class TenFold:
    """One dataset's systems. Each gives a row of probabilities per unit."""

    def __init__(self, units: Sequence[Unit], memo: Memo, seed: int) -> None:
        self.units = units
        self.fold_of = np.array([unit.fold for unit in units], dtype=np.int64)
        self._texts, self._labels = labelled(units)
        self._memo = memo
        self._seed = seed

    def shallow(self, name: str) -> Matrix:
        """A detector, a vote or a stacker, by its name in the catalog."""
        if name in DETECTORS:
            return self._each_fold(partial(self._detector, name))
        if name in ELECTORATES:
            return vote_shares(np.hstack([self.shallow(voter) for voter in ELECTORATES[name]]))
        stacker = Stacker(*STACKERS[name], seed=self._seed)
        return self._each_fold(partial(self._stacker, stacker, hard_labels(self._opinions())))

    def transformer(
        self,
        encoder: str,
        *,
        ensembler: bool,
        peers: Sequence[str] = (),
        folds: Sequence[int] | None = None,
    ) -> Matrix:
        """The rows of folds that are not asked for hold NaN."""
        texts = self._texts
        if ensembler:
            others = [self.transformer(peer, ensembler=False) for peer in peers]
            texts = with_votes(texts, np.hstack([self._opinions(), *others]))
        recipe = sentisead_encoder(encoder, self._seed)

        def judge(seen: Integers, unseen: Integers) -> Matrix:
            training = [texts[i] for i in seen], self._labels_of(seen)
            return fine_tuned(self._memo, recipe, training, [texts[i] for i in unseen])

        return self._each_fold(judge, folds)

    def _opinions(self) -> Matrix:
        """The paper's matrix: every detector's out-of-fold opinion, computed once."""
        return np.hstack([self.shallow(name) for name in DETECTORS])

    def _detector(self, name: str, seen: Integers, unseen: Integers) -> Matrix:
        texts, labels, asked = self._texts_of(seen), self._labels_of(seen), self._texts_of(unseen)
        return self._memo.matrix(
            [shallow_code(), name, self._seed, texts, labels, asked],
            lambda: new_detector(name, self._seed).fit(texts, labels).probabilities(asked),
        )

    def _stacker(self, recipe: Stacker, votes: Matrix, seen: Integers, unseen: Integers) -> Matrix:
        def compute() -> Matrix:
            stacker = replace(recipe).fit(self._texts_of(seen), votes[seen], self._labels_of(seen))
            return stacker.probabilities(self._texts_of(unseen), votes[unseen])

        data = [self._texts, self._labels, self.fold_of.tolist(), unseen.tolist()]
        return self._memo.matrix([shallow_code(), asdict(recipe), data], compute)

    def _each_fold(
        self, judge: Callable[[Integers, Integers], Matrix], folds: Sequence[int] | None = None
    ) -> Matrix:
        result = np.full((len(self.units), len(SENTIMENTS)), np.nan, dtype=np.float32)
        for fold in np.unique(self.fold_of):
            if folds is None or fold in folds:
                unseen = np.flatnonzero(self.fold_of == fold)
                result[unseen] = judge(np.flatnonzero(self.fold_of != fold), unseen)
        return result

    def _texts_of(self, indices: Integers) -> list[str]:
        return [self._texts[index] for index in indices]

    def _labels_of(self, indices: Integers) -> list[Sentiment]:
        return [self._labels[index] for index in indices]
