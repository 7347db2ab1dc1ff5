import json

import pytest
from safetensors.torch import load_file

from bot.cli.main import main
from bot.settings import Settings
from bot.toolkit import Toolkit
from models.revise.history import read_history
from models.revise.llm.editor.folder import SHIPPED_EDITOR
from models.revise.llm.editor.runtime import Editor
from models.revise.llm.prompts.tuned import TunedPrompt
from models.revise.llm.tuning import loop, trainer
from models.revise.llm.tuning.lessons import lessons_from
from models.revise.llm.tuning.options import Options
from models.revise.request import Request
from tests.fakes.openai import API_KEY, MODEL
from tests.models.tiny_language_model import tiny_language_model
from tests.support import invoke, json_lines, write_json_lines


def row(number, revised="b\n"):
    place = {"path": "a.txt", "source": "a\n", "start_line": 1, "end_line": 1}
    return {"id": number, **place, "comment": f"Hmm {number}", "revised": revised}


def first_revision(history, **settings):
    request = next(read_history(history)).request
    return Toolkit(Settings(**settings)).generator.generate(request).candidates[0].revised


@pytest.fixture
def history(tmp_path):
    return write_json_lines(tmp_path / "history.jsonl", [*map(row, range(30)), row(99, "a\n")])


@pytest.fixture
def base(tmp_path):
    return tiny_language_model(tmp_path / "base")


@pytest.mark.parametrize("method", ["dora", "lora"])
def test_the_adapter_and_the_merged_model_answer_as_taught(history, base, tmp_path, method):
    adapter, merged = tmp_path / "adapter", tmp_path / "merged"
    folders = "--base", base, "--out", adapter, "--merged", merged
    schedule = "--method", method, "--epochs", 25, "--learning-rate", 0.02
    [report] = json_lines(invoke(main, "train", "reviser", history, *folders, *schedule, "--json"))
    assert (report["training_rows"], report["validation_rows"]) == (27, 3)
    assert report["left_out"] == {"the author changed nothing": 1}
    config = json.loads((adapter / "adapter_config.json").read_text())
    assert (config["r"], config["lora_alpha"], config["lora_dropout"]) == (16, 8, 0.1)
    assert config["use_dora"] == (method == "dora")
    for folder in adapter, merged:
        assert first_revision(history, model=f"local:{folder}") == "b\n"


def test_an_interrupted_run_resumes_to_the_same_weights(history, base, tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    lessons, _ = lessons_from(read_history(history), TunedPrompt())
    options = Options(base, epochs=2)

    def interrupt(done, loss):
        if done >= 0.5:
            raise KeyboardInterrupt

    trainer.train(lessons, [], tmp_path / "whole", options)
    with pytest.raises(KeyboardInterrupt):
        trainer.train(lessons, [], tmp_path / "resumed", options, interrupt)
    assert trainer.train(lessons, [], tmp_path / "resumed", options).resumed_at == 4
    whole, resumed = (
        load_file(tmp_path / name / "adapter_model.safetensors") for name in ("whole", "resumed")
    )
    assert all(whole[name].equal(resumed[name]) for name in whole)


def test_a_hosted_model_is_asked_as_the_export_taught_it(history, model, tmp_path):
    assert (
        invoke(main, "train", "reviser", history, "--export-chat", tmp_path / "chat").exit_code == 0
    )
    *question, answer = json.loads((tmp_path / "chat").read_text().splitlines()[0])["messages"]
    model.default = answer["content"]
    endpoint = {"model": MODEL, "openai_base_url": model.url, "openai_api_key": API_KEY}
    assert first_revision(history, prompt="tuned", **endpoint) == "b\n"
    assert model.requests[0]["messages"] == question


def test_a_language_model_is_refused_a_history_with_no_change(base, tmp_path):
    path = write_json_lines(tmp_path / "history.jsonl", [row(1, "a\n")])
    result = invoke(main, "train", "reviser", path, "--base", base)
    assert (result.exit_code, "changed nothing" in result.stderr) == (1, True)


def habit(number):
    """A team's own shorthand, which the shipped editor cannot know."""
    place = {"path": "a.txt", "source": f"red{number} fox runs\n", "start_line": 1, "end_line": 1}
    return {"id": number, **place, "comment": "Zorp", "revised": f"red{number} runs\n"}


@pytest.mark.parametrize("method", ["dora", "lora"])
def test_the_editor_learns_a_teams_habit(tmp_path, method):
    history = write_json_lines(tmp_path / "history.jsonl", map(habit, range(40)))
    flags = "--out", tmp_path / "ours", "--method", method, "--epochs", 4, "--learning-rate", 0.004
    [report] = json_lines(invoke(main, "train", "reviser", history, *flags, "--json"))
    assert (report["training_rows"], report["validation_rows"]) == (36, 4)
    request = Request("a.txt", "red99 fox runs\n", 1, 1, "Zorp")
    assert Editor(SHIPPED_EDITOR).read(request).revisions()[:1] != ["red99 runs\n"]
    reviser = Toolkit(Settings(model=f"local:{tmp_path / 'ours'}")).reviser
    assert reviser.propose(request).revised == "red99 runs\n"


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [(("--merged", "whole"), "cannot be hosted"), (("--out", SHIPPED_EDITOR), "is the base")],
)
def test_what_an_editor_cannot_do_is_refused(history, flags, complaint):
    result = invoke(main, "train", "reviser", history, "--base", SHIPPED_EDITOR, *flags)
    assert (result.exit_code, complaint in result.stderr) == (1, True)
