"""Every experiment's code path, at a tiny size."""

import json

import pytest

from eval.cli.main import main
from eval.experiments import SUMMARIES
from eval.sentiment.members import MEMBERS
from models.tone.detectors import senticr
from tests.bot.driver import RENAME, RENAMED, SOURCE
from tests.fakes.openai import MODEL, OUT_OF_CREDIT
from tests.models.tiny_language_model import tiny_language_model
from tests.models.tone.tiny_encoders import tiny_encoder
from tests.support import invoke, write_json_lines


def measured(cells):
    found = [cell for cell in cells if cell["measured"] is not None]
    assert all(-1 <= cell["measured"] <= 1 for cell in found)
    return found


def systems(cells):
    return {cell["system"] for cell in measured(cells)}


@pytest.mark.parametrize("name", sorted(SUMMARIES.keys() - {"own"}))
def test_trials_have_names_of_their_own(name):
    names = [t["trial"] for t in json.loads(invoke(main, "list", name, "--json").stdout)["trials"]]
    assert len(names) == len(set(names)) > 0


def test_a_listing_keeps_each_name_on_one_line():
    listed = json.loads(invoke(main, "list", "sentisead", "--json").stdout)["trials"]
    shown = invoke(main, "list", "sentisead", env={"COLUMNS": "80"}).stdout
    assert [each["trial"] for each in listed if each["trial"] not in shown] == []


def test_sentisead_with_every_kind_of_system(reproduce, tmp_path, monkeypatch):
    monkeypatch.setitem(senticr._BOOSTING, "n_estimators", 10)  # It is fitted once for each fold.
    options = "datasets=app-lin", "folds=0", f"encoder={tiny_encoder(tmp_path / 'encoder')}"
    chosen = "Table 3", "Pooled/RF-B+", "Pooled/Majority, all", "Pooled/bayes", "Pooled/*RoBERTa"
    flags = [f"--set={option}" for option in options] + [f"--only={name}" for name in chosen]
    cells = reproduce("sentisead", "--limit", 40, *flags)
    deep = {"RoBERTa", "Sentisead RoBERTa", "Sentisead RoBERTa+"}
    assert systems(cells) >= {"RF-B+", "Majority, all", "bayes", "any is wrong", *deep}
    assert all("only fold 0" in c["note"] for c in measured(cells) if c["system"] in deep)
    waiting = next(cell for cell in cells if cell["system"] == "XLNet")
    assert "GPU" in waiting["not_run"]
    assert waiting["command"].endswith("--only 'Table 13/Pooled/XLNet'")


def test_our_detectors_beside_the_originals(reproduce):
    cells = reproduce("detectors", "--limit", 100, "--only", "GitHub/*SentiStrength")
    assert [cell["measured"] > 0.6 for cell in measured(cells)] == [True, True]


@pytest.mark.parametrize(("name", "count"), [("encoders", 6), ("embeddings", 15)])
def test_the_encoder_tables(reproduce, tmp_path, name, count):
    encoder = tiny_encoder(tmp_path / "encoder")
    cells = reproduce(name, "--limit", 30, "--only", "Gerrit", "--set", f"encoder={encoder}")
    assert len(systems(cells)) == count
    assert all(encoder in cell["note"] for cell in measured(cells))


def test_prompts_are_paid_for_once_and_a_stopped_run_resumes(reproduce, model):
    flags = "--limit", 4, "--only", "Jira", "--jobs", 1
    model.default = "positive"
    model.script(*["positive"] * 6, OUT_OF_CREDIT)
    with pytest.raises(AssertionError, match="out of credit"):
        reproduce("sentiment-prompts", *flags, env=model.environment)
    cells = reproduce("sentiment-prompts", *flags, env=model.environment)
    assert len(systems(cells)) == 6
    assert len(model.requests) == 6 * 4 + 1
    assert all(MODEL in c["note"] and "Vicuna" in c["note"] for c in measured(cells))


@pytest.mark.parametrize(("name", "count"), [("revision", 4), ("revision-prompts", 6)])
def test_revision_with_a_hosted_model(reproduce, model, name, count):
    model.default = "```\nreturn;\n```"
    flags = "--limit", 2, "--only", "Tufano (with comment)/*shot", "--only", "Google/*few-shot"
    cells = reproduce(name, *flags, env=model.environment)
    assert len(systems(cells)) == count
    assert any("## Example 3" in prompt for prompt in model.prompts)
    assert all(MODEL in cell["note"] for cell in measured(cells))


def test_fine_tuning_on_a_share_of_the_rows(reproduce, tmp_path, monkeypatch):
    monkeypatch.setenv("NITMEND_MODEL_TIMEOUT", "300")
    base = tiny_language_model(tmp_path / "base")
    only = "Table 6/Tufano (with comment)/10%"
    cells = reproduce("revision-sizes", "--limit", 2, "--only", only, "--set", f"base={base}")
    assert "tuned on 2 rows" in measured(cells)[0]["note"]


def test_what_ships(reproduce):
    cells = reproduce("shipped", "--limit", 25)
    assert len(systems(cells)) == 4 + len(MEMBERS)
    assert {c["system"] for c in cells if "`local` extra" in c["not_run"]} == {
        "The shipped adapter"
    }


def test_a_file_of_ones_own(reproduce, tmp_path):
    (tmp_path / "a.csv").write_text("Text;Label\nGreat, thanks!;1\nI hate this :(;-1\n")
    (tmp_path / "b.csv").write_text("text,toxic\nYou stupid idiot,yes\nAdd a test,no\n")
    row = {"path": "a.py", "source": SOURCE, "start_line": 2, "comment": RENAME, "revised": RENAMED}
    write_json_lines(tmp_path / "c.jsonl", [row, row | {"revised": SOURCE}])
    files = {"sentiment": "a.csv", "toxicity": "b.csv", "history": "c.jsonl"}
    cells = reproduce("own", *(f"--set={task}={tmp_path / name}" for task, name in files.items()))
    scores = {cell["metric"]: cell["measured"] for cell in cells}
    assert [scores[m] for m in ("macro-f1", "f1:toxic", "coverage", "precision")] == [1, 1, 1, 0.5]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nothing"], "no experiment 'nothing'"),
        (["quick", "--only", "zebra"], "No trial matches"),
        (["quick", "--set", "speed=9"], "no option 'speed'"),
        (["quick"], "is not in"),
        (["revision"], "needs a language model"),
    ],
)
def test_a_run_that_cannot_measure_says_why(tmp_path, arguments, message):
    folders = "--data-dir", tmp_path, "--out", tmp_path / "out", "--cache-dir", tmp_path
    result = invoke(main, "reproduce", *arguments, *folders)
    assert (result.exit_code, message in result.stderr) == (1, True), result.stderr
