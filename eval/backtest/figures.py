"""What a replay adds up to. Pure."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from scipy.stats import binomtest

from bot.review.reasons import Reason
from eval.backtest.replay import Case, Edit, Replay
from models.revise.adoption import Fate
from models.revise.ranking.calibration import MIN_POSTS, is_safe
from models.scores import Point, precision_curve

Outcome = Literal["matched", "differed", "unwanted", "withheld", "silent"]

_STEPS = 100


@dataclass(frozen=True)
class Score:
    threshold: float
    answered: int
    matched: int
    """The answers that were adopted."""
    exact: int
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
    """The adoption that the recommended threshold must reach."""

    def outcome(self, case: Case) -> Outcome:
        if case.edit is None:
            return "silent"
        if not case.edit.posted:
            return "withheld"
        if case.edit.fate.adopted:
            return "matched"
        return "unwanted" if case.edit.fate is Fate.UNTOUCHED else "differed"

    @cached_property
    def outcomes(self) -> Counter[Outcome]:
        return Counter(map(self.outcome, self.replay.cases))

    @cached_property
    def silences(self) -> list[tuple[Reason, int]]:
        return Counter(filter(None, (case.silence for case in self.replay.cases))).most_common()

    @cached_property
    def edits(self) -> list[Edit]:
        return [case.edit for case in self.replay.cases if case.edit]

    @cached_property
    def curve(self) -> list[Point]:
        right, confidences = (
            [e.fate.adopted for e in self.edits],
            [e.confidence for e in self.edits],
        )
        return precision_curve(right, confidences, len(self.replay.cases)) if right else []

    def at(self, threshold: float) -> Score:
        return self._score(threshold, [e for e in self.edits if e.confidence >= threshold])

    def _score(self, threshold: float, posted: list[Edit]) -> Score:
        adopted = sum(edit.fate.adopted for edit in posted)
        exact = sum(edit.fate is Fate.EXACT for edit in posted)
        return Score(threshold, len(posted), adopted, exact, len(self.replay.cases))

    @cached_property
    def current(self) -> Score:
        return self._score(self.replay.threshold, [edit for edit in self.edits if edit.posted])

    @cached_property
    def recommended(self) -> Score | None:
        """Of the thresholds that surely reach the target, the one with the most adopted."""
        scores = (self.at(step / _STEPS) for step in range(_STEPS + 1))
        safe = [score for score in scores if is_safe(score.matched, score.answered, self.target)]
        return max(safe, key=lambda score: (score.matched, score.threshold), default=None)

    @property
    def advice(self) -> str:
        now, best, target = self.current, self.recommended, f"{self.target:.0%}"
        if best:
            return (
                f"Set min_confidence = {best.threshold:.2f} for the most adopted suggestions at "
                f"{target} adoption or better: {best.matched:,} of {best.answered:,}."
            )
        if now.answered >= MIN_POSTS and now.interval and now.interval[1] < self.target:
            return (
                f"No threshold surely reaches {target} adoption here. "
                'Raise min_confidence, or set mode = "on-request".'
            )
        return (
            f"Keep min_confidence = {now.threshold:.2f}. There are too few answers to show that "
            f"another threshold reaches {target} adoption."
        )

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
            "adopted": current.matched,
            "exact": current.exact,
            "fates": Counter(edit.fate.value for edit in self.edits if edit.posted),
            "answered_where_nothing_changed": self.outcomes["unwanted"],
            "precision": current.precision,
            "coverage": current.coverage,
            "tokens": self.tokens,
            "recommended_min_confidence": recommended and recommended.threshold,
            "silent": {reason.code: count for reason, count in self.silences},
            "sentiments": Counter(self.replay.sentiments),
            "warnings": self.replay.warnings,
        }
