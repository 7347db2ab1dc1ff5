import json

import pytest

from eval.cli.main import main
from tests.support import invoke


@pytest.fixture
def reproduce(shared, tmp_path):
    """Runs an experiment into `tmp_path`, and gives the cells of its results.json."""

    def run(name, *arguments, **options):
        folders = "--data-dir", shared / "data", "--cache-dir", tmp_path / "cache"
        result = invoke(
            main, "reproduce", name, *folders, "--out", tmp_path / name, *arguments, **options
        )
        assert result.exit_code == 0, result.output
        return json.loads((tmp_path / name / "results.json").read_text())

    return run
