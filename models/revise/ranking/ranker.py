"""What a team can teach Nitmend: for each maker of edits, its confidence and its threshold."""

from collections.abc import Mapping
from dataclasses import dataclass

from models.revise.ranking.calibration import Calibration

LITERAL, PROMPTED, TUNED, STATED = SETUPS = ("literal", "prompted", "tuned", "stated")
"""Built-in edits; a model with the paper's prompts; a tuned one; one that states its confidence."""


@dataclass(frozen=True)
class Ranker:
    calibrations: Mapping[str, Calibration]
