"""A run as Markdown."""

import re
from collections.abc import Iterable, Iterator

from eval.reports.grids import Section, figure, interval, sections
from eval.runs.store import Run


def render(run: Run) -> str:
    blocks = [f"## {run.experiment}"]
    for section in sections(run.cells, keep_empty=False):
        blocks += _blocks(section)
    return "\n\n".join(blocks) + "\n"


def _blocks(section: Section) -> Iterator[str]:
    yield f"### {_text(section.title)}"
    for grid in section.grids:
        rows = [_row([grid.title, *grid.columns]), "|---" * (len(grid.columns) + 1) + "|"]
        for line in grid.lines:
            figures = (f"{figure(cell)} {interval(cell)}".strip() for cell in line.cells)
            rows.append(_row([line.system + section.marks(line), *figures]))
        yield "\n".join(rows)
    if section.notes:
        yield "\n".join(f"{number}. {_text(note)}" for note, number in section.notes.items())
    for reason, stopped in section.not_run.items():
        systems = ", ".join(dict.fromkeys(cell.system for cell in stopped))
        datasets = ", ".join(dict.fromkeys(cell.dataset for cell in stopped))
        which = "the first" if len(stopped) > 1 else "it"
        yield _text(f"Not run: {systems}, on {datasets}: {reason.rstrip('.')}. To run {which}:")
        yield "    " + " ".join(stopped[0].command.splitlines())


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(map(_text, cells))} |"


def _text(text: str) -> str:
    """Names of files and models are the user's, and must not become markup."""
    return re.sub(r"[\\|*<`]|(?<=\])\(", r"\\\g<0>", " ".join(text.split()))
