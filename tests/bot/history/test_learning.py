"""`learn` over many pull requests and many runs."""

import json
from datetime import UTC, datetime

import pytest

from bot.forges.github.api import GitHubApi
from bot.forges.repository import open_repository
from bot.settings import Settings
from models.errors import NitmendError

THREADS = r"/{}/(comments|discussions)$"


def add_pulls(forge, *days):
    for day in days:
        pull = forge.open_pull({"a.py": "n = 1\n"})
        pull.comment_on("a.py", 1, f"Make it {day}.")
        pull.push({"a.py": f"n = {day}0\n"})
        pull.merge(datetime(2024, 5, day, tzinfo=UTC))


def days(rows):
    return [int(row.request.comment.split()[-1][:-1]) for row in rows]


def test_only_merged_pull_requests_are_mined_oldest_first(forge, learn):
    add_pulls(forge, 3, 1, 2)
    for state in ("open", "closed"):
        pull = forge.open_pull({"a.py": "n = 1\n"})
        pull.comment_on("a.py", 1, "Make it 9.")
        pull.state = state
    assert days(learn(forge)) == [1, 2, 3]


def test_a_second_run_reads_only_what_is_new(forge, learn):
    add_pulls(forge, 1, 2)
    learn(forge)
    before, forge.requests = learn.path.read_bytes(), []
    learn(forge)
    assert (learn.path.read_bytes(), len(forge.requests)) == (before, 1)
    forge.pulls[1].updated = datetime(2024, 6, 1, tzinfo=UTC)
    add_pulls(forge, 3)
    assert days(learn(forge)) == [1, 2, 3]
    assert len(forge.sent("GET", THREADS.format(r"\d+"))) == 1


def test_a_second_run_stops_listing_where_the_first_began(github, learn):
    github.schema = None
    for _ in range(150):
        pull = github.open_pull({})
        pull.state, pull.updated = "closed", datetime(2020, 1, 1, tzinfo=UTC)
    add_pulls(github, 1)
    learn(github)
    learn(github)
    assert [request.query["page"] for request in github.sent("GET", "/pulls$")] == ["1", "2", "1"]


def test_limit_and_since_leave_the_rest_for_later(forge, learn):
    add_pulls(forge, 1, 2, 3, 4)
    assert days(learn(forge, "--since", "2024-05-04")) == [4]
    assert days(learn(forge, "--limit", "2")) == [4, 2, 3]
    assert days(learn(forge)) == [4, 2, 3, 1]


def test_a_rate_limit_is_waited_out(forge, learn, monkeypatch):
    waits = []
    monkeypatch.setattr("bot.cli.learn.time.sleep", waits.append)
    add_pulls(forge, 1, 2)
    forge.fail("GET", THREADS.format(2), 429, headers={"Retry-After": "1800"})
    assert days(learn(forge)) == [1, 2]
    assert 1800 in waits
    assert "Waiting 1800 s" in learn.result.stderr


def test_past_max_wait_it_stops_and_the_next_run_resumes(forge, learn):
    add_pulls(forge, 1, 2, 3)
    forge.fail("GET", THREADS.format(2), 429, headers={"Retry-After": "1800"})
    result = learn.attempt(forge, "--max-wait", "60")
    assert (result.exit_code, days(learn.rows)) == (1, [1])
    assert "rate limit" in result.stderr
    assert not forge.sent("GET", THREADS.format(3))
    assert days(learn(forge)) == [1, 2, 3]


def test_one_broken_pull_request_does_not_block_the_rest(forge, learn):
    add_pulls(forge, 1, 2, 3)
    forge.fail("GET", THREADS.format(2), 404)
    result = learn.attempt(forge)
    assert (result.exit_code, days(learn.rows)) == (1, [1, 3])
    assert "Number 2" in result.stderr
    assert days(learn(forge)) == [1, 3, 2]


@pytest.mark.parametrize("lost_rows", [0, 1, 30], ids=["none", "line feed", "half a row"])
@pytest.mark.parametrize("torn_entry", [0, 5])
def test_a_crash_while_writing_loses_and_doubles_nothing(github, learn, lost_rows, torn_entry):
    add_pulls(github, 1, 2)
    learn(github)
    whole, journal = learn.path.read_bytes(), learn.path.with_suffix(".jsonl.journal")
    first, second, _ = journal.read_bytes().splitlines(keepends=True)
    journal.write_bytes(first + second[:torn_entry])
    learn.path.write_bytes(whole[: len(whole) - lost_rows])
    learn(github)
    assert learn.path.read_bytes() == whole


@pytest.mark.parametrize("suffix", [".jsonl", ".jsonl.journal"])
def test_either_file_may_be_deleted(github, learn, suffix):
    add_pulls(github, 1, 2)
    learn(github)
    learn.path.with_suffix(suffix).unlink()
    assert days(learn(github)) == [1, 2]


@pytest.mark.parametrize(
    ("suffix", "content", "message"),
    [
        (".jsonl", "my notes", "not JSON lines"),
        (".jsonl", '{"name": "package"}', "line 1"),
        (
            ".jsonl",
            '{\n"path": "a", "source": "a", "line": 1, "comment": "a", "revised": "a"}',
            "JSON",
        ),
        (".jsonl.journal", json.dumps({"format_version": 2}) + "\n", "newer Nitmend"),
        (".jsonl.journal", "nonsense\n", "Delete it"),
    ],
)
def test_a_file_that_is_not_ours_is_refused_untouched(github, learn, suffix, content, message):
    add_pulls(github, 1)
    path = learn.path.with_suffix(suffix)
    path.write_text(content)
    result = learn.attempt(github)
    assert (result.exit_code, path.read_text()) == (1, content)
    assert message in result.stderr


def test_a_wrong_token_is_one_line_and_leaves_no_file(forge, learn):
    forge.fail("GET", "", 401)
    result = learn.attempt(forge)
    assert result.exit_code == 1
    assert "refused the token" in result.stderr
    assert forge.token not in result.output
    assert list(learn.path.parent.iterdir()) == []


@pytest.mark.parametrize(
    ("written", "tokens", "expected"),
    [
        ("acme/shop", "", ("github", "acme/shop")),
        ("my.org/shop.js", "github gitlab", ("github", "my.org/shop.js")),
        ("acme/shop", "gitlab", ("gitlab", "acme/shop")),
        ("acme/web/shop", "github gitlab", ("gitlab", "acme/web/shop")),
        ("https://www.github.com/acme/shop/pulls?q=1", "gitlab", ("github", "acme/shop")),
        (" github.com/acme/shop/ ", "", ("github", "acme/shop")),
        ("git@github.com:acme/shop.git", "", ("github", "acme/shop")),
        ("https://gitlab.com/a/b/c/-/merge_requests", "github gitlab", ("gitlab", "a/b/c")),
        ("ssh://git@gitlab.com/a/b.git", "gitlab", ("gitlab", "a/b")),
    ],
)
def test_ways_to_name_a_repository(written, tokens, expected):
    found = open_repository(written, Settings(**{f"{name}_token": "t" for name in tokens.split()}))
    assert ("github" if isinstance(found.api, GitHubApi) else "gitlab", found.name) == expected


@pytest.mark.parametrize("written", ["shop", "", "acme/..", "https://github.com/acme", "a b/c"])
def test_what_names_no_repository_is_refused(written):
    with pytest.raises(NitmendError, match="OWNER/REPO"):
        open_repository(written, Settings())
