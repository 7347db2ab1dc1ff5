"""What a replay adds up to. Pure."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from scipy.stats import binomtest

from bot.review.reasons import Reason
from eval.backtest.replay import Case, Replay
from models.scores import Point, precision_curve

Outcome = Literal["matched", "differed", "unwanted", "withheld", "silent"]

MIN_ANSWERS = 10
"""Fewer answers than this say too little to set a threshold by."""
_STEPS = 100


@dataclass(frozen=True)
class Score:
    threshold: float
    answered: int
    matched: int
    comments: int

    @property
    def precision(self) -> float | None:
        return self.matched / self.answered if self.answered else None

    @property
    def coverage(self) -> float:
        return self.answered / self.comments if self.comments else 0.0

    @property
    def interval(self) -> tuple[float, float] | None:
        """Wilson's 95% interval of the precision."""
        if not self.answered:
            return None
        low, high = binomtest(self.matched, self.answered).proportion_ci(method="wilson")
        return float(low), float(high)


@dataclass(frozen=True)
class Figures:
    replay: Replay
    target: float
    """The precision that the recommended threshold must reach."""

    def outcome(self, case: Case) -> Outcome:
        if case.edit is None:
            return "silent"
        if case.edit.confidence < self.replay.threshold:
            return "withheld"
        if case.edit.matches:
            return "matched"
        return "differed" if case.authors_diff else "unwanted"

    def silence(self, case: Case) -> Reason | None:
        return Reason.LOW_CONFIDENCE if self.outcome(case) == "withheld" else case.silence

    @cached_property
    def outcomes(self) -> Counter[Outcome]:
        return Counter(map(self.outcome, self.replay.cases))

    @cached_property
    def silences(self) -> list[tuple[Reason, int]]:
        return Counter(filter(None, map(self.silence, self.replay.cases))).most_common()

    @cached_property
    def curve(self) -> list[Point]:
        edits = [case.edit for case in self.replay.cases if case.edit]
        right, confidences = [e.matches for e in edits], [e.confidence for e in edits]
        return precision_curve(right, confidences, len(self.replay.cases)) if edits else []

    def at(self, threshold: float) -> Score:
        point = next((p for p in reversed(self.curve) if p.threshold >= threshold), None)
        answered = point.answered if point else 0
        matched = round(point.precision * answered) if point else 0
        return Score(threshold, answered, matched, len(self.replay.cases))

    @cached_property
    def current(self) -> Score:
        return self.at(self.replay.threshold)

    @cached_property
    def recommended(self) -> Score | None:
        """The most matches at the target precision, among thresholds that a user can type."""
        steps = (step / _STEPS for step in range(_STEPS + 1))
        reaching = [
            score
            for score in map(self.at, steps)
            if score.answered >= MIN_ANSWERS and (score.precision or 0) >= self.target
        ]
        return max(reaching, key=lambda score: (score.matched, score.threshold), default=None)

    @property
    def tokens(self) -> int:
        return sum(case.tokens for case in self.replay.cases)

    @property
    def live_suggestions(self) -> Counter[str]:
        return Counter(case.live_suggestion for case in self.replay.cases if case.live_suggestion)

    def as_json(self) -> dict[str, object]:
        current, recommended = self.current, self.recommended
        return {
            "comments": current.comments,
            "min_confidence": current.threshold,
            "answered": current.answered,
            "matched": current.matched,
            "answered_where_nothing_changed": self.outcomes["unwanted"],
            "precision": current.precision,
            "coverage": current.coverage,
            "tokens": self.tokens,
            "recommended_min_confidence": recommended and recommended.threshold,
            "silent": {reason.code: count for reason, count in self.silences},
            "sentiments": Counter(self.replay.sentiments),
            "warnings": self.replay.warnings,
        }
