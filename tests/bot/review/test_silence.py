"""When the bot says nothing, and the reason that it gives."""

from datetime import UTC, datetime, timedelta

import pytest

from tests.bot.driver import REMOVE, SOURCE, codes, run

LONG_AGO = datetime(2020, 1, 1, tzinfo=UTC)


@pytest.fixture
def pull(github):
    return github.open_pull({"shop.py": SOURCE})


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"body": "Looks great, thanks!"}, "no_request"),
        ({"body": "Remove it:\n```suggestion\n```"}, "holds_suggestion"),
        ({"by": "linter[bot]"}, "automated"),
        ({"by": "passer-by"}, "no_write_access"),
        ({"by": "contributor"}, "no_write_access"),
        ({"by": None}, "no_write_access"),
        ({"line": None}, "outdated"),
        ({"side": "LEFT"}, "removed_lines"),
        ({"start": 6, "start_side": "LEFT"}, "removed_lines"),
        ({"subject_type": "file", "line": 1}, "whole_file"),
        ({"line": 99}, "outdated"),
    ],
)
def test_comments_that_get_no_reply(pull, fields, code):
    pull.comment_on(**{"path": "shop.py", "line": 7, "body": REMOVE} | fields)
    assert codes(run(pull)) == [code]
    assert codes(run(pull)) == [code]
    assert not pull.answers


@pytest.mark.parametrize(
    ("toml", "code"),
    [
        ('mode = "on-request"', "on_request"),
        ('ignore_paths = ["*.py"]', "ignored_path"),
        ('ignore_users = ["@Maintainer"]', "automated"),
        ("min_confidence = 1", "low_confidence"),
    ],
)
def test_settings_come_from_the_default_branch(github, pull, toml, code):
    github.default_branch[".nitmend.toml"] = toml
    pull.comment_on("shop.py", 7, REMOVE)
    assert codes(run(pull)) == [code]


def test_settings_in_the_pull_request_count_for_nothing(pull):
    pull.push({".nitmend.toml": 'mode = "on-request"'})
    pull.comment_on("shop.py", 7, REMOVE)
    assert codes(run(pull)) == ["suggest"]


def test_resolved_threads_on_any_page(github, pull):
    for _ in range(101):
        pull.resolved.add(pull.comment_on("shop.py", 7, REMOVE)["id"])
    assert set(codes(run(pull))) == {"resolved"}


def test_without_graphql_the_run_goes_on_and_warns(github, pull):
    github.fail("POST", "graphql", 403)
    pull.comment_on("shop.py", 7, REMOVE)
    report = run(pull)
    assert codes(report) == ["suggest"]
    assert "which threads are resolved" in report.warnings[0]


def test_a_closed_pull_request_gets_nothing(github, pull):
    pull.state = "closed"
    pull.comment_on("shop.py", 7, REMOVE)
    assert codes(run(pull)) == ["closed"]
    assert not github.writes


def test_a_dry_run_decides_and_writes_nothing(github, pull):
    pull.comment_on("shop.py", 7, REMOVE)
    assert codes(run(pull, dry_run=True)) == ["suggest"]
    assert not github.writes


@pytest.mark.parametrize(
    ("by", "reply", "code"),
    [
        ("maintainer", "Oh, never mind.", "settled"),
        ("contributor", "Done.", "settled"),
        ("contributor", "No, we need it.", "settled"),
        ("contributor", "Good point!", "suggest"),
    ],
)
def test_later_replies(pull, by, reply, code):
    pull.reply(pull.comment_on("shop.py", 7, REMOVE), reply, by=by)
    assert codes(run(pull)) == [code]


def test_an_outsider_cannot_displace_a_maintainers_request(pull):
    root = pull.comment_on("shop.py", 8, "s/3/5/")
    pull.reply(root, "s/3/0/", by="passer-by")
    run(pull)
    assert b"retries = 5" in pull.applied(pull.answers[0])


def test_bots_are_known_by_type_and_we_by_account_not_by_name(github, pull):
    github.account = "reviewer"
    github.permissions |= {"talbot-jones": "write", "reviewer": "write"}
    pull.comment_on("shop.py", 7, REMOVE, by="talbot-jones")
    pull.comment_on("shop.py", 7, REMOVE, by="reviewer")
    assert codes(run(pull)) == ["suggest", "automated"]
    run(pull)
    assert len(pull.answers) == 1


def test_a_member_with_read_access_is_no_writer(github, pull):
    github.permissions["member"] = "read"
    pull.comment_on("shop.py", 7, REMOVE, by="member")
    assert codes(run(pull)) == ["no_write_access"]


def test_a_first_run_answers_only_the_newest_of_a_backlog(pull):
    for minute in range(14):
        pull.comment_on("shop.py", 7, REMOVE, at=LONG_AGO + timedelta(minutes=minute))
    assert codes(run(pull)) == ["backlog"] * 4 + ["suggest"] * 10
    assert codes(run(pull)) == ["backlog"] * 4 + ["answered"] * 10


def test_a_first_run_passes_over_what_the_review_has_left_behind(pull):
    old = pull.comment_on("shop.py", 7, REMOVE, at=LONG_AGO)
    pull.comment_on("shop.py", 8, "s/3/5/")
    assert codes(run(pull)) == ["backlog", "suggest"]
    pull.reply(old, "Any news?", by="passer-by")
    assert codes(run(pull)) == ["backlog", "answered"]


def test_a_fresh_review_is_answered_in_full(pull):
    for _ in range(12):
        pull.comment_on("shop.py", 7, REMOVE)
    assert run(pull).suggestions_posted == 12
