"""Fitting a scorer and its threshold, and trying both on groups that they never saw."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from eval.recipes.answers.samples import Case
from models.revise.ranking.answers import score_of
from models.revise.ranking.answers_weights import Scorer
from models.revise.ranking.calibration import Calibration
from models.revise.ranking.ranker import PROMPTED, STATED, TUNED

Floats = NDArray[np.float64]
TARGET_ADOPTION = 0.73
"""A little over what is promised, because a threshold chosen on a few hundred rows is noisy."""
_FEWEST_POSTS = 20
_RIDGE = 1.0
_LEAST_WEIGHTS = {"agrees": 0.1, "agreeing_score": 0.0}
"""A second opinion that agrees is evidence for an edit, whatever a small sample suggests."""
_UNPROVEN_THRESHOLD = 0.6
_AGREEMENT = ("agrees", "agreeing_score")
_EDIT = ("added", "removed", "only_removes", "unsaid", "invented", "places")
_COMMENT = ("adds_what_is_said", "removes_what_is_said", "comment_length", "question")
_SEARCH = (
    "log_probability",
    "mean_log_probability",
    "share_of_probability",
    "probability_unchanged",
)
FEATURES = {
    STATED: ("claim", "written", *_AGREEMENT),
    PROMPTED: (*_AGREEMENT, *_EDIT, *_COMMENT),
    TUNED: (*_AGREEMENT, *_EDIT, *_COMMENT, *_SEARCH, "distance"),
}


@dataclass(frozen=True)
class Tally:
    comments: int
    posts: int
    adopted: float

    def __str__(self) -> str:
        share = f"{self.adopted / self.posts:.1%}" if self.posts else "none"
        return (
            f"{self.comments:,} comments, {self.posts / self.comments:.1%} posts, {share} adopted"
        )


def fit_scorer(setup: str, cases: Sequence[Case]) -> Scorer:
    """Ridge logistic regression. scikit-learn's cannot bound a weight."""
    names, samples = FEATURES[setup], [sample for case in cases for sample in case.samples]
    table = np.array([[1.0, *(sample.facts[name] for name in names)] for sample in samples])
    adopted = np.array([sample.adopted for sample in samples])
    ridge = np.array([0.0, *[_RIDGE] * len(names)])

    def loss(weights: Floats) -> tuple[float, Floats]:
        odds = table @ weights
        value = np.sum(np.logaddexp(0, odds) - adopted * odds) + ridge @ weights**2 / 2
        return value, table.T @ (expit(odds) - adopted) + ridge * weights

    bounds = [(_LEAST_WEIGHTS.get(name), None) for name in ("intercept", *names)]
    fitted = minimize(loss, np.zeros(len(ridge)), jac=True, bounds=bounds).x
    intercept, *weights = fitted.round(3).tolist()
    scorer = Scorer(
        intercept=intercept, weights=dict(zip(names, weights, strict=True)), threshold=1
    )
    return scorer.model_copy(update={"threshold": _threshold(_best_answers(setup, scorer, cases))})


def _best_answers(setup: str, scorer: Scorer, cases: Sequence[Case]) -> list[tuple[float, float]]:
    """Each answered comment's confidence, and its adoption."""
    confidence = Calibration(1, 0, scorer.threshold).confidence
    scored = (
        [(confidence(score_of(setup, scorer, s.facts, s.twin)), s.adopted) for s in case.samples]
        for case in cases
    )
    return [max(answers, key=lambda answer: answer[0]) for answers in scored if answers]


def _threshold(answers: list[tuple[float, float]]) -> float:
    """The lowest that meets the target. Where none does, each answer needs good odds of its own."""
    confidence, adopted = np.array(answers).T
    for threshold in np.arange(0.4, _UNPROVEN_THRESHOLD, 0.005).round(3):
        posts = adopted[confidence >= threshold]
        if len(posts) >= _FEWEST_POSTS and posts.mean() >= TARGET_ADOPTION:
            return float(threshold)
    return _UNPROVEN_THRESHOLD


def tally(setup: str, scorer: Scorer, cases: Sequence[Case]) -> Tally:
    answers = _best_answers(setup, scorer, cases)
    posts = [adopted for confidence, adopted in answers if confidence >= scorer.threshold]
    return Tally(len(cases), len(posts), sum(posts))


def left_out(setup: str, cases: Sequence[Case]) -> Tally:
    """Each group is judged by weights and a threshold that were fitted on the others."""
    tallies = [
        tally(
            setup,
            fit_scorer(setup, [case for case in cases if case.group != group]),
            [case for case in cases if case.group == group],
        )
        for group in sorted({case.group for case in cases})
    ]
    return Tally(len(cases), sum(t.posts for t in tallies), sum(t.adopted for t in tallies))
