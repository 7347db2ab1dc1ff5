"""What is particular to GitHub: its pace, its redirects, and the ranges that it can commit."""

import pytest

from bot.forges.pace import Pace
from bot.forges.protocol import ForgeError, Throttled
from tests.bot.driver import REMOVE, REMOVED, RENAME, RENAMED, SOURCE, codes
from tests.bot.forges.driver import applied, opened, run
from tests.fakes.github_pull import BURST

ABUSE = {"message": "Validation Failed", "errors": [{"code": "abuse", "field": "base"}]}


@pytest.fixture
def pull(github):
    return github.open_pull({"shop.py": SOURCE})


@pytest.mark.parametrize("singly", [True, False])
def test_more_replies_than_a_burst_allows_all_arrive(github, singly):
    github.schema, github.refuses_mutations = None, singly
    count = BURST + 5
    pull = github.open_pull({"notes.txt": "".join(f"teh {n}\n" for n in range(count))})
    for line in range(1, count + 1):
        pull.comment_on("notes.txt", line, "s/teh/the/")
    run(pull, min_confidence=0)
    assert len(pull.answers) == count
    assert len(pull.bot_reviews) == (count if singly else 1)
    # Nothing was refused and sent again.
    assert len(github.sent("POST", "/replies")) == count * singly
    assert singly or len(github.writes) == 6


def test_past_the_hourly_limit_the_rest_waits_for_a_later_run(github, pull):
    github.comments_an_hour = 2
    pull.comment_on("shop.py", 7, REMOVE)
    run(pull)
    pull.comment_on("shop.py", 2, RENAME)
    pull.comment_on("shop.py", 8, "s/3/5/")
    with pytest.raises(Throttled):
        run(pull)
    github.wait(3600)
    run(pull)
    assert ([len(review) for review in pull.bot_reviews], pull.drafts) == ([1, 2], [])


def test_a_reply_that_stays_throttled_is_sent_by_the_next_run(github, pull):
    pull.comment_on("shop.py", 7, REMOVE)
    github.fail("POST", "/replies", 422, ABUSE, times=3)
    with pytest.raises(Throttled):
        run(pull)
    run(pull)
    assert applied(pull) == [REMOVED]


def test_writes_keep_their_distance_and_their_number_a_minute(clock, monkeypatch):
    monkeypatch.setattr("bot.forges.pace.time", clock)
    pace, times = Pace(clock.sleep, gap=1, comments=40, within=30), []
    for _ in range(5):
        with pace.write(comments=20):
            times.append(clock.now)
    assert [time - times[0] for time in times] == [0, 1, 31, 32, 62]


@pytest.mark.parametrize("lines", [[7], [7, 7]])
def test_the_old_address_of_a_renamed_repository_still_works(github, pull, lines):
    github.former_name, github.repository = github.repository, "acme/store"
    for line in lines:
        pull.comment_on("shop.py", line, REMOVE)
    run(pull)
    assert applied(pull) == [REMOVED] * len(lines)
    pull.push({"shop.py": REMOVED})
    run(pull)
    assert f"{len(lines)} applied" in pull.summary


@pytest.mark.parametrize(("status", "method"), [(307, "POST"), (301, "GET")])
def test_a_redirect_to_another_server_is_not_followed(github, pull, slack, status, method):
    elsewhere = slack.url.replace("127.0.0.1", "localhost")
    github.fail(method, "", status, headers={"Location": f"{elsewhere}/repos/x/y"})
    with pytest.raises(ForgeError, match="redirected"):
        opened(pull).comment("Hello.")
    assert not slack.requests


@pytest.mark.parametrize("start", [None, 2])
def test_no_range_spans_a_deleted_line(github, start):
    base = SOURCE.replace("len(items)\n", "len(items)\n    check(items)\n")
    pull = github.open_pull({"shop.py": SOURCE}, base={"shop.py": base})
    pull.comment_on("shop.py", 3 if start else 2, RENAME, start=start)
    run(pull)
    assert [answer["line"] for answer in pull.answers] == [2, 3]
    for answer in pull.answers:
        pull.push({"shop.py": pull.applied(answer)})
    assert pull.files["shop.py"] == RENAMED.encode()


@pytest.mark.parametrize("in_one_run", [True, False])
def test_two_threads_that_ask_for_one_edit_start_one_new_thread(pull, in_one_run):
    pull.comment_on("shop.py", 2, RENAME)
    if not in_one_run:
        run(pull)
    pull.comment_on("shop.py", 2, RENAME)
    for _ in range(2):
        assert "already_offered" in codes(run(pull))
    assert applied(pull) == [RENAMED]


def test_a_range_that_ends_before_it_starts_gets_no_suggestion(pull):
    pull.comment_on("shop.py", 7, REMOVE, start=9)
    assert codes(run(pull)) == ["outdated"]
