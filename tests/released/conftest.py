import shutil
import subprocess

import pytest

from tests.bot.conftest import github, slack
from tests.bot.service.conftest import database_url, gitlab, postgres
from tests.released.versions import RELEASE, SAMPLES, Release
from tests.support import ROOT, needs

__all__ = ["database_url", "github", "gitlab", "postgres", "slack"]


@pytest.fixture(scope="session")
def release(tmp_path_factory):
    found = subprocess.run(["git", "-C", ROOT, "cat-file", "-e", RELEASE], capture_output=True)
    needs(found.returncode == 0, f"needs a clone that holds commit {RELEASE}")
    return Release(tmp_path_factory.mktemp("release"))


@pytest.fixture
def samples(tmp_path):
    """A copy, which a migration may change."""
    return shutil.copytree(SAMPLES, tmp_path / "samples")


@pytest.fixture(params=["github", "gitlab"])
def forge(request):
    return request.getfixturevalue(request.param)
