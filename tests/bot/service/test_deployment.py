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


@pytest.mark.parametrize("job", ["nitmend", "nitmend-sweep"])
def test_the_gitlab_ci_job_posts_the_suggestion(gitlab, job, tmp_path):
    needs(shutil.which("curl"), "needs curl")
    pull = gitlab.open_pull({"shop.py": SOURCE})
    pull.comment_on("shop.py", 7, REMOVE)
    [script] = yaml.safe_load((ROOT / "examples/gitlab-ci.yml").read_text())[job]["script"]
    project = f"{gitlab.instance_url}/{gitlab.repository}"
    runner = {
        "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}",
        "CI_API_V4_URL": f"{gitlab.instance_url}/api/v4",
        "CI_PROJECT_ID": str(gitlab.project_id),
        "CI_PROJECT_URL": project,
        "CI_MERGE_REQUEST_PROJECT_URL": project,
        "CI_MERGE_REQUEST_IID": str(pull.number),
    }
    subprocess.run(
        ["sh", "-ec", script.replace("/opt/nitmend/bin/", "")],
        cwd=tmp_path,
        env=gitlab.environment | runner,
        check=True,
    )
    assert [pull.applied(answer) for answer in pull.answers] == [REMOVED.encode()]
