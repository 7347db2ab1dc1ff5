import pytest

from tests.bot.service.postgres import Postgres, binaries
from tests.fakes.gitlab import FakeGitLab
from tests.support import needs


@pytest.fixture
def gitlab():
    with FakeGitLab() as fake:
        yield fake


@pytest.fixture(scope="session")
def postgres():
    needs(binaries(), "needs PostgreSQL's server programs")
    with Postgres() as server:
        yield server


@pytest.fixture(params=["sqlite", "postgres"])
def database_url(request, tmp_path):
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/queue.sqlite"
    return request.getfixturevalue("postgres").new_database()
