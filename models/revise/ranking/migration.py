"""A ranker of format 1, whose scores no longer exist, as one of today's.

What carries over is how far the team had moved it from the ranker that was shipped with it.
"""

import math
from collections.abc import Mapping
from statistics import fmean
from typing import Any

from models.revise.ranking.calibration import Calibration
from models.revise.ranking.ranker import EDITOR, LITERAL, PROMPTED, STATED, TUNED

_SHIPPED = {
    LITERAL: Calibration(0.8888894428474576, -0.027990466508015826, 0.41100062345901167),
    PROMPTED: Calibration(0.9253737304735642, 0.06681497370807474, 0.30266942504648564),
    TUNED: Calibration(0.8337585625312114, -0.00039162993589483684, 0.43860151485183396),
}
_FORMER = {STATED: PROMPTED, EDITOR: TUNED}
"""A hosted model's answers were all `prompted` then, and `local` was a tuned language model."""
_SHIPPED_SPELLED_PRECISION = 0.6211293260473588
"""Edits that a comment spelled out had this one confidence, and no curve."""


def _log_odds(chance: float) -> float:
    chance = min(max(chance, 1e-6), 1 - 1e-6)
    return math.log(chance / (1 - chance))


def _cut_off(curve: Calibration) -> float:
    """The lowest score that is posted."""
    return (_log_odds(curve.threshold) - curve.intercept) / curve.slope


def from_format_1(
    header: Mapping[str, Any], today: Mapping[str, Calibration]
) -> dict[str, Calibration]:
    spelled = _log_odds(header["spelled_precision"]) - _log_odds(_SHIPPED_SPELLED_PRECISION)
    migrated = {}
    for setup, now in today.items():
        former = _FORMER.get(setup, setup)
        team, then = Calibration(**header["calibrations"][former]), _SHIPPED[former]
        stricter = then.slope * (_cut_off(team) - _cut_off(then))
        shifts = [(team.slope - then.slope) * _cut_off(then) + team.intercept - then.intercept]
        shifts += [spelled] * (setup == LITERAL)
        surer = fmean([shift for shift in shifts if abs(shift) > 1e-6] or [0])
        if stricter > 0 and surer > 0:
            # A threshold never went below a history's lowest score, however keen its authors.
            stricter = max(0.0, stricter - surer)
        threshold = 0.5 + 0.5 * math.tanh((_log_odds(now.threshold) + stricter + surer) / 2)
        migrated[setup] = Calibration(now.slope, now.intercept + surer, threshold)
    return migrated
