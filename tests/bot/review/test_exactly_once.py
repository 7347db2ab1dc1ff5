"""One reply, whatever the events and the network do."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from bot.forges.protocol import Unavailable
from tests.bot.driver import ACTIONS_TOKEN, REMOVE, RENAME, SOURCE, codes, run

REPLIES = r"/replies$"


@pytest.fixture
def pull(github):
    pull = github.open_pull({"shop.py": SOURCE})
    pull.comment_on("shop.py", 7, REMOVE)
    return pull


def test_a_repeated_event_writes_nothing(github, pull):
    run(pull)
    github.requests.clear()
    assert codes(run(pull)) == ["answered"]
    assert not github.writes


@pytest.mark.parametrize("first_run", [True, False])
def test_of_racing_runs_only_the_earliest_reply_and_summary_stay(github, pull, first_run):
    github.refuses_mutations = True
    if not first_run:
        run(pull)
    pull.comment_on("shop.py", 8, "s/3/5/")
    pull.comment_on("shop.py", 1, "s/describe/explain/")
    github.before("POST", REPLIES, threading.Barrier(4, timeout=60).wait, times=4)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(run, [pull] * 4))
    assert len(github.sent("POST", REPLIES)) > 3
    assert sorted(answer["line"] for answer in pull.answers) == [1, 7, 8]
    assert len(pull.bot_conversation) == 1


def test_a_run_that_is_overtaken_by_a_whole_other_run(github, pull):
    github.before("POST", REPLIES, lambda: run(pull))
    run(pull)
    assert len(pull.answers) == len(pull.bot_conversation) == 1


@pytest.mark.parametrize("status", [502, None], ids=["502", "hang-up"])
@pytest.mark.parametrize("stored", [True, False])
@pytest.mark.parametrize("target", [REPLIES, r"/issues/1/comments$"])
def test_a_failed_write_is_repeated_only_if_it_was_not_stored(github, pull, status, stored, target):
    github.fail("POST", target, status, stored=stored)
    run(pull)
    assert len(github.sent("POST", target)) == (1 if stored else 2)
    assert len(pull.answers) == len(pull.bot_conversation) == 1


def test_an_outage_fails_the_run_and_the_next_one_answers(github, pull):
    github.fail("POST", REPLIES, 503, times=3)
    with pytest.raises(Unavailable, match="503"):
        run(pull)
    assert codes(run(pull)) == ["suggest"]
    assert len(pull.answers) == 1


@pytest.mark.parametrize(
    ("status", "body", "headers", "wait"),
    [
        (429, None, {"Retry-After": "7"}, 7),
        (403, {"message": "You have exceeded a secondary rate limit."}, {}, 60),
        (422, {"message": "Validation Failed", "errors": ["was submitted too quickly"]}, {}, 5),
    ],
)
@pytest.mark.parametrize(("method", "target"), [("POST", REPLIES), ("GET", r"/pulls/1$")])
def test_rate_limits_are_waited_out(github, pull, method, target, status, body, headers, wait):
    github.fail(method, target, status, body, headers=headers)
    waits = []
    run(pull, sleep=waits.append)
    assert [seconds for seconds in waits if seconds > 1] == [wait]
    assert len(pull.answers) == 1


def test_a_long_rate_limit_is_not_waited_out(github, pull):
    spent = {"x-ratelimit-remaining": "0", "x-ratelimit-reset": "99999999999"}
    github.fail("GET", r"/pulls/1$", 403, headers=spent)
    with pytest.raises(Unavailable, match="rate limit"):
        run(pull, sleep=pytest.fail)


def test_our_reply_is_found_on_page_two_without_the_summary(github, pull):
    for _ in range(100):
        pull.comment_on("shop.py", 1, "Nice!")
    run(pull)
    pull.issue_comments.clear()
    run(pull)
    assert len(pull.answers) == 1


def test_a_person_who_copies_our_comments_is_not_us(pull):
    run(pull)
    [answer], [summary] = pull.answers, pull.bot_conversation
    answer["user"] = summary["user"] = {"login": "passer-by", "type": "User"}
    copied = summary["body"]
    answer["body"] = answer["body"].partition("\n")[0]
    assert codes(run(pull)) == ["suggest"]
    assert summary["body"] == copied


def test_traffic_with_another_replying_bot_stops(pull):
    for _ in range(3):
        run(pull)
        pull.reply(pull.review_comments[0], "/nitmend s/print/log/", by="echo[bot]")
    assert len(pull.answers) == 1


def test_a_reply_that_a_maintainer_deletes_stays_deleted(pull):
    run(pull)
    pull.delete(pull.answers[0])
    pull.reply(pull.review_comments[0], "Hm.", by="contributor")
    for _ in range(2):
        assert codes(run(pull)) == ["answered"]
    assert not pull.answers


def test_our_reply_becomes_a_root_and_is_not_answered(pull):
    run(pull)
    pull.delete(pull.review_comments[0])
    assert codes(run(pull)) == ["automated"]


def test_a_comment_deleted_before_our_reply_ends_quietly(github, pull):
    github.before("POST", REPLIES, lambda: pull.delete(pull.review_comments[0]))
    report = run(pull)
    assert (codes(report), report.failures) == (["deleted"], [])


def test_our_own_pending_review_is_explained_and_left_alone(github, pull):
    github.account = "reviewer"
    draft = pull.review("A private draft.", by="reviewer", state="PENDING")
    report = run(pull)
    assert "pending review" in report.failures[0]
    assert pull.reviews == [draft]
    pull.reviews.clear()
    assert codes(run(pull)) == ["suggest"]


def test_a_suggestion_that_needs_a_new_thread_takes_twelve_calls_in_a_workflow(github):
    github.token = ACTIONS_TOKEN
    pull = github.open_pull({"shop.py": SOURCE})
    pull.comment_on("shop.py", 2, RENAME)
    run(pull)
    assert len(github.sent("POST", r"/pulls/\d+/comments$")) == 1
    assert len(github.requests) <= 12


def test_one_event_takes_at_most_twelve_calls_in_a_workflow(github, pull):
    github.token = ACTIONS_TOKEN
    run(pull)
    assert len(github.requests) <= 12
    github.requests.clear()
    pull.comment_on("shop.py", 8, "s/3/5/")
    run(pull)
    assert len(github.requests) <= 12
    assert len(pull.answers) == 2
