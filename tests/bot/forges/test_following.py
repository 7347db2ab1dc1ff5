"""What can be clicked follows the code and the conversation, and the summary lists it."""

import copy

import pytest

from bot.review.markers import without_marker
from tests.bot.driver import NEEDS_MODEL, REMOVE, REMOVED, RENAME, RENAMED, SOURCE, codes
from tests.bot.forges.driver import applied, clickable, run

PATH = "shop.py"


@pytest.fixture
def pull(forge):
    return forge.open_pull({PATH: SOURCE})


def section(pull, title):
    return pull.summary.partition(f"**{title}**\n\n")[2].partition("\n\n")[0]


class TestTheConversation:
    def test_a_withdrawn_request_is_folded_until_a_writer_asks_again(self, forge, pull):
        root = pull.comment_on(PATH, 7, REMOVE)
        run(pull)
        pull.reply(root, "Never mind, ignore me.")
        run(pull)
        assert not clickable(pull)
        assert "<summary>Withdrawn: " in pull.answers[0]["body"]
        writes = len(forge.writes)
        run(pull)
        assert len(forge.writes) == writes
        pull.reply(root, REMOVE)
        run(pull)
        assert [pull.applied(answer).decode() for answer in clickable(pull)] == [REMOVED]

    def test_a_replaced_request_rewrites_the_one_answer(self, pull):
        root = pull.comment_on(PATH, 2, RENAME)
        run(pull)
        [answer] = pull.answers
        pull.reply(root, "Actually, rename `n` to `size` instead.")
        for _ in range(2):
            run(pull, min_confidence=0)
        assert pull.answers == [answer]
        assert applied(pull) == [RENAMED.replace("count", "size")]

    def test_a_request_that_is_struck_out_loses_its_suggestion(self, pull):
        root = pull.comment_on(PATH, 7, REMOVE)
        run(pull)
        assert clickable(pull)
        root["body"] = f"~~{REMOVE}~~"
        run(pull)
        assert not pull.answers

    def test_a_deleted_request_takes_its_suggestion_with_it(self, pull):
        root = pull.comment_on(PATH, 2, RENAME)
        run(pull)
        pull.delete(root)
        run(pull)
        assert pull.answers
        assert not clickable(pull)

    @pytest.mark.parametrize("by", ["contributor", "maintainer", "passer-by"])
    def test_a_thumbs_down_counts_from_the_author_or_a_writer(self, pull, by):
        pull.comment_on(PATH, 7, REMOVE)
        run(pull)
        pull.thumbs_down(pull.answers[0], by=by)
        for _ in range(2):
            run(pull)
        [answer], counts = pull.answers, by != "passer-by"
        assert bool(clickable(pull)) != counts
        assert ('"state":"downvoted"' in answer["body"]) == counts
        assert bool(section(pull, "Needs a person")) == counts


class TestPushes:
    def test_a_force_push_takes_applied_back(self, pull):
        pull.comment_on(PATH, 7, REMOVE)
        run(pull)
        for text in REMOVED, SOURCE:
            pull.push({PATH: text})
            run(pull)
        assert "Applied" not in pull.answers[0]["body"]
        assert "1 offered, 0 applied" in pull.summary

    def test_it_can_be_clicked_again_once_the_old_head_is_back(self, pull):
        pull.comment_on(PATH, 2, RENAME)
        run(pull)
        head, before = pull.head, copy.deepcopy(pull.review_comments)
        pull.push({PATH: RENAMED})
        run(pull)
        pull.head, pull.files = head, pull.forge.commits[head]
        for comment, earlier in zip(pull.review_comments, before, strict=True):
            comment.update(earlier, body=comment["body"])
        run(pull)
        assert pull.answers[0]["body"] == before[-1]["body"]
        assert applied(pull) == [RENAMED]

    def test_lines_that_are_worked_on_further_stay_applied(self, pull):
        pull.comment_on(PATH, 2, RENAME)
        run(pull)
        for text in RENAMED, RENAMED.replace("len(", "sum("):
            pull.push({PATH: text})
            run(pull)
        assert "1 offered, 1 applied" in pull.summary


class TestTheSummary:
    def test_nothing_is_posted_until_there_is_something_to_say(self, forge, pull):
        pull.comment_on(PATH, 9, NEEDS_MODEL)
        for _ in range(3):
            pull.review("Looks fine.")
        run(pull)
        assert not forge.writes
        pull.say("Thanks!", by="contributor")
        run(pull)
        assert "Comments: " in pull.summary

    def test_a_memory_that_is_needed_sooner_shows_nothing(self, forge, pull, model):
        pull.comment_on(PATH, 9, NEEDS_MODEL)
        run(pull, model=model)
        assert without_marker(pull.summary) == ""
        writes = len(forge.writes)
        run(pull, model=model)
        assert len(forge.writes) == writes

    def test_it_lists_what_is_ready_applied_and_left(self, pull):
        pull.comment_on(PATH, 2, RENAME)
        pull.comment_on(PATH, 7, REMOVE)
        left = pull.comment_on(PATH, 9, NEEDS_MODEL)
        pull.comment_on(PATH, 1, "Nice!")
        run(pull)
        pull.push({PATH: REMOVED})
        run(pull)
        [ready], [taken] = clickable(pull), [a for a in pull.answers if "Applied" in a["body"]]
        for title, comment in (
            ("Ready to apply", ready),
            ("Applied", taken),
            ("Needs a person", left),
        ):
            [item] = section(pull, title).splitlines()
            assert f"{comment['id']})" in item
        assert f"nitmend apply {pull.url}\n" in pull.summary

    def test_a_reviewers_own_suggestion_is_listed_until_it_is_taken(self, pull):
        pull.comment_on(PATH, 2, RENAME)
        own = pull.comment_on(PATH, 7, "```suggestion\n```")
        for text in SOURCE, REMOVED:
            pull.push({PATH: text})
            run(pull)
            assert (f"{own['id']})" in section(pull, "Ready to apply")) == (text == SOURCE)

    @pytest.mark.parametrize("above", ["Read this first.\r\n\r\n", "Note: "])
    def test_text_added_above_its_marker_starts_no_second_one(self, pull, slack, above):
        pull.comment_on(PATH, 7, REMOVE)
        pull.say("You are an idiot. Only a moron would write this garbage.")
        run(pull, alert_webhook=slack.webhook)
        for comment in (*pull.answers, *pull.bot_conversation):
            comment["body"] = above + comment["body"]
        counts = len(pull.issue_comments), len(pull.review_comments)
        assert codes(run(pull, alert_webhook=slack.webhook)) == ["answered"]
        assert (len(pull.issue_comments), len(pull.review_comments)) == counts
        assert len(slack.texts) == 1
