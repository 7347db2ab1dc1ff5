"""The confidence and the threshold, from what scorers post in organisations that they never saw."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from eval.live.threads import LiveThread
from eval.recipes.ranker.fit import Training
from eval.recipes.ranker.left_out import suggester_with
from models.revise.ranking.calibration import (
    TARGET_PRECISION,
    Calibration,
    fit_curve,
    safe_threshold,
)
from models.revise.ranking.scorer import UNCALIBRATED, Scorer

_WORTH_DECIDING = -0.8
"""A thread whose options all score less is far from any threshold, so it is not run again."""


@dataclass(frozen=True)
class Result:
    """The edit that the bot would offer on one thread."""

    organisation: str
    score: float
    adopted: bool
    postable: bool
    """The threshold alone decides whether it is posted."""


def left_out_results(
    training: Training, organisation: str, scorer: Scorer, threads: Mapping[Any, LiveThread]
) -> Iterator[Result]:
    suggester = suggester_with(scorer)
    for case, scores in training.scores(scorer.trees, organisation):
        if not scores:
            continue
        if max(scores) < _WORTH_DECIDING:
            best = case.choices[scores.index(max(scores))]
            yield Result(organisation, max(scores), best.fate.adopted, postable=False)
            continue
        thread = threads[case.key]
        verdict = suggester.decide(thread.request, regardless=False)
        if verdict.revised is not None and verdict.rests_on_threshold:
            adopted = thread.fate(verdict.revised).adopted
            yield Result(organisation, verdict.choice.score, adopted, postable=True)


def calibration_of(results: Sequence[Result]) -> Calibration:
    curve = fit_curve([r.score for r in results], [r.adopted for r in results], UNCALIBRATED)
    postable = [each for each in results if each.postable]
    confidences = [curve.confidence(each.score) for each in postable]
    found = safe_threshold([each.adopted for each in postable], confidences) if postable else None
    return replace(curve, threshold=found or TARGET_PRECISION)


def posts(results: Sequence[Result], curve: Calibration) -> list[Result]:
    return [r for r in results if r.postable and curve.confidence(r.score) >= curve.threshold]
