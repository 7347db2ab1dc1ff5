"""action.yml's own steps."""

import shutil

import pytest

from bot.settings import Settings, variable_name
from tests.bot.action.steps import ACTION, run_action
from tests.bot.driver import NEEDS_MODEL, RENAME, RENAMED, ROUNDED, ROUNDING, SOURCE, Job, event_for
from tests.fakes.openai import API_KEY, MODEL
from tests.support import ROOT


def test_the_steps_install_once_and_post(github, model, tmp_path):
    pull = github.open_pull({"shop.py": SOURCE})
    pull.comment_on("shop.py", 2, RENAME)
    workspace, temporary = tmp_path / "workspace", tmp_path / "temp"
    workspace.mkdir()
    for module in ("pip", "hashlib", "models", "bot", "click"):
        (workspace / f"{module}.py").write_text("raise SystemExit('ran the checkout')")
    job = Job.of(github, tmp_path, "pull_request", event_for(pull), PYTHONPATH=str(workspace))

    outputs = run_action(job, temporary, workspace, {"ignore-users": "$(exit 1)\n'other'"})

    assert (outputs["suggestions"], outputs["neutral"]) == ("1", "1")
    assert pull.applied(pull.answers[0]) == RENAMED.encode()
    [environment] = temporary.glob("*/venv")
    assert not list(environment.glob("lib/*/site-packages/torch*"))

    shutil.rmtree(temporary / "nitmend-tools")
    pull.comment_on("shop.py", 9, NEEDS_MODEL)
    model.default = ROUNDING
    job.environment["NITMEND_MIN_CONFIDENCE"] = "0"
    inputs = {"model": MODEL, "openai-base-url": model.url, "openai-api-key": API_KEY}
    assert run_action(job, temporary, workspace, inputs)["tokens"] == "120"
    assert pull.applied(pull.answers[1]) == ROUNDED.encode()
    assert not (temporary / "nitmend-tools").exists()


def test_the_local_model_installs_no_torch_and_posts(github, tmp_path):
    pull = github.open_pull({"shop.py": SOURCE})
    pull.comment_on("shop.py", 2, RENAME)
    (workspace := tmp_path / "workspace").mkdir()
    job = Job.of(github, tmp_path, "pull_request", event_for(pull))

    outputs = run_action(job, tmp_path / "temp", workspace, {"model": "local"})

    assert (outputs["suggestions"], outputs["tokens"]) == ("1", "0")
    assert pull.applied(pull.answers[0]) == RENAMED.encode()
    [environment] = tmp_path.glob("temp/*/venv")
    assert not list(environment.glob("lib/*/site-packages/torch*"))


def test_every_input_reaches_its_setting():
    [passed] = [step["env"] for step in ACTION["runs"]["steps"] if step.get("id") == "review"]
    for name in ACTION["inputs"].keys() - {"github-token"}:
        field = name.replace("-", "_")
        assert field in Settings.model_fields
        assert passed[f"WITH_{variable_name(field)}"] == f"${{{{ inputs.{name} }}}}"


@pytest.mark.parametrize("lock", ["action", "action-local"])
def test_what_the_action_installs_is_pinned_and_needs_no_gpu(lock):
    lines = (ROOT / f"requirements/{lock}.txt").read_text().splitlines()
    assert all("==" in line for line in lines)
    assert not [line for line in lines if line.startswith(("nvidia", "cuda", "triton"))]
