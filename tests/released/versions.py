"""The release and today's code, each run through its two commands."""

import os
import subprocess
from contextlib import chdir
from pathlib import Path

from tests.support import NITMEND, ROOT, invoke

RELEASE = "d514a1b"
SAMPLES = Path(__file__).with_name("samples")


class Release:
    """The released commit's code, on today's libraries."""

    def __init__(self, folder):
        command = ["git", "-C", ROOT, "archive", RELEASE, "bot", "models", "eval", "action.yml"]
        subprocess.run(["tar", "-xC", folder], input=subprocess.check_output(command), check=True)
        self.folder = folder
        self.environment = {"PYTHONPATH": str(folder)}

    def __call__(self, folder, program, *arguments, env=None):
        """The standard output of a command that must succeed."""
        done = subprocess.run(
            [Path(NITMEND).with_name(program), *map(str, arguments)],
            cwd=folder,
            env=os.environ | self.environment | (env or {}),
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout


def today(folder, program, *arguments, env=None):
    """Called as a `Release` is."""
    from bot.cli.main import main as nitmend
    from eval.cli.main import main as bot_eval

    with chdir(folder):
        result = invoke({"nitmend": nitmend, "bot-eval": bot_eval}[program], *arguments, env=env)
    assert result.exit_code == 0, result.output
    return result.stdout
