"""A run as one self-contained page."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from markupsafe import Markup

from eval.metrics.case import Case
from eval.metrics.classification import confusion
from eval.metrics.revision import is_right
from eval.reports import grids
from eval.reports.charts import precision_chart
from eval.reports.page import render_page
from eval.reports.snippets import diff_of
from eval.runs.store import Cell, Run, Store
from models.scores import precision_curve

WORST_ERRORS = 5


@dataclass(frozen=True)
class Detail:
    """What lies behind a trial's figures."""

    cell: Cell
    labels: Sequence[str]
    matrix: Sequence[Sequence[int]]
    chart: Markup | None
    errors: Sequence[Case]


def render(run: Run) -> str:
    store = Store(run.folder)
    trials = {cell.trial: cell for cell in run.cells if cell.examples}
    details = [_detail(cell, store.cases(trial)) for trial, cell in trials.items()]
    measured = [cell for cell in run.cells if cell.measured is not None]
    values: dict[str, Any] = {
        "run": run,
        "sections": grids.sections(run.cells),
        "details": grids.grouped(details, lambda d: f"{d.cell.paper}, {d.cell.table}"),
        "measured": measured,
        "compared": [cell for cell in measured if cell.published is not None],
        "provenance": json.dumps(run.provenance, indent=2),
    }
    return render_page("run.html", grids=grids, certainty=_certainty, diff=diff_of, **values)


def _detail(cell: Cell, cases: Sequence[Case]) -> Detail:
    wrong = [case for case in cases if case.predicted is not None and not is_right(case)]
    errors = sorted(wrong, key=lambda case: -(_certainty(case) or 0))[:WORST_ERRORS]
    if cases and cases[0].source is None:
        labels, counts = confusion(cases)
        return Detail(cell, labels, counts.tolist(), None, errors)
    rated = [case for case in cases if case.confidence is not None]
    confidences = [case.confidence or 0.0 for case in rated]
    curve = precision_curve([is_right(case) for case in rated], confidences, len(cases))
    threshold = min(
        (c for case, c in zip(rated, confidences, strict=True) if case.posted), default=None
    )
    return Detail(cell, [], [], precision_chart(curve, threshold) if curve else None, errors)


def _certainty(case: Case) -> float | None:
    """The worst errors are those of which the system was surest."""
    return (case.probabilities or {}).get(case.predicted or "", case.confidence)
