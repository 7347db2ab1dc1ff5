import json
import subprocess
import sys
from collections import Counter
from datetime import UTC, datetime

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from bot.cli.main import main as nitmend
from eval.backtest.figures import Figures
from eval.backtest.replay import Case, Edit, Replay
from eval.backtest.trend import trend
from eval.reports.snippets import diff_of, without_names
from models.revise.adoption import Fate
from tests.bot.driver import NEEDS_MODEL, RENAMED, ROUNDED, ROUNDING, SOURCE
from tests.eval.backtest.rows import MATCH, MIXED, PRAISE, row
from tests.fakes.openai import OUT_OF_CREDIT, edit


def request(name, **fields):
    return row(f"{NEEDS_MODEL} See {name}.", 9, ROUNDED, **fields)


def examples_seen(model, names):
    """For each prompt's own comment, the other comments in it."""
    found = [sorted((n for n in names if f"See {n}." in p), key=p.rindex) for p in model.prompts]
    return {seen[-1]: set(seen[:-1]) for seen in found}


def test_the_counts(backtest):
    figures = backtest(MIXED)
    counts = ("comments", "answered", "matched", "answered_where_nothing_changed", "tokens")
    assert [figures[name] for name in counts] == [5, 3, 1, 1, 0]
    assert figures["silent"] == {"no_request": 1, "holds_suggestion": 1}
    assert figures["recommended_min_confidence"] is None


def test_it_answers_what_suggest_would_post(backtest):
    vague = [row(text, 8) for text in ("Maybe 5?", "Is this needed?", "Magic number.", "")]
    answered = backtest(MIXED + vague)["answered"]
    lines = CliRunner().invoke(nitmend, ["suggest", "--batch", str(backtest.history)]).stdout
    assert answered == sum(json.loads(line)["post"] for line in lines.splitlines()) >= 3


def test_the_repositorys_settings_apply(backtest, tmp_path):
    assert backtest([MATCH], "--min-confidence", "1")["silent"] == {"low_confidence": 1}
    (tmp_path / ".nitmend.toml").write_text("ignore_paths = ['*.py']")
    assert backtest([MATCH])["silent"] == {"ignored_path": 1}


def test_white_space_is_set_aside_unless_it_is_the_edit(backtest):
    assert backtest([MATCH | {"revised": RENAMED.replace("    ", "\t")}])["matched"] == 1
    source = "n = 1  \n"
    kept = row("Remove the trailing whitespace.", 1, source, source=source)
    figures = backtest([kept, kept | {"revised": "n = 1\n"}], "--min-confidence", "0")
    assert (figures["answered"], figures["matched"]) == (2, 1)


def test_without_dates_examples_come_from_earlier_in_the_file(backtest, model):
    model.default = ROUNDING
    names = ["Kiwi", "Lime", "Mango"]
    figures = backtest(map(request, names), "--min-confidence", "0", **model.environment)
    assert examples_seen(model, names) == {"Kiwi": set(), "Lime": {"Kiwi"}, "Mango": {*names[:2]}}
    assert (figures["matched"], figures["tokens"]) == (3, 360)


def test_an_example_counts_only_once_its_pull_request_is_merged(backtest, model):
    rows = [
        request("Kiwi", date="2024-03-01", merged="2024-03-02"),
        request("Lime", date="2024-01-01", merged="2024-02-01"),
        request("Mango", date="2024-01-02", merged="2024-02-01"),
    ]
    backtest(rows, **model.environment, NITMEND_EXAMPLES=str(backtest.history))
    expected = {"Kiwi": {"Lime", "Mango"}, "Lime": set(), "Mango": set()}
    assert examples_seen(model, expected) == expected


@pytest.mark.parametrize("flags", [("--limit", "1"), ("--since", "2024-02-01")])
def test_comments_that_are_passed_over_still_serve_as_examples(backtest, model, flags):
    rows = [request("Kiwi", date="2024-03-01"), request("Lime", date="2024-01-01")]
    assert backtest(rows, *flags, **model.environment)["comments"] == 1
    assert examples_seen(model, ["Kiwi", "Lime"]) == {"Kiwi": {"Lime"}}


def test_starter_examples_leave_the_history_out(backtest, model):
    backtest(map(request, ["Kiwi", "Lime"]), "--starter-examples", **model.environment)
    assert examples_seen(model, ["Kiwi", "Lime"]) == {"Kiwi": set(), "Lime": set()}


def test_a_boastful_model_loses_trust_as_it_would_in_the_bot(backtest, model):
    old = SOURCE.splitlines(keepends=True)[8]
    model.default = edit(old, "    return max(items, default=None)\n", line=9, confidence=0.9)
    figures = backtest([request("Kiwi")] * 12, **model.environment)
    assert 0 < figures["answered"] <= 2


def test_a_model_that_goes_down_stops_the_run_and_keeps_what_is_done(backtest, model):
    model.default = lambda body: OUT_OF_CREDIT if "Lime" in str(body) else ROUNDING
    result = backtest.attempt(map(request, ["Kiwi", *["Lime"] * 60]), **model.environment)
    assert result.exit_code == 1
    assert len(model.requests) < 30
    assert "Stopped after 1 comments" in backtest.page.read_text()


@pytest.mark.parametrize(
    ("rows", "flags", "message"),
    [
        ([], (), "holds no comment"),
        ([request("Kiwi"), MATCH | {"start_line": 99}], (), "line 2"),
        ([MATCH | {"format_version": 99}], (), "Upgrade"),
        ([MATCH], ("--since", "2024-01-01"), "2024-01-01 or later"),
        ([request("Kiwi")], ("--out", "history.jsonl"), "the history itself"),
        ([request("Kiwi")], ("--out", "history.jsonl/page.html"), "Cannot write"),
    ],
)
def test_bad_input_is_refused_before_any_token_is_spent(backtest, model, rows, flags, message):
    result = backtest.attempt(rows, *flags, **model.environment)
    assert (result.exit_code, model.requests, backtest.page.exists()) == (1, [], False)
    assert message in result.stderr


def test_it_needs_no_extra(backtest):
    backtest([MATCH, PRAISE])
    program = (
        "import sys; from eval.cli.main import main; main(standalone_mode=False)\n"
        "assert not {'torch', 'transformers', 'peft', 'xgboost'} & sys.modules.keys()"
    )
    command = [sys.executable, "-P", "-c", program, "backtest", backtest.history]
    assert "Answered: 1 (50%)" in subprocess.check_output(command, text=True)


def figures_of(answers, target=0.7):
    fates = {True: Fate.FURTHER, False: Fate.OTHER}
    edits = (Edit([], each, "", fates[adopted], each >= 0.6) for each, adopted in answers)
    cases = [Case("", None, "", "", [], [], edit, None, "", 0, "") for edit in edits]
    return Figures(Replay("", None, 0.6, cases), target)


def test_the_advice_is_the_most_adopted_at_the_target_with_no_needless_misses():
    answers = [(0.9, True)] * 80 + [(0.57, True), (0.57, False)] * 10 + [(0.4, False)] * 2
    figures = figures_of([*answers, *[(0.2, False)] * 200, (0.1, True)])
    best = figures.recommended
    assert (best.threshold, best.answered, best.matched) == (0.57, 100, 90)
    assert figures.advice.startswith("Set min_confidence = 0.57")


@pytest.mark.parametrize(
    ("adopted", "refused", "advice"),
    [(43, 0, "Keep"), (43, 17, "Keep"), (0, 20, "Keep"), (30, 70, "No threshold")],
)
def test_no_threshold_is_advised_on_thin_evidence(adopted, refused, advice):
    figures = figures_of([(0.8, True)] * adopted + [(0.8, False)] * refused)
    assert (figures.recommended, figures.advice[: len(advice)]) == (None, advice)


def test_adoption_is_judged_against_the_later_file(backtest):
    further = RENAMED.replace("len(items)", "len(items or ())") + "main()\n"
    rows = [MATCH | {"revised": SOURCE, "later": later} for later in (RENAMED, further, SOURCE)]
    figures = backtest(rows)
    assert figures["fates"] == {"exact": 1, "further": 1, "untouched": 1}
    assert (figures["adopted"], figures["exact"]) == (2, 1)


@given(st.lists(st.tuples(st.floats(0, 1), st.booleans()), max_size=40), st.floats(0, 0.9))
def test_the_advised_threshold_gives_what_the_page_says(answers, target):
    if best := figures_of(answers := answers * 10, target).recommended:
        typed = float(f"{best.threshold:.2f}")
        posted = [matches for confidence, matches in answers if confidence >= typed]
        assert (best.answered, best.matched) == (len(posted), sum(posted))
        assert best.precision >= target


@given(st.lists(st.none() | st.datetimes(datetime(2010, 1, 1), datetime(2026, 1, 1)), max_size=60))
def test_the_trend_counts_every_comment_once(dates):
    periods = trend(dates, ["neutral"] * len(dates)).periods
    assert sum(periods.values(), Counter())["neutral"] == len(dates)


def test_a_month_with_no_comment_has_no_share():
    months = trend([datetime(2024, m, 1, tzinfo=UTC) for m in (1, 3)], ["positive", "negative"])
    assert list(months.periods) == ["2024-01", "2024-02", "2024-03"]
    assert months.shares("positive") == [1, None, 0]


def test_names_are_masked_and_code_is_not():
    comment = "@ann-b, ask bo@example.com (cc @acme/web). Add `@Override`.\n```\n@cache\n```"
    assert without_names(comment) == "@…, ask @… (cc @…). Add `@Override`.\n```\n@cache\n```"


def test_a_diff_shows_each_edit_with_a_line_on_either_side():
    kinds = [kind for kind, _ in diff_of(SOURCE, RENAMED.replace("3", "4"))]
    edits = ["removed", "removed", "added", "added"], ["removed", "added"]
    assert kinds == ["same", *edits[0], "same", "gap", "same", *edits[1], "same"]
