"""Our attempt on the best fine-tuned scores: average some members, chosen on validation texts."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from eval.runs.memo import Memo, shallow_code
from eval.sentiment.cases import tone_matrix
from eval.sentiment.holdout import Holdout, labelled
from models.tone.catalog import new_model
from models.tone.load import load_classifier
from models.tone.pretrained.finetuned import FineTunedEncoder
from models.tone.sentiment_model import Matrix, one_hot

_SHALLOW_MEMBERS = ("sentisead-forest-b", "senti4sd")
_SHIPPED_TUNED_ON = ("code", "github")
# Dividing by a power of each class's share favours rare classes, as macro-F1 does.
# The first of equals wins.
_BALANCES = (0.5, 0.0, 1.0)


@dataclass(frozen=True)
class Blend:
    members: tuple[str, ...]
    balance: float
    probabilities: Matrix
    """For the validation texts, then the test texts."""


def members(
    holdout: Holdout, memo: Memo, encoders: Mapping[str, FineTunedEncoder], seed: int
) -> dict[str, Matrix]:
    """No member was tuned on the validation texts, so an encoder gives its last epoch."""
    found = {name: holdout.epochs(memo, recipe)[-1] for name, recipe in encoders.items()}
    found |= {name: _shallow(holdout, memo, name, seed) for name in _SHALLOW_MEMBERS}
    if holdout.name not in _SHIPPED_TUNED_ON:
        found["shipped"] = tone_matrix(holdout.asked, load_classifier(None, None))
    return found


def _shallow(holdout: Holdout, memo: Memo, name: str, seed: int) -> Matrix:
    training = labelled(holdout.train)
    return memo.matrix(
        [shallow_code(), name, seed, training, holdout.asked],
        lambda: new_model(name, seed=seed).fit(*training).probabilities(holdout.asked),
    )


def best_blend(holdout: Holdout, opinions: Mapping[str, Matrix]) -> Blend:
    """Members are chosen by log loss, which a small split measures more steadily than macro-F1."""
    shares = one_hot(labelled(holdout.train)[1]).mean(axis=0)
    truth = one_hot(labelled(holdout.valid)[1])

    def blend(names: tuple[str, ...], balance: float) -> Blend:
        weights = np.divide(1, shares**balance, out=np.zeros_like(shares), where=shares > 0)
        scores = (np.mean([opinions[name] for name in names], axis=0) + 1e-6) * weights
        return Blend(names, balance, scores / scores.sum(axis=1, keepdims=True))

    def log_loss(names: tuple[str, ...]) -> float:
        given = (blend(names, 0).probabilities[: len(truth)] * truth).sum(axis=1)
        return float(-np.log(given + 1e-6).mean())

    sizes = range(len(opinions), 0, -1)
    chosen = min((names for size in sizes for names in combinations(opinions, size)), key=log_loss)
    blends = (blend(chosen, balance) for balance in _BALANCES)
    return max(blends, key=lambda each: holdout.validation_score(each.probabilities))
