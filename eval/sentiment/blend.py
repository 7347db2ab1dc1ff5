"""Our attempt on the best fine-tuned scores: average some members, chosen on validation texts."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from eval.runs.memo import Memo, shallow_code
from eval.sentiment.cases import tone_matrix
from eval.sentiment.holdout import Holdout, labelled
from models.scores import macro_f1
from models.tone.catalog import new_model
from models.tone.load import load_classifier
from models.tone.pretrained.finetuned import FineTunedEncoder
from models.tone.sentiment_model import NEUTRAL, Matrix, likeliest, one_hot
from models.tone.verdict import SENTIMENTS

_SHALLOW_MEMBERS = ("sentisead-forest-b", "senti4sd")
# Dividing by a power of each class's share favours rare classes, as macro-F1 does.
_BALANCES = (0.0, 0.5, 1.0)


@dataclass(frozen=True)
class Blend:
    members: tuple[str, ...]
    balance: float
    probabilities: Matrix
    """For the validation texts, then the test texts."""


def members(
    holdout: Holdout, memo: Memo, encoders: Mapping[str, FineTunedEncoder], seed: int
) -> dict[str, Matrix]:
    found = {name: holdout.fine_tuned(memo, recipe) for name, recipe in encoders.items()}
    found |= {name: _shallow(holdout, memo, name, seed) for name in _SHALLOW_MEMBERS}
    shipped = tone_matrix(holdout.asked, load_classifier(None, None))
    if holdout.name == "code":
        shipped[:, NEUTRAL] += shipped[:, SENTIMENTS.index("positive")]
    return {"shipped": shipped, **found}


def _shallow(holdout: Holdout, memo: Memo, name: str, seed: int) -> Matrix:
    training = labelled(holdout.train)
    return memo.matrix(
        [shallow_code(), name, seed, training, holdout.asked],
        lambda: new_model(name, seed=seed).fit(*training).probabilities(holdout.asked),
    )


def best_blend(holdout: Holdout, opinions: Mapping[str, Matrix]) -> Blend:
    """Of equals, the blend with more members wins: a small validation split is noisy."""
    shares = one_hot(labelled(holdout.train)[1]).mean(axis=0)
    truth = labelled(holdout.valid)[1]

    def blend(names: tuple[str, ...], balance: float) -> Blend:
        weights = np.divide(1, shares**balance, out=np.zeros_like(shares), where=shares > 0)
        scores = (np.mean([opinions[name] for name in names], axis=0) + 1e-6) * weights
        return Blend(names, balance, scores / scores.sum(axis=1, keepdims=True))

    blends = (
        blend(names, balance)
        for size in range(len(opinions), 0, -1)
        for names in combinations(opinions, size)
        for balance in _BALANCES
    )
    return max(blends, key=lambda b: macro_f1(truth, likeliest(b.probabilities[: len(truth)])))
