"""The bot's own suggestions flow back into the history."""

import pytest

from bot.forges.locate import open_forge
from bot.review.run import review
from bot.settings import Settings
from bot.toolkit import Toolkit
from tests.bot.driver import REMOVE, REMOVED, RENAME, RENAMED, SOURCE
from tests.fakes.gitlab import FakeGitLab


def answer(pull):
    forge = pull.forge
    if isinstance(forge, FakeGitLab):
        settings = Settings(gitlab_url=forge.instance_url, gitlab_token=forge.token)
    else:
        settings = Settings(github_api_url=forge.api_url, github_token=forge.token)
    review(open_forge(pull.url, settings), settings, Toolkit(settings))
    assert pull.answers


def test_applied_and_ignored_suggestions_are_recorded(forge, learn):
    pull = forge.open_pull({"shop.py": SOURCE})
    pull.comment_on("shop.py", 2, RENAME)
    pull.comment_on("shop.py", 7, REMOVE)
    answer(pull)
    pull.push({"shop.py": RENAMED})
    pull.merge()
    found = {row.request.comment: (row.suggestion, row.revised) for row in learn(forge)}
    assert found == {RENAME: ("applied", RENAMED), REMOVE: ("ignored", SOURCE)}
    assert learn.tally["suggestions"] == {"applied": 1, "ignored": 1}
    assert learn.tally["left_out"] == {}


def test_an_applied_suggestion_settles_a_change_that_two_comments_claim(forge, learn):
    pull = forge.open_pull({"shop.py": SOURCE})
    pull.comment_on("shop.py", 7, REMOVE)
    answer(pull)
    pull.comment_on("shop.py", 7, "Please use the logger.")
    pull.push({"shop.py": "import os\n" + REMOVED + "\n\nmain()\n"})
    pull.merge()
    row, rival = learn(forge)
    assert rival.unattributed == "shared"
    assert (row.request.comment, row.suggestion, row.revised) == (REMOVE, "applied", REMOVED)


def test_the_row_is_for_the_comment_that_was_answered(forge, learn):
    pull = forge.open_pull({"shop.py": SOURCE})
    root = pull.comment_on("shop.py", 2, "Nice.")
    pull.reply(root, f"/nitmend {RENAME}")
    answer(pull)
    pull.push({"shop.py": RENAMED})
    pull.merge()
    [row] = learn(forge)
    assert (row.request.comment, row.suggestion) == (RENAME, "applied")


@pytest.mark.parametrize("runs_again", [True, False])
def test_a_thumbs_down_from_the_author_or_a_writer_is_recorded(forge, learn, runs_again):
    for account in "contributor", "maintainer", "stranger":
        pull = forge.open_pull({"shop.py": SOURCE})
        pull.comment_on("shop.py", 7, REMOVE)
        answer(pull)
        pull.thumbs_down(pull.answers[0], by=account)
        if runs_again:
            answer(pull)
        pull.merge()
    assert [row.suggestion for row in learn(forge)] == ["downvoted", "downvoted", "ignored"]


@pytest.mark.parametrize(
    ("taken", "recorded"), [((0, 1), "applied"), ((0,), "ignored"), ((1,), "ignored")]
)
def test_an_edit_in_two_places_is_applied_only_if_both_are(forge, learn, taken, recorded):
    def text(renamed):
        first, second = ("count" if place in renamed else "n" for place in (0, 1))
        steps = "".join(f"    step({number})\n" for number in range(120))
        return f"def total(items):\n    {first} = len(items)\n{steps}    return {second}\n"

    pull = forge.open_pull({"shop.py": text(())})
    pull.comment_on("shop.py", 2, RENAME)
    answer(pull)
    assert len(pull.answers) == 2
    pull.push({"shop.py": text(taken)})
    pull.merge()
    assert [row.suggestion for row in learn(forge)] == [recorded]


@pytest.mark.parametrize("version", [1, 99])
def test_an_outsiders_copy_of_a_marker_counts_for_nothing(forge, learn, version):
    pull = forge.open_pull({"shop.py": SOURCE})
    root = pull.comment_on("shop.py", 7, REMOVE)
    answer(pull)
    [ours] = pull.answers
    pull.delete(ours)
    pull.reply(root, ours["body"].replace("nitmend:1", f"nitmend:{version}"), by="stranger")
    pull.merge()
    assert [row.suggestion for row in learn(forge)] == [""]
