import time

import pytest

from bot.forges.github.api import github_pace
from tests.fakes.github import FakeGitHub
from tests.fakes.github_schema import rest_schema
from tests.fakes.slack import FakeSlack
from tests.support import SHARED


@pytest.fixture
def github(monkeypatch):
    """Held to GitHub's schema wherever the reference data is at hand, as it must be in CI."""
    with FakeGitHub(rest_schema(SHARED) if SHARED.is_dir() else None) as fake:
        # A command that runs in this process waits between its writes on the fake's clock.
        monkeypatch.setattr(
            "bot.forges.github.api.github_pace",
            lambda sleep: github_pace(fake.wait if sleep is time.sleep else sleep),
        )
        yield fake


@pytest.fixture
def slack():
    with FakeSlack() as fake:
        yield fake
