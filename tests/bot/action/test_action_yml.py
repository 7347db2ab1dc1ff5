"""action.yml and the example workflows."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from bot.settings import Settings, variable_name
from tests.bot.action.steps import ACTION, run_action
from tests.bot.driver import NEEDS_MODEL, RENAME, RENAMED, ROUNDED, ROUNDING, SOURCE, Job, event_for
from tests.fakes.openai import API_KEY, MODEL
from tests.support import ROOT, needs

WORKFLOWS = sorted((ROOT / "examples/workflows").rglob("*.yml"))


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


def test_every_input_reaches_its_setting():
    passed = ACTION["runs"]["steps"][-1]["env"]
    for name in ACTION["inputs"].keys() - {"github-token"}:
        field = name.replace("-", "_")
        assert field in Settings.model_fields
        assert passed[f"WITH_{variable_name(field)}"] == f"${{{{ inputs.{name} }}}}"


@pytest.mark.parametrize("lock", ["action", "action-local"])
def test_what_the_action_installs_is_pinned_and_needs_no_gpu(lock):
    lines = (ROOT / f"requirements/{lock}.txt").read_text().splitlines()
    assert all("==" in line for line in lines)
    assert not [line for line in lines if line.startswith(("nvidia", "cuda", "triton"))]


@pytest.mark.parametrize("file", WORKFLOWS, ids=lambda file: f"{file.parent.name}/{file.name}")
def test_workflows_take_turns_and_check_nothing_out(file):
    workflow = yaml.safe_load(file.read_text())
    [job] = workflow["jobs"].values()
    turns = job.get("concurrency") or workflow["concurrency"]
    assert ".number" in turns["group"]
    assert "cancel-in-progress" not in turns
    assert "checkout" not in str(job["steps"])


def test_zizmor():
    zizmor = Path(sys.executable).with_name("zizmor")
    subprocess.run([zizmor, "--offline", "--quiet", ROOT / "action.yml", *WORKFLOWS], check=True)


def test_actionlint():
    needs(shutil.which("actionlint"), "needs actionlint")
    subprocess.run(["actionlint", *WORKFLOWS], check=True)


def test_the_workflow_in_the_readme_is_the_example_in_short(tmp_path):
    needs(shutil.which("actionlint"), "needs actionlint")
    shown = (ROOT / "README.md").read_text().split("```yaml\n")[1].split("```")[0]
    (tmp_path / "nitmend.yml").write_text(shown)
    subprocess.run(["actionlint", tmp_path / "nitmend.yml"], check=True)
    example = yaml.safe_load((ROOT / "examples/workflows/nitmend.yml").read_text())
    # YAML reads the key `on` as true.
    assert yaml.safe_load(shown)[True] == example[True]
