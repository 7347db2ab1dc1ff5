import pytest

from tests.fakes.github import FakeGitHub
from tests.fakes.github_schema import rest_schema
from tests.fakes.slack import FakeSlack
from tests.support import SHARED


@pytest.fixture
def github():
    """Held to GitHub's schema wherever the reference data is at hand, as it must be in CI."""
    with FakeGitHub(rest_schema(SHARED) if SHARED.is_dir() else None) as fake:
        yield fake


@pytest.fixture
def slack():
    with FakeSlack() as fake:
        yield fake
