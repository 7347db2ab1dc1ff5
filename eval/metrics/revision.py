"""Scores of a code reviser."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from eval.metrics.case import Case
from eval.metrics.intervals import Estimate, bootstrap, share
from models.revise.adoption import Fate
from models.scores import calibration_error, same_code


def is_right(case: Case) -> bool:
    if case.predicted is None:
        return False
    if case.fate:
        return Fate(case.fate).adopted
    return (
        case.predicted == case.truth
        if case.source is None
        else same_code(case.predicted, case.truth)
    )


def matches_by_papers_rule(predicted: str, truth: str) -> bool:
    """Pornprasit and Tantithamthavorn's script lets text come before and after the code."""
    lines = ["".join(line.split()) for line in predicted.split("\n")]
    wanted = "".join(truth.split())
    return any("".join(lines[start:]).startswith(wanted) for start in range(len(lines)))


def _is_posted(case: Case) -> bool:
    return case.posted and case.predicted is not None


def _posted(cases: Sequence[Case], seed: int) -> Estimate | None:
    return share([_is_posted(case) for case in cases], seed)


def _right_among_posted(cases: Sequence[Case], seed: int) -> Estimate | None:
    return share([is_right(case) for case in cases if _is_posted(case)], seed)


def _papers_exact_match(cases: Sequence[Case], seed: int) -> Estimate | None:
    return share(
        [c.predicted is not None and matches_by_papers_rule(c.predicted, c.truth) for c in cases],
        seed,
    )


def _calibration_error(cases: Sequence[Case], seed: int) -> Estimate | None:
    rated = [case for case in cases if case.confidence is not None]
    right, confidence = (
        np.array([is_right(c) for c in rated]),
        np.array([c.confidence for c in rated]),
    )
    return bootstrap(lambda at: calibration_error(right[at], confidence[at]), len(rated), seed)


def _codebleu(cases: Sequence[Case], seed: int) -> Estimate | None:
    from eval.metrics.codebleu import estimate

    return estimate(cases, seed)


METRICS: Mapping[str, Callable[[Sequence[Case], int], Estimate | None]] = {
    "exact-match": lambda cases, seed: share([is_right(case) for case in cases], seed),
    "exact-match-paper": _papers_exact_match,
    "codebleu": _codebleu,
    "precision": _right_among_posted,
    "coverage": _posted,
    "posts": _posted,
    "adopted": _right_among_posted,
    "exact": lambda cases, seed: share(
        [c.fate == Fate.EXACT for c in cases if _is_posted(c)], seed
    ),
    "calibration-error": _calibration_error,
}
