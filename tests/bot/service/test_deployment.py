"""The deployment files. No container engine runs them, so they are linted and cross-checked."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from bot.forges.github.events import EVENTS
from bot.settings import Settings, variable_name
from tests.bot.driver import REMOVE, REMOVED, SOURCE
from tests.support import ROOT, needs

BIN = Path(sys.executable).parent


@pytest.mark.parametrize(
    "command",
    [
        "hadolint --failure-threshold style Dockerfile",
        "check-jsonschema --builtin-schema vendor.compose-spec compose.yaml",
        "check-jsonschema --builtin-schema vendor.gitlab-ci examples/gitlab-ci.yml",
        "check-jsonschema --builtin-schema vendor.gitlab-ci examples/gitlab-sweep.yml",
    ],
)
def test_the_linters_find_nothing(command):
    name, *arguments = command.split()
    program = shutil.which(name, path=f"{BIN}{os.pathsep}{os.environ['PATH']}")
    needs(program, f"needs {name}")
    result = subprocess.run([program, *arguments], cwd=ROOT, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


def test_the_example_environment_names_only_real_settings():
    lines = (ROOT / "examples/service.env").read_text().splitlines()
    names = {line.partition("=")[0] for line in lines if line and not line.startswith("#")}
    assert names - set(map(variable_name, Settings.model_fields)) == {"POSTGRES_PASSWORD"}


def test_the_app_may_write_only_to_pull_requests_and_hears_only_events_that_we_handle():
    manifest = json.loads((ROOT / "examples/github-app-manifest.json").read_text())
    assert [k for k, v in manifest["default_permissions"].items() if v != "read"] == [
        "pull_requests"
    ]
    assert set(manifest["default_events"]) <= set(EVENTS)


def gitlab_job(file):
    """Fails if the file sets anything for the whole pipeline, or has a second job."""
    [job] = yaml.safe_load((ROOT / "examples" / file).read_text()).values()
    return job


def test_the_gitlab_job_leaves_a_projects_pipelines_as_they_were():
    job = gitlab_job("gitlab-ci.yml")
    assert (job["stage"], job["needs"]) == (".post", [])
    assert job["allow_failure"] is job["interruptible"] is True
    assert job["rules"][0] == {"if": '$CI_PIPELINE_SOURCE == "schedule"', "when": "never"}


@pytest.mark.parametrize("file", ["gitlab-ci.yml", "gitlab-sweep.yml"])
def test_a_gitlab_job_posts_the_suggestions_even_past_a_project_that_fails(gitlab, file, tmp_path):
    needs(shutil.which("curl"), "needs curl")
    pull = gitlab.open_pull({"shop.py": SOURCE})
    pull.comment_on("shop.py", 7, REMOVE)
    [script] = gitlab_job(file)["script"]
    runner = {
        "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}",
        "CI_SERVER_URL": gitlab.instance_url,
        "CI_API_V4_URL": f"{gitlab.instance_url}/api/v4",
        "CI_OPEN_MERGE_REQUESTS": f"acme/gone!3,{gitlab.repository}!{pull.number}",
        "PROJECTS": f"acme/gone {gitlab.repository}",
    }
    command = ["sh", "-ec", script.replace("/opt/nitmend/bin/", "")]
    assert subprocess.run(command, cwd=tmp_path, env=gitlab.environment | runner).returncode == 1
    assert [pull.applied(answer) for answer in pull.answers] == [REMOVED.encode()]
