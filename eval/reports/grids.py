"""A run's cells, laid out as the tables that every kind of report shows."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from eval.runs.store import Cell

T = TypeVar("T")
SIGNIFICANT = 0.05
LEGEND = (
    "A figure is measured here. After it come the published one, in brackets, and a 95% bootstrap "
    "interval. * marks a system that differs from its baseline (Wilcoxon, Bonferroni, p < 0.05)."
)


@dataclass(frozen=True)
class Line:
    system: str
    cells: Sequence[Cell | None]


@dataclass(frozen=True)
class Grid:
    title: str
    columns: Sequence[str]
    lines: Sequence[Line]


@dataclass(frozen=True)
class Section:
    """One of a paper's tables."""

    title: str
    grids: Sequence[Grid]
    notes: Mapping[str, int]
    """Each note with its number."""
    not_run: Mapping[str, Sequence[Cell]]
    """Each reason with a cell of every trial that it stopped."""

    def marks(self, line: Line) -> str:
        numbers = {self.notes[c.note] for c in line.cells if c and c.note in self.notes}
        return f" [{', '.join(map(str, sorted(numbers)))}]" if numbers else ""


def sections(cells: Iterable[Cell], *, keep_empty: bool = True) -> list[Section]:
    """Without `keep_empty`, lines with no measured figure are only counted as not run."""
    found = []
    for title, table in grouped(cells, lambda cell: f"{cell.paper}, {cell.table}").items():
        notes = dict.fromkeys(cell.note for cell in table if cell.note and not cell.not_run)
        stopped = {(cell.trial, cell.not_run): cell for cell in table if cell.not_run}
        found.append(
            Section(
                title,
                [grid for grid in _grids(table, keep_empty) if grid.lines],
                {note: number for number, note in enumerate(notes, 1)},
                grouped(stopped.values(), lambda cell: cell.not_run),
            )
        )
    return found


def figure(cell: Cell | None) -> str:
    if cell is None:
        return ""
    measured = "not run" if cell.measured is None else f"{cell.measured:.{_digits(cell)}f}"
    star = "*" if cell.p_value is not None and cell.p_value < SIGNIFICANT else ""
    return measured + star + ("" if cell.published is None else f" ({cell.published:g})")


def interval(cell: Cell | None) -> str:
    if cell is None or cell.low is None:
        return ""
    return f"{cell.low:.{_digits(cell) - 1}f}–{cell.high:.{_digits(cell) - 1}f}"


def grouped(items: Iterable[T], key: Callable[[T], str]) -> dict[str, list[T]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(groups)


def _digits(cell: Cell) -> int:
    # These are often under 1%.
    return 4 if cell.metric.startswith(("exact-match", "share")) else 3


def _grids(table: Sequence[Cell], keep_empty: bool) -> Iterable[Grid]:
    """Whichever of metric and dataset has fewer values gets a grid each; the other, a column."""
    datasets = grouped(table, lambda cell: cell.dataset)
    if len({cell.system for cell in table}) == 1 and len(datasets) > 1:
        # One system has no rivals to list, so its datasets take the lines.
        table = [replace(cell, dataset=cell.system, system=cell.dataset) for cell in table]
    outer, inner = sorted(("metric", "dataset"), key=lambda f: len({getattr(c, f) for c in table}))
    for title, cells in grouped(table, lambda cell: getattr(cell, outer)).items():
        rows = {
            system: {getattr(cell, inner): cell for cell in row}
            for system, row in grouped(cells, lambda cell: cell.system).items()
            if keep_empty or any(cell.measured is not None for cell in row)
        }
        columns = list(dict.fromkeys(column for row in rows.values() for column in row))
        lines = [Line(system, [row.get(c) for c in columns]) for system, row in rows.items()]
        yield Grid(title, columns, lines)
