"""Executes action.yml's own steps, as the runner would."""

import os
import re
import subprocess
import sys
from pathlib import Path

import yaml

from tests.support import ROOT

ACTION = yaml.safe_load((ROOT / "action.yml").read_text(encoding="utf-8"))


def run_action(job, temporary, workspace, inputs):
    """Return the action's outputs. The cache step is skipped: `temporary` stands in for it."""
    environment = os.environ | job.environment
    context = {"github.token": environment.pop("GITHUB_TOKEN")}

    def expand(text):
        return re.sub(r"\$\{\{ (\S+) \}\}", lambda match: context[match[1]], text)

    for name, declared in ACTION["inputs"].items():
        context[f"inputs.{name}"] = inputs.get(name, expand(declared.get("default", "")))
    output = Path(environment["GITHUB_OUTPUT"])
    environment |= {
        "GITHUB_ACTION_PATH": str(ROOT),
        "RUNNER_TEMP": str(temporary),
        "PATH": f"{Path(sys.base_prefix, 'bin')}{os.pathsep}{environment['PATH']}",
    }
    for step in ACTION["runs"]["steps"]:
        if "uses" in step:
            assert all(map(expand, step["with"].values()))
            continue
        assert "${{" not in step["run"], "an expression in a script is a shell injection"
        output.write_text("")
        subprocess.run(
            ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]],
            env=environment | {name: expand(value) for name, value in step["env"].items()},
            cwd=workspace,
            check=True,
        )
        context |= {f"steps.{step.get('id')}.outputs.{k}": v for k, v in job.outputs.items()}
    return {name: expand(declared["value"]) for name, declared in ACTION["outputs"].items()}
