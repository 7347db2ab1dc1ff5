import json

import pytest
from click.testing import CliRunner

from bot.cli.main import main
from models.revise.history import read_history
from tests.fakes.gitlab import FakeGitLab


@pytest.fixture(params=["github", "gitlab"])
def forge(request):
    if request.param == "github":
        yield request.getfixturevalue("github")
    else:
        with FakeGitLab() as gitlab:
            yield gitlab


@pytest.fixture
def learn(tmp_path):
    return Learner(tmp_path / "history.jsonl")


class Learner:
    """Runs `nitmend learn` on a fake, and reads what it wrote."""

    def __init__(self, path):
        self.path = path

    def __call__(self, forge, *flags):
        self.result = self.attempt(forge, "--json", *flags)
        assert self.result.exit_code == 0, self.result.output
        self.tally = json.loads(self.result.stdout)
        return self.rows

    def attempt(self, forge, *flags):
        if isinstance(forge, FakeGitLab):
            environment = forge.environment
        else:
            environment = {"GITHUB_API_URL": forge.api_url, "GITHUB_TOKEN": forge.token}
        arguments = ["learn", f"{forge.url}/{forge.repository}", "--out", str(self.path), *flags]
        return CliRunner().invoke(main, arguments, env=environment, catch_exceptions=False)

    @property
    def rows(self):
        return list(read_history(self.path))
