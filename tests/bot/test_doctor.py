import json
import re
from datetime import UTC, datetime, timedelta

import pytest
from click.testing import CliRunner

from bot.cli.main import main
from bot.doctor.fitness import bundled_cases
from tests.fakes.github_app import FakeGitHubApp
from tests.fakes.gitlab import FakeGitLab
from tests.fakes.openai import API_KEY, OUT_OF_CREDIT, Raw, Reply, edit, refusal


@pytest.fixture(autouse=True)
def _empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def gitlab():
    with FakeGitLab() as fake:
        yield fake


def doctor(*arguments, **environment):
    """The messages by status, each after its check's name."""
    result = CliRunner().invoke(
        main, ["doctor", "--json", *arguments], env=environment, catch_exceptions=False
    )
    found = dict.fromkeys(("ok", "off", "warning", "failed"), "")
    for finding in map(json.loads, result.stdout.splitlines()):
        found[finding["status"]] += f"{finding['check']}: {finding['message']}\n"
    assert result.exit_code == bool(found["failed"])
    secret = ("TOKEN", "KEY", "SECRET", "WEBHOOK")
    assert not any(v in result.output for k, v in environment.items() if k.endswith(secret))
    assert "hunter2" not in result.output
    return found


def on(github):
    return {"GITHUB_API_URL": github.api_url, "GITHUB_TOKEN": github.token}


def able(body):
    """Answers each bundled case as it should be answered."""
    case = next(c for c in bundled_cases() if c.request.comment in body["messages"][1]["content"])
    return edit(case.request.source, case.right[0]) if case.right else refusal()


def meddling(body):
    """Is sure of itself, and repeats whichever line the comment is on."""
    number, line = re.search(r"^>(\d+)\|(.*)$", body["messages"][1]["content"], re.M).groups()
    return edit(f"{line}\n", f"{line}\n{line}\n", line=int(number), confidence=0.9)


def test_with_nothing_set_the_shipped_models_work_and_nothing_fails(tmp_path):
    result = CliRunner().invoke(main, ["doctor"])
    assert result.exit_code == 0
    assert "All are at their defaults" in result.output
    assert "ok      tone model:" in result.output
    assert "set GITHUB_TOKEN" in result.output
    assert not list(tmp_path.iterdir())


def test_a_whole_set_up_passes_and_nothing_is_posted(github, gitlab, model, slack, tmp_path):
    model.default = able
    service = {"NITMEND_WEBHOOK_SECRET": "a-long-shared-secret", "NITMEND_ALERT_WEBHOOK": slack.url}
    found = doctor("acme/shop", **on(github), **gitlab.environment, **model.environment, **service)
    assert (found["failed"], found["warning"]) == ("", "")
    for check in ("GitHub", "GitLab", "language model", "alert webhook", "service", "database"):
        assert f"{check}: " in found["ok"]
    assert (github.writes, gitlab.writes, slack.requests, len(model.requests)) == ([], [], [], 12)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("variable", "value", "remedy"),
    [
        ("NITMEND_MIN_CONFIDENCE", "50", "NITMEND_MIN_CONFIDENCE"),
        ("NITMEND_EXAMPLE", "x", "Did you mean NITMEND_EXAMPLES"),
        ("NITMEND_MODEL", "x", "OPENAI_API_KEY"),
        ("NITMEND_EXAMPLES", "absent.jsonl", "absent.jsonl"),
        ("NITMEND_RANKER", "absent", "absent"),
        ("NITMEND_ALERT_WEBHOOK", "hunter2", "NITMEND_ALERT_WEBHOOK"),
        ("NITMEND_ALERT_WEBHOOK", "https://hooks.slack.com/hunter2", "Copy the whole"),
        ("NITMEND_ALERT_WEBHOOK", "https://discord.com/api/webhooks/1/hunter2", "/slack"),
        ("NITMEND_DATABASE_URL", "mysql://user:hunter2@localhost/jobs", "postgresql://"),
        ("NITMEND_DATABASE_URL", "sqlite:///absent/jobs.sqlite", "NITMEND_DATABASE_URL"),
        ("NITMEND_GITHUB_APP_ID", "7", "NITMEND_GITHUB_APP_PRIVATE_KEY"),
        ("NITMEND_WEBHOOK_SECRET", "a-long-shared-secret", "NITMEND_GITLAB_TOKEN"),
    ],
)
def test_a_bad_setting_fails_with_its_remedy(variable, value, remedy):
    assert remedy in doctor(**{variable: value})["failed"]


def test_one_failure_does_not_hide_the_next(github, model, tmp_path):
    (tmp_path / ".nitmend.toml").write_text("budgit = 3")
    model.default = OUT_OF_CREDIT
    failed = doctor(**on(github) | {"GITHUB_TOKEN": "hunter2"}, **model.environment)["failed"]
    assert all(remedy in failed for remedy in ("'budget'", "Set GITHUB_TOKEN", "Top it up"))


@pytest.mark.parametrize(
    ("step", "key", "status", "remedy"),
    [
        (able, "hunter2", "failed", "Check OPENAI_API_KEY"),
        (Raw("<html>", "text/html"), API_KEY, "failed", "OPENAI_BASE_URL"),
        (able, API_KEY, "ok", "is fit to post unprompted. In 12 cases it made 8 of the 8"),
        (meddling, API_KEY, "warning", "not fit to post"),
        (refusal(), API_KEY, "warning", "not fit to post"),
        ("Looks good to me.", API_KEY, "warning", "falls back to the paper's prompt"),
        (Reply("def", finish_reason="length"), API_KEY, "warning", "cut off"),
    ],
)
def test_the_language_model(model, step, key, status, remedy):
    model.default = step
    assert remedy in doctor(**model.environment | {"OPENAI_API_KEY": key})[status]


def test_a_model_that_only_sometimes_writes_the_object(model):
    model.script(able, "Looks good to me.")
    model.default = able
    assert "1 of its answers were not the JSON object" in doctor(**model.environment)["warning"]


def test_a_github_account_needs_write_access(github):
    github.account = "someone"
    assert "Write role" in doctor("acme/shop", **on(github))["failed"]
    github.permissions["someone"] = "write"
    assert "someone's" in doctor("acme/shop", **on(github))["ok"]


def test_a_classic_github_token_needs_a_scope_that_can_comment(github):
    github.fail("GET", "/user", 200, {"login": "maintainer"}, headers={"X-OAuth-Scopes": "gist"})
    assert "`repo`" in doctor(**on(github))["failed"]


@pytest.mark.parametrize("denied", ["/pulls$", "/contents/"])
def test_a_github_token_needs_to_read(github, denied):
    github.fail("GET", denied, 403)
    assert "contents: read" in doctor(**on(github), GITHUB_REPOSITORY="acme/shop")["failed"]


def test_a_repository_that_the_token_cannot_see(github, gitlab):
    assert "Check the address" in doctor("acme/other", **on(github))["failed"]
    assert "Check the address" in doctor("acme/other", **gitlab.environment)["failed"]


def test_a_nearly_spent_rate_limit_is_a_warning(github):
    github.requests_left = 3
    assert "3 requests left" in doctor(**on(github))["warning"]


def test_the_settings_file_on_the_default_branch(github, gitlab):
    for fake, environment in ((github, on(github)), (gitlab, gitlab.environment)):
        fake.default_branch = {".nitmend.toml": "mode = 'sometimes'"}
        assert "mode in .nitmend.toml" in doctor(fake.repository, **environment)["failed"]


def test_a_gitlab_token_needs_its_scope_and_role(gitlab):
    gitlab.scopes, gitlab.permissions[gitlab.account] = ["read_api"], "guest"
    failed = doctor(gitlab.repository, **gitlab.environment)["failed"]
    assert "`api` scope" in failed
    assert "Reporter" in failed


def test_a_gitlab_token_that_expires_soon_is_a_warning(gitlab):
    day = (datetime.now(UTC) + timedelta(days=3)).date().isoformat()
    gitlab.fail("GET", "tokens/self", 200, {"scopes": ["api"], "expires_at": day})
    assert day in doctor(**gitlab.environment)["warning"]


def test_a_github_app_needs_its_rights_and_events():
    with FakeGitHubApp() as github:
        environment = github.environment | {"NITMEND_WEBHOOK_SECRET": "a-long-shared-secret"}
        rights = {"pull_requests": "read", "contents": "read"}
        about = {"name": "Mender", "permissions": rights, "events": ["pull_request"]}
        github.fail("GET", "/app$", 200, about)
        failed = doctor(**environment)["failed"]
    assert "`pull_requests: write`" in failed
    assert "issue_comment" in failed
    assert "contents" not in failed
