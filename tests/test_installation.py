"""The package as users install it: outside the checkout, with no extra and no lock file."""

import json
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from tests.bot.driver import REMOVE, REMOVED, SOURCE
from tests.bot.service.harness import Service
from tests.fakes.gitlab import FakeGitLab
from tests.support import ROOT, write_json_lines

UV = Path(sys.executable).with_name("uv")
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
NO_NETWORK = """
import socket
def refuse(*arguments): raise SystemExit("it used the network")
socket.socket.connect = socket.getaddrinfo = refuse
"""


def uv(*arguments):
    subprocess.run([UV, "--quiet", *arguments], check=True)


@pytest.fixture(scope="module", params=["newest, from the source", "lowest, from a wheel"])
def installed(request, tmp_path_factory):
    """The folder of its programs."""
    folder = tmp_path_factory.mktemp("installed")
    uv("venv", "--python", sys.executable, folder / "venv")
    install = "pip", "install", "--python", folder / "venv"
    if request.param.startswith("newest"):
        uv(*install, "--upgrade", f"git+{ROOT.as_uri()}" if (ROOT / ".git").exists() else ROOT)
    else:
        uv("build", "--wheel", "--out-dir", folder, ROOT)
        # Named again, because to uv a wheel's own requirements are not direct ones.
        lowest = "--resolution", "lowest-direct", *PROJECT["dependencies"]
        uv(*install, *lowest, *folder.glob("*.whl"))
    assert not list(folder.glob("venv/lib/*/site-packages/torch"))
    return folder / "venv/bin"


@pytest.fixture
def offline(installed, tmp_path):
    """Runs a command with no network, in a folder whose modules are named like ours."""
    for name in ("models", "bot", "eval"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('imported the working directory')")
    [packages] = installed.parent.glob("lib/*/site-packages")
    (packages / "sitecustomize.py").write_text(NO_NETWORK)

    def run(program, *arguments):
        command = [installed / program, *arguments, "--json"]
        return json.loads(subprocess.check_output(command, cwd=tmp_path))

    yield run
    (packages / "sitecustomize.py").unlink()


def test_the_demo_tone_and_a_backtest_run_offline(offline, tmp_path):
    assert offline("nitmend", "demo")["suggestions_posted"] >= 3
    assert offline("nitmend", "tone", "--text", "Great work, thanks!")["sentiment"] == "positive"
    place = {"id": 1, "path": "shop.py", "source": SOURCE, "start_line": 7, "end_line": 7}
    write_json_lines(tmp_path / "history.jsonl", [place | {"comment": REMOVE, "revised": REMOVED}])
    assert offline("bot-eval", "backtest", "history.jsonl")["matched"] == 1


def test_the_service_posts_a_suggestion(installed, tmp_path):
    with FakeGitLab() as gitlab:
        pull = gitlab.open_pull({"shop.py": SOURCE})
        hook = pull.hook(pull.comment_on("shop.py", 7, REMOVE))
        with Service(tmp_path, gitlab.environment, program=installed / "nitmend") as service:
            assert service.from_gitlab(hook).status_code == 200
            service.settle()
            assert service.get("/healthz").status_code == 200
        assert [pull.applied(answer) for answer in pull.answers] == [REMOVED.encode()]
