"""What a history holds, in order, and what was already known when each comment was written."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime
from functools import cached_property
from typing import TYPE_CHECKING

from bot.history.excerpt import excerpt
from models.revise.history import Example

if TYPE_CHECKING:
    from models.revise.llm.examples.pool import ExamplePool

_CONTEXT = 10
_Moment = tuple[datetime, int]
"""A date, and the row's place in the file, which settles ties."""


class Timeline:
    """A history of whole files may not fit in memory, so this keeps excerpts or nothing."""

    def __init__(self, rows: Iterable[Example], *, keep_examples: bool) -> None:
        self.written: list[_Moment] = []
        self._known: list[tuple[_Moment, Example]] = []
        date = datetime.min.replace(tzinfo=UTC)
        for place, row in enumerate(rows):
            date = row.date or date
            self.written.append((date, place))
            if keep_examples and row.revised != row.request.source:
                # Not before the merge: a pull request's other fixes would give this one away.
                known = max(date, row.merged or date), place
                self._known.append((known, excerpt(replace(row, later=None), _CONTEXT)))
        self._known.sort(key=lambda pair: pair[0])

    def places(self, since: datetime | None, limit: int | None) -> list[int]:
        """The latest `limit` rows since that date, oldest first."""
        chosen = [place for date, place in sorted(self.written) if not since or date >= since]
        return chosen[-limit:] if limit else chosen

    def examples_for(self, place: int) -> "ExamplePool":
        count = bisect_left(self._known, self.written[place], key=lambda pair: pair[0])
        return self._pool.first(count)

    @cached_property
    def _pool(self) -> "ExamplePool":
        from models.revise.llm.examples.pool import ExamplePool

        return ExamplePool.of(lambda: (example for _, example in self._known))
