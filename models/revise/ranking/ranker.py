"""What a team can teach Nitmend: for each maker of edits, its confidence and its threshold."""

from collections.abc import Mapping
from dataclasses import dataclass

from models.revise.ranking.calibration import Calibration

LITERAL, EDITOR = "literal", "editor"
"""Built-in edits: alone, and beside the editor's."""
PROMPTED, TUNED, STATED = "prompted", "tuned", "stated"
"""A language model: with the paper's prompts; fine-tuned; stating its confidence."""


@dataclass(frozen=True)
class Ranker:
    calibrations: Mapping[str, Calibration]
