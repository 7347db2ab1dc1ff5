"""One ranker over literal edits and a model's candidates.

The first trees score each option alone. The second look again at the best few, and at all of a
model's, knowing how they compare and where they agree.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from models.revise.ranking.calibration import Calibration
from models.revise.ranking.choices import Slate
from models.revise.ranking.features import Features
from models.revise.ranking.trees import Floats, Trees, matrix
from models.revise.ranking.wording import Wording

SHORTLIST = 5
_WILD_BELOW = -1.9
"""In log odds: about one chance in seven."""
LITERAL, PROMPTED, TUNED, STATED = SETUPS = ("literal", "prompted", "tuned", "stated")


def setup_of(slate: Slate) -> str:
    """Whose candidates are on the slate. Each set-up has a calibration of its own."""
    if any(each.get("model.tuned") for each in slate.features):
        return TUNED
    return PROMPTED if any("model.votes" in each for each in slate.features) else LITERAL


def is_wild_guess(slate: Slate, index: int, score: float) -> bool:
    """Some literal edit is nearly always possible, and an unlikely one may ignore the comment."""
    facts = slate.features[index]
    unasked = facts["unasked_removal"] and not facts.get("literal.cue")
    groundless = unasked or facts["groundless"]
    return "model.votes" not in facts and (score < _WILD_BELOW or bool(groundless))


def with_wording(wording: Wording, slate: Slate) -> list[Features]:
    return [own | more for own, more in zip(slate.features, wording.features(slate), strict=True)]


def shortlist(features: list[Features], scores: Floats) -> dict[int, Features]:
    """The options that get a second look, by position, with how they compare."""
    literal = [int(i) for i in np.argsort(-scores, kind="stable") if "literal.votes" in features[i]]
    ranks = {index: rank for rank, index in enumerate(literal[:SHORTLIST])}
    odds = np.exp(scores)
    total = float(odds[literal].sum())
    chosen = {}
    for index, own in enumerate(features):
        if index in ranks or "model.votes" in own:
            rival = next((float(scores[i]) for i in literal if i != index), -10.0)
            chosen[index] = own | {
                "first.score": float(scores[index]) + 20,
                "first.rank": ranks.get(index, SHORTLIST),
                "first.lead": float(scores[index]) - rival + 20,
                "first.share": float(odds[index]) / (1 + total),
                "first.total": total,
            }
    return chosen


@dataclass(frozen=True)
class Ranker:
    wording: Wording
    first: Trees
    second: Trees
    calibrations: Mapping[str, Calibration]
    spelled_precision: float
    """How often an edit that was spelled out beyond doubt was all that the author did."""

    def scores(self, slate: Slate) -> list[tuple[int, float]]:
        """The shortlisted options' positions and log odds, best first."""
        features = with_wording(self.wording, slate)
        chosen = shortlist(features, self.first.log_odds(matrix(features, self.first.names)))
        scores = self.second.log_odds(matrix(list(chosen.values()), self.second.names))
        ranked = sorted(zip(chosen, scores.tolist(), strict=True), key=lambda pair: -pair[1])
        if setup_of(slate) == PROMPTED:
            # A model's answer at least speaks to the comment.
            ranked.sort(key=lambda pair: is_wild_guess(slate, *pair))
        return ranked
