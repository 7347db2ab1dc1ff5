"""A run as tables in the terminal."""

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from eval.reports.grids import LEGEND, figure, interval, sections
from eval.runs.store import Run


def plain_table(*headings: str, title: str | None = None) -> Table:
    table = Table(title=title and Text(title), title_justify="left", box=box.SIMPLE_HEAD)
    table.pad_edge = table.show_edge = False
    for heading in headings:
        table.add_column(Text(heading), overflow="fold")
    return table


def show(run: Run, console: Console) -> None:
    for section in sections(run.cells, keep_empty=False):
        console.print(Text(section.title, style="bold"))
        for grid in section.grids:
            table = plain_table(grid.title, *grid.columns)
            for line in grid.lines:
                cells = [
                    Text.assemble(figure(c), (interval(c) and f"\n{interval(c)}", "dim"))
                    for c in line.cells
                ]
                table.add_row(Text(line.system + section.marks(line)), *cells)
            console.print(table, "")
        for note, number in section.notes.items():
            console.print(Text(f"[{number}] {note}", style="dim"))
        for reason, stopped in section.not_run.items():
            console.print(Text(f"Not run ({len(stopped)}): {reason}", style="yellow"))
            console.print(Text(f"  {stopped[0].command}", style="dim"), soft_wrap=True)
        console.print()
    console.print(Text(LEGEND, style="dim"))
