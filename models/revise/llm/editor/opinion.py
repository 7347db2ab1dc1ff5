"""What the network's outputs mean: a chance for each outcome, each mark and each move."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from models.revise.llm.editor.changes import GONE, MARKS, OPENED, WRITTEN, Change, Outcome
from models.revise.llm.editor.moves import Move

TABLES = 5
START = len(MARKS)
_BRANCHES = 3
_FLOOR = np.log(0.02)
_HOPELESS = -10.0
Floats = NDArray[np.float32]


class Logits(NamedTuple):
    """Of one view, as numpy's arrays or as torch's."""

    outcomes: Any
    own: Any
    """A row per piece: each of `MARKS`, and then that a move starts there."""
    tables: Any
    """Each has a row and a column per piece. `choices` says what they score."""


def choices(logits: Logits, code: range, chosen: Sequence[int]) -> tuple[Any, range]:
    """The logits for a move's next field, given those before it, and the places that it may take.

    So a move can only replace code that is shown, with text that is there already.
    """
    tables = logits.tables
    match chosen:
        case []:
            return logits.own[:, START], range(code.start, code.stop + 1)
        case [start]:
            return tables[0, start], range(start, code.stop + 1)
        case [start, stop]:
            return tables[1, start] + tables[2, stop], range(start == stop, code.stop)
    _, stop, first = chosen
    last = 0 if not first else code.start if first < code.start else code.stop
    return tables[3, first] + tables[4, stop], range(first + bool(first), last + 1)


def _log_softmax(values: Floats) -> Floats:
    return np.asarray(values - np.logaddexp.reduce(values))


@dataclass(frozen=True)
class Opinion:
    logits: Logits
    code: range

    def likeliest(self) -> list[Move]:
        """The moves with a fair chance, best first."""
        outcome = float(_log_softmax(self.logits.outcomes)[Outcome.MOVED])
        return [move for _, move in sorted(self._search((), outcome), reverse=True)]

    def evidence(self, change: Change) -> dict[str, float]:
        """What the editor makes of an edit, whoever made it."""
        outcomes = _log_softmax(self.logits.outcomes)
        moved = [self._log_chance(move) for move in change.moves]
        kind = float(outcomes[change.outcome])
        exact = max(kind + float(np.logaddexp.reduce(moved)), _HOPELESS) if moved else 0.0
        facts = {
            "is_move": float(bool(moved)),
            "move": exact,
            "move_chance": float(np.exp(exact)) if moved else 0.0,
            "outcome": 0.0 if moved else kind,
            "untouched": float(outcomes[Outcome.UNTOUCHED]),
            "rewritten": float(outcomes[Outcome.REWRITTEN]),
        }
        gaps, comment = range(self.code.start, self.code.stop + 1), range(1, self.code.start)
        marks = ("gone", GONE, self.code), ("opened", OPENED, gaps), ("written", WRITTEN, comment)
        for name, mark, places in marks:
            chances = 0.5 + 0.5 * np.tanh(self.logits.own[places.start : places.stop, mark] / 2)
            made = np.array([(place, mark) in change.marks for place in places])
            facts[f"{name}_none"] = float(not made.any())
            facts[f"{name}_made"] = float(np.log(chances[made].mean() + 1e-3)) if made.any() else 0
            facts[f"{name}_missed"] = float(chances[~made].max(initial=0))
        return facts

    def _log_chance(self, move: Move) -> float:
        total = 0.0
        for step, place in enumerate(move):
            values, allowed = choices(self.logits, self.code, move[:step])
            total += _log_softmax(values[allowed.start : allowed.stop])[place - allowed.start]
        return total

    def _search(self, chosen: tuple[int, ...], total: float) -> Iterator[tuple[float, Move]]:
        if len(chosen) == len(Move._fields):
            yield total, Move(*chosen)
            return
        values, allowed = choices(self.logits, self.code, chosen)
        totals = total + _log_softmax(values[allowed.start : allowed.stop])
        for index in np.argsort(-totals)[:_BRANCHES].tolist():
            if totals[index] >= _FLOOR:
                yield from self._search((*chosen, allowed[index]), float(totals[index]))
