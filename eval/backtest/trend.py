"""The team's tone over time. Pure."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from models.tone.verdict import Sentiment

_MAX_PERIODS = 24
_COMMENTS_A_PERIOD = 20
_MONTHS_A_PERIOD = (1, 3, 12)


@dataclass(frozen=True)
class Trend:
    unit: str
    periods: dict[str, Counter[Sentiment]]

    def shares(self, sentiment: Sentiment) -> list[float | None]:
        return [c[sentiment] / c.total() if c.total() else None for c in self.periods.values()]


def trend(dates: Sequence[datetime | None], sentiments: Sequence[Sentiment]) -> Trend:
    """By month, quarter or year. If a date is missing, by equal parts of the history instead."""
    months = [date.year * 12 + date.month - 1 for date in dates if date]
    most = min(_MAX_PERIODS, max(2, len(sentiments) // _COMMENTS_A_PERIOD))
    if not months or len(months) < len(sentiments):
        size = max(1, -(-len(sentiments) // most))
        parts = ((at, sentiments[at : at + size]) for at in range(0, len(sentiments), size))
        named = {f"{at + 1}–{at + len(part)}": Counter(part) for at, part in parts}
        return Trend("Comments, in order", named)
    first, last = min(months), max(months)
    length = next((n for n in _MONTHS_A_PERIOD if (last - first) // n < max(most, 6)), 12)
    starts = range(first - first % length, last + 1, length)
    periods: dict[str, Counter[Sentiment]] = {_name(start, length): Counter() for start in starts}
    for month, sentiment in zip(months, sentiments, strict=True):
        periods[_name(month, length)][sentiment] += 1
    return Trend({1: "Month", 3: "Quarter", 12: "Year"}[length], periods)


def _name(months: int, length: int) -> str:
    year, month = divmod(months, 12)
    return {1: f"{year}-{month + 1:02}", 3: f"{year} Q{month // 3 + 1}", 12: str(year)}[length]
