"""Putting a run's reports beside its results."""

from eval.reports import html, markdown
from eval.reports.grids import LEGEND
from eval.runs.files import write_whole
from eval.runs.store import Run


def write_reports(run: Run) -> None:
    write_whole(run.folder / "report.md", f"# Results\n\n{LEGEND}\n\n{markdown.render(run)}")
    write_whole(run.folder / "report.html", html.render(run))
