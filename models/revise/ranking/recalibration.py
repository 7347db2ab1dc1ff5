"""Setting a ranker's confidence and threshold by what authors really did."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from models.revise.ranking.calibration import (
    SAFE_MARGIN,
    TARGET_PRECISION,
    fit_curve,
    safe_threshold,
)
from models.revise.ranking.ranker import SETUPS, Ranker
from models.scores import same_code

_ENOUGH_TO_JUDGE = 300
"""A smaller group posts too little for its own precision to mean much."""
_PRIOR_ROWS = 10
"""How many rows the earlier precision of spelled-out edits counts for."""


@dataclass(frozen=True)
class Outcome:
    """The ranker's best option for one comment that asks for a change, and its fate."""

    setup: str
    score: float
    spelled_out: bool
    right: bool
    wild_guess: bool = False


def is_right(source: str, revised: str, truth: str) -> bool:
    """White space is set aside, unless it is all that either of them changed."""
    return revised == truth != source if same_code(source, truth) else same_code(revised, truth)


def confidences(ranker: Ranker, outcomes: Sequence[Outcome]) -> list[float]:
    """An edit that is spelled out is posted at any threshold, and a wild guess at none."""
    return [
        float(each.spelled_out)
        if each.spelled_out or each.wild_guess
        else ranker.calibrations[each.setup].confidence(each.score)
        for each in outcomes
    ]


def posted(ranker: Ranker, setup: str, outcomes: Sequence[Outcome]) -> list[Outcome]:
    threshold = ranker.calibrations[setup].threshold
    pairs = zip(outcomes, confidences(ranker, outcomes), strict=True)
    return [outcome for outcome, confidence in pairs if confidence >= threshold]


def with_curves(ranker: Ranker, outcomes: Sequence[Outcome]) -> Ranker:
    calibrations = dict(ranker.calibrations)
    for setup in SETUPS:
        if own := [each for each in outcomes if each.setup == setup and not each.spelled_out]:
            scores, right = [each.score for each in own], [each.right for each in own]
            calibrations[setup] = fit_curve(scores, right, calibrations[setup])
    spelled = [each.right for each in outcomes if each.spelled_out]
    precision = (sum(spelled) + _PRIOR_ROWS * ranker.spelled_precision) / (
        len(spelled) + _PRIOR_ROWS
    )
    return replace(ranker, calibrations=calibrations, spelled_precision=precision)


def with_threshold(
    ranker: Ranker,
    setup: str,
    groups: Sequence[Sequence[Outcome]],
    target: float = TARGET_PRECISION,
) -> Ranker:
    """The threshold that holds the target in each group, and safely in all of them together.

    Where no threshold can be shown to, each suggestion must have that chance on its own.
    """

    def lowest(outcomes: Sequence[Outcome], margin: float) -> float:
        right = [each.right for each in outcomes]
        found = safe_threshold(right, confidences(ranker, outcomes), target, margin)
        return target if found is None or found == 1 else found

    pooled = lowest([each for group in groups for each in group], SAFE_MARGIN)
    threshold = max([pooled, *(lowest(g, 0) for g in groups if len(g) >= _ENOUGH_TO_JUDGE)])
    own = replace(ranker.calibrations[setup], threshold=threshold)
    return replace(ranker, calibrations={**ranker.calibrations, setup: own})
