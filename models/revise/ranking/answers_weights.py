"""The shipped weights that score a model's answers. `bot-eval rebuild answers` fits them."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

from pydantic import BaseModel, TypeAdapter

from models.revise.ranking.calibration import Calibration

SHIPPED_WEIGHTS = Path(__file__).with_name("answers.json")


class Scorer(BaseModel, frozen=True):
    intercept: float
    weights: dict[str, float]
    threshold: float
    """The confidence from which such answers were adopted often enough to post."""

    def log_odds(self, facts: Mapping[str, float]) -> float:
        return self.intercept + sum(weight * facts[name] for name, weight in self.weights.items())


SCORERS = TypeAdapter(dict[str, Scorer])


@cache
def shipped_scorers() -> dict[str, Scorer]:
    return SCORERS.validate_json(SHIPPED_WEIGHTS.read_bytes())


def shipped_calibrations() -> dict[str, Calibration]:
    """By set-up. A scorer's log odds are calibrated already."""
    return {name: Calibration(1, 0, each.threshold) for name, each in shipped_scorers().items()}
