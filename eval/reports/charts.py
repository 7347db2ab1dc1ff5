"""Inline SVG charts of shares, for pages that extend `page.html`."""

from collections.abc import Iterable, Mapping, Sequence

from markupsafe import Markup

from eval.reports.page import render_page
from models.scores import Point

_LEFT, _WIDTH, _BOTTOM, _HEIGHT = 50, 555, 300, 265
_TICKS = 5
_MAX_POINTS = 400
_AXIS_ENDS = (0.05, 0.1, 0.25, 0.5, 0.75, 1.0)

_Ticks = Sequence[tuple[str, float]]


def precision_chart(
    points: Sequence[Point],
    threshold: float | None,
    *,
    x_title: str = "Coverage",
    y_title: str = "Precision",
) -> Markup:
    """Precision against coverage, with a ring on the point that `threshold` gives."""
    end = _axis_end(point.coverage for point in points)
    reached = [p for p in points if threshold is not None and p.threshold >= threshold]
    marks = [(f"threshold {threshold:.2f}", p.coverage / end, p.precision) for p in reached[-1:]]
    shown = {*points[:: len(points) // _MAX_POINTS + 1], *points[-1:], *reached[-1:]}
    return _chart(
        {y_title: sorted((p.coverage / end, p.precision) for p in shown)},
        x_title=x_title,
        x_ticks=_percent_ticks(end),
        y_title=y_title,
        y_ticks=_percent_ticks(1),
        mark=next(iter(marks), None),
    )


def line_chart(
    labels: Sequence[str],
    series: Mapping[str, Sequence[float | None]],
    *,
    x_title: str,
    y_title: str,
) -> Markup:
    """A line per series, of shares from 0 to 1 at evenly spaced labels. None has no point."""
    end = _axis_end(share or 0 for shares in series.values() for share in shares)
    places = [i / (len(labels) - 1) if len(labels) > 1 else 0.5 for i in range(len(labels))]
    lines = {
        name: [(x, y / end) for x, y in zip(places, shares, strict=True) if y is not None]
        for name, shares in series.items()
    }
    x_ticks = list(zip(labels, places, strict=True))[:: len(labels) // (_TICKS + 2) + 1]
    return _chart(
        lines, x_title=x_title, x_ticks=x_ticks, y_title=y_title, y_ticks=_percent_ticks(end)
    )


def _chart(
    series: Mapping[str, Sequence[tuple[float, float]]],
    mark: tuple[str, float, float] | None = None,
    **axes: str | _Ticks,
) -> Markup:
    """Every place is a fraction of its axis."""
    svg = render_page(
        "chart.svg",
        series=series,
        mark=mark,
        x=lambda at: round(_LEFT + at * _WIDTH, 1),
        y=lambda at: round(_BOTTOM - at * _HEIGHT, 1),
        **axes,
    )
    return Markup(svg)


def _axis_end(shares: Iterable[float]) -> float:
    largest = max(shares, default=1)
    return next((end for end in _AXIS_ENDS if end >= largest), 1.0)


def _percent_ticks(end: float) -> _Ticks:
    return [(f"{end * i / _TICKS:.0%}", i / _TICKS) for i in range(_TICKS + 1)]
