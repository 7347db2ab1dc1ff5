"""The backtest's page."""

from eval.backtest.figures import Figures, Outcome
from eval.backtest.replay import Case
from eval.backtest.trend import trend
from eval.reports.charts import line_chart, precision_chart
from eval.reports.page import render_page
from eval.reports.snippets import without_names

_GROUPS: dict[Outcome, str] = {
    "matched": "Answered, and the author adopted the edit",
    "differed": "Answered, and the author changed those lines in another way",
    "unwanted": "Answered, and the author left those lines alone",
    "withheld": "Silent, with an edit below the threshold",
    "silent": "Silent, with no edit",
}
_THRESHOLDS = (0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)


def backtest_page(figures: Figures) -> str:
    replay, advised = figures.replay, figures.recommended or figures.current
    groups: dict[Outcome, list[Case]] = {outcome: [] for outcome in _GROUPS}
    for case in reversed(replay.cases):
        groups[figures.outcome(case)].append(case)
    tone = trend([case.date for case in replay.cases], replay.sentiments)
    shares = {"positive": tone.shares("positive"), "negative": tone.shares("negative")}
    thresholds = sorted({*_THRESHOLDS, replay.threshold, advised.threshold})
    return render_page(
        "backtest.html",
        replay=replay,
        figures=figures,
        dates=sorted(case.date for case in replay.cases if case.date),
        scores=[figures.at(threshold) for threshold in thresholds],
        precision_chart=precision_chart(
            figures.curve, advised.threshold, x_title="Comments answered", y_title="Answers adopted"
        ),
        tone=tone,
        tone_chart=line_chart(
            list(tone.periods), shares, x_title=tone.unit, y_title="Share of comments"
        ),
        groups=[(outcome, title, groups[outcome]) for outcome, title in _GROUPS.items()],
        without_names=without_names,
    )
