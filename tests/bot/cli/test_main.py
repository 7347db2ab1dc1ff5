"""What holds for every command."""

import os
import subprocess
import tomllib

import pytest

from bot.cli.main import main
from eval.cli.main import main as bot_eval
from tests.support import NITMEND, ROOT, invoke


@pytest.mark.parametrize("program", [main, bot_eval], ids=lambda program: program.name)
def test_the_version(program):
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert invoke(program, "--version").stdout == f"nitmend {version}\n"


@pytest.mark.parametrize(
    ("program", "name", "wanted"),
    [(main, "backtest", "bot-eval backtest"), (bot_eval, "learn", "nitmend learn")],
)
def test_a_command_of_the_other_program_is_pointed_to(program, name, wanted):
    result = invoke(program, name, "history.jsonl")
    assert (result.exit_code, wanted in result.stderr) == (2, True)


@pytest.mark.parametrize(
    "arguments",
    [
        ["tone", "--text", "Thanks \U0001f389 \udcff"],
        ["suggest", "shop.py", "--lines", "1", "--comment", "s/3/5/"],
    ],
    ids=lambda arguments: arguments[0],
)
def test_output_to_a_narrow_code_page_spells_out_what_that_lacks(arguments, tmp_path):
    (tmp_path / "shop.py").write_text("cheers = 3  # \U0001f389\n", encoding="utf-8")
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    output = subprocess.check_output([NITMEND, *arguments], cwd=tmp_path, env=environment)
    assert rb"\U0001f389" in output
