"""The example workflows: what they cost, and that ordinary use cancels no run."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.bot.action.steps import ACTION
from tests.bot.action.triggers import (
    BOT,
    PERSON,
    evaluate,
    expand,
    on_pull,
    push,
    remark,
    review,
    started_jobs,
)
from tests.support import ROOT, needs

SIMPLE = ROOT / "examples/workflows"
FORKS = SIMPLE / "forks"
WORKFLOWS = sorted(SIMPLE.rglob("*.yml"))
EDIT = [on_pull("pull_request_review_comment", "edited")]
TYPICAL = [
    *push(review_comments=0),
    *review(10),
    *review(1, by=BOT),
    *remark(by=BOT),
    *review(1),
    *review(1),
    *push(review_comments=22),
    *review(0),
]
"""docs/github.md describes it, and states its minutes."""


@pytest.mark.parametrize(
    ("events", "simple", "with_forks"),
    [
        pytest.param(review(10), 1, 2, id="a review with ten comments"),
        pytest.param(review(1), 1, 2, id="a lone reply"),
        pytest.param(EDIT, 1, 2, id="an edit"),
        pytest.param(push(review_comments=3), 1, 2, id="a push after a review"),
        pytest.param(remark(), 1, 1, id="a comment in the conversation"),
        pytest.param([("workflow_dispatch", {"sender": PERSON})], 1, 1, id="by hand"),
        pytest.param(push(review_comments=0), 0, 0, id="a push before any review"),
        pytest.param(push(review_comments=3, by=BOT), 0, 0, id="Dependabot's push"),
        pytest.param([*review(5, by=BOT), *remark(by=BOT)], 0, 0, id="bots' comments"),
        pytest.param(remark(on="labels"), 0, 0, id="a comment on an issue"),
        pytest.param([("schedule", {})], 0, 0, id="a schedule"),
        pytest.param(TYPICAL, 5, 10, id="a typical pull request"),
    ],
)
def test_the_jobs_that_are_billed(events, simple, with_forks):
    started = [len(list(started_jobs(folder, events))) for folder in (SIMPLE, FORKS)]
    assert started == [simple, with_forks]


@pytest.mark.parametrize("folder", [SIMPLE, FORKS], ids=["simple", "forks"])
def test_runs_on_a_pull_request_share_one_queue_that_cancels_none(folder):
    for job, *event in started_jobs(folder, [*TYPICAL, *EDIT, *remark()]):
        if "uses" in job["steps"][-1]:
            turns = job["concurrency"] | {"group": expand(job["concurrency"]["group"], *event)}
            assert turns == {"group": "nitmend-7", "queue": "max"}
        else:
            assert "concurrency" not in job


@pytest.mark.parametrize("file", WORKFLOWS, ids=lambda file: f"{file.parent.name}/{file.name}")
def test_no_workflow_checks_code_out_or_cancels_as_a_whole(file):
    workflow = yaml.safe_load(file.read_text())
    assert "concurrency" not in workflow
    assert "checkout" not in str(workflow["jobs"])


@pytest.mark.parametrize(
    ("event", "branch", "saves"),
    [
        ("workflow_dispatch", "main", True),
        ("schedule", "main", True),
        ("workflow_dispatch", "topic", False),
        ("pull_request_review", "7/merge", False),
        ("pull_request", "7/merge", False),
        ("issue_comment", "main", False),
        ("workflow_run", "main", False),
    ],
)
def test_a_cache_is_saved_only_where_every_pull_request_can_read_it(event, branch, saves):
    cache_steps = [step for step in ACTION["runs"]["steps"] if "cache" in step.get("uses", "")]
    [save] = [step for step in cache_steps if "/restore@" not in step["uses"]]
    condition = save["if"].replace("steps.cache.outputs.cache-hit", "''")
    payload = {"repository": {"default_branch": "main"}}
    assert evaluate(condition.replace("github.ref_name", repr(branch)), event, payload) == saves


def test_zizmor():
    zizmor = Path(sys.executable).with_name("zizmor")
    subprocess.run([zizmor, "--offline", "--quiet", ROOT / "action.yml", *WORKFLOWS], check=True)


def actionlint(*files):
    needs(shutil.which("actionlint"), "needs actionlint")
    # Its latest release is older than that key.
    subprocess.run(["actionlint", "-ignore", 'unexpected key "queue"', *files], check=True)


def test_actionlint():
    actionlint(*WORKFLOWS)


def test_the_workflow_in_the_readme_is_the_example_in_short(tmp_path):
    shown = (ROOT / "README.md").read_text().split("```yaml\n")[1].split("```")[0]
    (tmp_path / "nitmend.yml").write_text(shown)
    actionlint(tmp_path / "nitmend.yml")
    short, example = map(yaml.safe_load, (shown, (SIMPLE / "nitmend.yml").read_text()))
    assert short[True] == example[True]
    for key in "if", "concurrency", "permissions":
        assert short["jobs"]["nitmend"][key] == example["jobs"]["nitmend"][key]
