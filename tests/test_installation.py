"""The package as users install it: outside the checkout, with no extra."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import ROOT, needs

UV = Path(sys.executable).with_name("uv")
NO_NETWORK = """
import socket
def refuse(*arguments): raise SystemExit("the demo used the network")
socket.socket.connect = socket.getaddrinfo = refuse
"""


def uv(*arguments):
    subprocess.run([UV, "--quiet", *arguments], check=True)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_demo_runs_offline_beside_modules_of_the_same_names(source, tmp_path):
    if source == "git":
        needs((ROOT / ".git").exists(), "needs a git checkout")
        package = f"git+{ROOT.as_uri()}"
    else:
        uv("build", "--wheel", "--out-dir", tmp_path, ROOT)
        [package] = tmp_path.glob("*.whl")
    venv, folder = tmp_path / "venv", tmp_path / "project"
    uv("venv", "--python", sys.executable, venv)
    uv("pip", "install", "--python", venv, "-c", ROOT / "requirements/base.txt", package)
    [packages] = venv.glob("lib/*/site-packages")
    (packages / "sitecustomize.py").write_text(NO_NETWORK)
    folder.mkdir()
    for name in ("models", "bot", "eval"):
        (folder / f"{name}.py").write_text("raise SystemExit('imported the working directory')")

    output = subprocess.check_output([venv / "bin/nitmend", "demo", "--json"], cwd=folder)

    assert json.loads(output)["suggestions_posted"] == 4
    assert not (packages / "torch").exists()
    subprocess.run([venv / "bin/bot-eval", "backtest", "--help"], cwd=folder, check=True)
