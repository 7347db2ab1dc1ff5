from datetime import timedelta

import pytest

from bot.forges.github.app import GitHubApp
from bot.forges.github.pull import GitHubPull
from bot.forges.protocol import Gone, Unavailable
from bot.service.forges import Forges
from bot.service.job import Job
from bot.settings import Settings
from models.errors import NitmendError
from tests.fakes.github_app import APP_ID, INSTALLATION, FakeGitHubApp, pem, private_key
from tests.fakes.github_schema import rest_schema
from tests.support import SHARED


@pytest.fixture
def github():
    with FakeGitHubApp(rest_schema(SHARED) if SHARED.is_dir() else None, enterprise=True) as fake:
        fake.open_pull({"a.py": "a = 1\n"})
        yield fake


def settings(github, key):
    return Settings(github_api_url=github.api_url, github_app_id=APP_ID, github_app_private_key=key)


def pull_as_app(github, key=None, installation=INSTALLATION):
    app = GitHubApp.from_settings(settings(github, key or pem(private_key())))
    return GitHubPull(app.api(installation, sleep=lambda _: None), github.repository, 1)


@pytest.mark.parametrize(("minutes", "tokens"), [(60, 1), (4, 2)])
def test_a_token_is_kept_until_shortly_before_it_expires(github, minutes, tokens):
    github.token_life = timedelta(minutes=minutes)
    pull = pull_as_app(github)
    assert pull.head() == pull.head() == github.pulls[1].head
    assert len(github.issued) == tokens


def test_a_revoked_token_is_replaced(github):
    forges = Forges(settings(github, pem(private_key())))
    job = Job(forge="github", project=github.repository, number=1, installation=INSTALLATION)
    forges.run(job, lambda forge: forge.head())
    github.issued.clear()
    assert forges.run(job, lambda forge: forge.head()) == github.pulls[1].head


def test_the_key_may_be_a_file_or_one_line(github, tmp_path):
    (tmp_path / "app.pem").write_text(pem(private_key()))
    for key in (str(tmp_path / "app.pem"), pem(private_key()).replace("\n", "\\n")):
        assert GitHubApp.from_settings(settings(github, key)).describe()["slug"] == "nitmend"


@pytest.mark.parametrize("key", [None, "missing.pem", "-----BEGIN nonsense", __file__])
def test_a_bad_key_is_named_at_the_start(github, key):
    with pytest.raises(NitmendError, match="NITMEND_GITHUB_APP_PRIVATE_KEY"):
        GitHubApp.from_settings(settings(github, key))


def test_another_apps_key_is_named(github):
    with pytest.raises(NitmendError, match="NITMEND_GITHUB_APP_ID"):
        pull_as_app(github, pem(private_key("another"))).head()


def test_a_removed_installation_is_gone(github):
    with pytest.raises(Gone):
        pull_as_app(github, installation=78).head()


def test_a_failing_exchange_is_worth_another_try(github):
    github.fail("POST", "access_tokens", 502, times=3)
    pull = pull_as_app(github)
    with pytest.raises(Unavailable):
        pull.head()
    assert pull.head() == github.pulls[1].head
