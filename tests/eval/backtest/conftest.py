import json

import pytest
from click.testing import CliRunner

from eval.cli.main import main


@pytest.fixture
def backtest(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Backtester(tmp_path)


class Backtester:
    def __init__(self, folder):
        self.history, self.page = folder / "history.jsonl", folder / "page.html"

    def __call__(self, rows, *flags, **environment):
        result = self.attempt(rows, "--json", *flags, **environment)
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout)

    def attempt(self, rows, *flags, **environment):
        self.history.write_text("".join(json.dumps(row) + "\n" for row in rows))
        arguments = ["backtest", str(self.history), "--out", str(self.page), *flags]
        return CliRunner().invoke(main, arguments, env=environment, catch_exceptions=False)
