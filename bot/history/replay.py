"""A history's comments, each decided as the bot would have decided it at the time."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from bot.history.timeline import Timeline
from bot.review.in_order import in_order, rows_at_once
from bot.review.suggester import Suggester, Verdict
from bot.settings import Settings
from bot.toolkit import Toolkit
from models.errors import NitmendError
from models.revise.history import Example, read_history


class Replayer:
    """The file is read twice, so that a bad row shows before any token is spent."""

    def __init__(self, history: Path, settings: Settings, *, own_examples: bool) -> None:
        """With `own_examples`, a prompt's examples come from what was merged before its comment."""
        if history.exists() and not history.is_file():
            raise NitmendError(f"{history} is read twice, so it cannot be a pipe. Save it first.")
        self._history, self._at_once = history, rows_at_once(settings)
        unset = {"examples": None} if own_examples else {}
        self.toolkit = Toolkit(settings.model_copy(update=unset))
        generator = self.toolkit.generator
        self._generator = generator if own_examples and generator and generator.shots else None
        self._timeline = Timeline(read_history(history), keep_examples=bool(self._generator))
        automatic = settings.model_copy(update={"mode": "automatic"})
        self.suggester = Suggester.of(self.toolkit.reviser, automatic)

    def places(self, since: datetime | None = None, limit: int | None = None) -> list[int]:
        """The positions in the file of the latest `limit` rows since that date, oldest first."""
        return self._timeline.places(since, limit)

    def verdicts(self, places: list[int]) -> Iterator[tuple[int, Example, Verdict]]:
        """In the file's order."""
        wanted = set(places)
        rows = (pair for pair in enumerate(read_history(self._history)) if pair[0] in wanted)
        return in_order(self._decided, rows, self._at_once)

    def _decided(self, numbered: tuple[int, Example]) -> tuple[int, Example, Verdict]:
        (place, row), suggester = numbered, self.suggester
        if self._generator:
            generator = self._generator.with_examples(self._timeline.examples_for(place))
            suggester = replace(suggester, reviser=suggester.reviser.with_generator(generator))
        return place, row, suggester.decide(row.request, regardless=False)
