"""The summary comment, and what becomes of suggestions after a push."""

import pytest

from bot.review.markers import without_marker
from models.errors import NitmendError
from tests.bot.driver import REMOVE, RENAME, SOURCE, run
from tests.fakes.git import suggestion_blocks


@pytest.fixture
def pull(github):
    return github.open_pull({"shop.py": SOURCE})


def test_no_summary_before_a_review(github, pull):
    pull.say("This is ready now.", by="contributor")
    pull.review("Coverage fell.", by="coverage[bot]")
    run(pull)
    assert not github.writes


def test_one_summary_counts_peoples_comments_and_names_nobody(pull):
    pull.review("This is wonderful, thank you! I love it.", state="APPROVED")
    run(pull)
    pull.comment_on("shop.py", 7, REMOVE)
    pull.say("Ugh, I hate this, it is so frustrating :(", by="contributor")
    pull.say("Great job!", by="cheer[bot]")
    run(pull)
    assert "1 positive, 1 neutral, 1 negative" in pull.summary
    assert "1 offered, 0 applied" in pull.summary
    assert "maintainer" not in pull.summary
    assert "contributor" not in pull.summary


def test_with_the_summary_off_it_is_one_line(pull):
    pull.comment_on("shop.py", 7, REMOVE)
    run(pull, summary=False)
    assert len(without_marker(pull.summary).splitlines()) == 1
    assert "neutral" not in pull.summary


@pytest.mark.parametrize(("line", "body"), [(7, REMOVE), (2, RENAME), (8, "s/3/5/")])
def test_an_applied_suggestion_is_marked(pull, line, body):
    pull.comment_on("shop.py", line, body)
    run(pull)
    [answer] = pull.answers
    pull.push({"shop.py": b"import os\n" + pull.applied(answer)})
    pull.state = "closed"
    run(pull)
    assert "<summary>Applied</summary>" in answer["body"]
    assert "1 offered, 1 applied" in pull.summary


@pytest.mark.parametrize("new", [SOURCE.replace("adding up", "summing"), None])
def test_a_suggestion_whose_lines_change_otherwise_is_outdated(pull, new):
    pull.comment_on("shop.py", 7, REMOVE)
    run(pull)
    pull.push({"shop.py": new})
    run(pull)
    [answer] = pull.answers
    assert "Outdated" in answer["body"]
    assert not suggestion_blocks(answer["body"])
    assert "1 offered, 0 applied, 1 outdated" in pull.summary


def test_a_push_elsewhere_leaves_a_suggestion_standing(pull):
    pull.comment_on("shop.py", 7, REMOVE)
    run(pull)
    before = pull.answers[0]["body"]
    pull.push({"shop.py": "import os\n" + SOURCE})
    run(pull)
    assert [answer["body"] for answer in pull.answers] == [before]


def test_a_damaged_memory_is_rebuilt(pull):
    pull.comment_on("shop.py", 7, REMOVE)
    run(pull)
    whole = pull.summary
    pull.bot_conversation[0]["body"] = whole.replace('"memory":"', '"memory":"AAAA')
    run(pull)
    assert (pull.summary, len(pull.answers)) == (whole, 1)


def test_a_marker_from_a_newer_version_is_not_overwritten(github, pull):
    pull.say('<!-- nitmend:3 {"kind":"summary"} -->', by=github.account)
    pull.comment_on("shop.py", 7, REMOVE)
    with pytest.raises(NitmendError, match="Upgrade"):
        run(pull)
    assert not github.writes


def test_outsiders_cannot_fill_the_memory_and_so_stop_the_review(github, pull, monkeypatch):
    monkeypatch.setattr("bot.review.run.MAX_COMMENTS", 20)
    for _ in range(30):
        pull.say("+1", by="passer-by")
    pull.comment_on("shop.py", 7, REMOVE)
    assert "over 20 comments" in run(pull).warnings[0]
    pull.delete(*pull.answers)
    run(pull)
    assert not pull.answers
