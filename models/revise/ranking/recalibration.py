"""Setting a ranker's confidence and threshold by what authors really did."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from models.revise.ranking.calibration import (
    MIN_POSTS,
    TARGET_PRECISION,
    fit_curve,
    safe_threshold,
)
from models.revise.ranking.ranker import Ranker


@dataclass(frozen=True)
class Outcome:
    """The best edit for one request, and whether the author adopted it."""

    setup: str
    score: float
    adopted: bool


def posted(ranker: Ranker, outcomes: Sequence[Outcome]) -> list[Outcome]:
    curves = ranker.calibrations
    return [o for o in outcomes if curves[o.setup].confidence(o.score) >= curves[o.setup].threshold]


def with_curves(ranker: Ranker, outcomes: Sequence[Outcome]) -> Ranker:
    calibrations = dict(ranker.calibrations)
    for setup in {each.setup for each in outcomes}:
        own = [each for each in outcomes if each.setup == setup]
        scores, adopted = [each.score for each in own], [each.adopted for each in own]
        calibrations[setup] = fit_curve(scores, adopted, calibrations[setup])
    return replace(ranker, calibrations=calibrations)


def with_threshold(
    ranker: Ranker, setup: str, outcomes: Sequence[Outcome], target: float = TARGET_PRECISION
) -> Ranker:
    """The lowest threshold that safely holds the target. Too few outcomes leave it as it was.

    Where none can be shown to, each suggestion must have that chance on its own.
    """
    own, curve = [each for each in outcomes if each.setup == setup], ranker.calibrations[setup]
    if len(own) < MIN_POSTS:
        return ranker
    confidences = [curve.confidence(each.score) for each in own]
    found = safe_threshold([each.adopted for each in own], confidences, target)
    curve = replace(curve, threshold=target if found is None else found)
    return replace(ranker, calibrations={**ranker.calibrations, setup: curve})
