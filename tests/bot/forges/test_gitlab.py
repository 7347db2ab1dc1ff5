"""What is particular to GitLab: internal notes, quick actions, accounts and addresses."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.forges.locate import open_forge
from bot.forges.protocol import ForgeError, Unavailable
from bot.review import render
from bot.review.change import Change
from bot.review.placement import Ground
from bot.settings import Settings
from models.errors import NitmendError
from models.revise.lines import Span
from tests.bot.driver import REMOVE, REMOVED, SOURCE, codes
from tests.bot.forges.driver import applied, opened, run, settings_for
from tests.fakes.gitlab import FakeGitLab
from tests.fakes.gitlab_notes import quick_actions
from tests.fakes.openai import fenced

PATH = "shop.py"
INSULT = "You are a fucking idiot and your code is garbage."


@pytest.fixture
def pull(gitlab):
    return gitlab.open_pull({PATH: SOURCE})


class TestInternalNotes:
    def test_a_toxic_comment_is_reported_once_and_only_to_members(self, pull):
        note = pull.comment_on(PATH, 2, INSULT, by="stranger")
        run(pull)
        run(pull)
        [alert] = pull.internal_notes
        assert f"#note_{note['id']}" in alert["body"]
        assert not pull.bot_conversation

    def test_an_alert_that_gitlab_makes_public_is_deleted(self, gitlab, pull):
        gitlab.permissions[gitlab.account] = "guest"
        pull.say(INSULT, by="stranger")
        assert "Reporter" in run(pull).private_warnings[0]
        assert not pull.bot_conversation

    def test_one_is_never_answered_counted_or_sent_to_a_model(self, gitlab, pull, model):
        pull.say("/nitmend help", internal=True)
        pull.comment_on(PATH, 7, REMOVE)["internal"] = True
        report = run(pull, model=model)
        assert (report.decisions, sum(report.sentiments.values())) == ([], 0)
        assert not gitlab.writes
        root = pull.comment_on(PATH, 9, "/nitmend improve")
        pull.reply(root, "Between us: the vault code is 4711.", internal=True)
        assert sum(run(pull, model=model).sentiments.values()) == 1
        assert "4711" not in "".join(model.prompts) + json.dumps([w.json for w in gitlab.writes])

    def test_system_notes_are_no_comments(self, pull):
        root = pull.comment_on(PATH, 7, REMOVE)
        pull.reply(root, "changed this line in version 2 of the diff", system=True)
        pull.say("added 1 commit", system=True)
        assert sum(run(pull).sentiments.values()) == 1
        assert applied(pull) == [REMOVED]


class TestQuickActions:
    PIECES = ("/merge", "/CLOSE", "\n", "\r", "\r\n", "```", "````", "`", " ", "x", ">>>", "\u2028")

    @pytest.mark.parametrize(
        "body", ["/merge", "a\r/merge", "/mer\rge", "````\n```\n/merge\n````", "```\n```\n/MERGE"]
    )
    def test_the_fake_runs_them(self, body):
        assert quick_actions(body) == ["merge"]

    @given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
    def test_nothing_that_we_would_post_holds_one(self, text):
        change = Change(PATH, "a\nb\n", f"a\n{text}\n")
        bodies = [
            render.explanation(text),
            render.plain(text),
            render.collapsed_diff([change], PATH),
        ]
        if block := Ground(100, str, Span(2, 2)).in_thread(change):
            offer = render.signed(render.suggestion(block, Span(2, 2), 100), text, 0.5, text)
            bodies += [offer, render.folded(offer, "applied")]
        for body in filter(render.survives_markdown, bodies):
            assert not quick_actions(body), body

    def test_a_suggested_line_may_start_with_a_slash(self, gitlab, model):
        revised = "set -e\n/usr/bin/env python3 app.py\n"
        pull = gitlab.open_pull({"run.sh": "set -e\npython3 app.py\n"})
        pull.comment_on("run.sh", 2, "/nitmend improve")
        model.default = f"/merge\r/CLOSE\n\n{fenced(revised)}\n/approve"
        run(pull, model=model)
        assert applied(pull) == [revised]
        assert not gitlab.quick_actions


class TestAccounts:
    def test_another_bot_is_known_by_its_profile(self, gitlab, pull):
        gitlab.bots.add("helper")
        gitlab.permissions["helper"] = "write"
        pull.comment_on(PATH, 7, REMOVE, by="helper")
        pull.comment_on(PATH, 8, REMOVE, by="helper")
        assert codes(run(pull)) == ["automated"] * 2
        assert len(gitlab.sent("GET", "/users/")) == 1

    def test_hidden_profiles_and_projects_do_not_stop_a_review(self, gitlab, pull):
        gitlab.fail("GET", r"/users/|/projects/[^/]+$", 404, times=9)
        pull.comment_on(PATH, 7, REMOVE)
        run(pull)
        assert applied(pull) == [REMOVED]

    def test_a_new_token_does_not_answer_again_what_the_old_one_did(self, gitlab, pull):
        gitlab.bots |= {"reviewer", "successor"}
        pull.comment_on(PATH, 7, REMOVE)
        run(pull)
        gitlab.account = "successor"
        assert codes(run(pull)) == ["answered"]
        pull.push({PATH: REMOVED})
        run(pull)
        assert "1 offered, 1 applied" in pull.summary

    def test_an_outsiders_bot_cannot_pass_for_us(self, pull):
        root = pull.comment_on(PATH, 7, REMOVE)
        marker = f'<!-- nitmend:1 {{"kind":"answer","to":"{root["id"]}"}} -->'
        pull.reply(root, marker, by="outsider[bot]")
        pull.say("<!-- nitmend:999 {} -->", by="outsider[bot]")
        run(pull)
        assert applied(pull) == [REMOVED]


class TestAddresses:
    @pytest.mark.parametrize("ending", ["", "/", "/diffs?commit_id=1", "#note_5"])
    def test_an_instance_under_a_path(self, ending):
        with FakeGitLab(root="/code") as gitlab:
            pull = gitlab.open_pull({PATH: SOURCE})
            for url in (pull.url, pull.url.replace("/-/", "/"), pull.url.removeprefix("http://")):
                assert open_forge(url + ending, settings_for(gitlab)).head() == pull.head

    def test_the_token_goes_to_no_other_instance(self, gitlab, pull):
        with FakeGitLab() as other:
            with pytest.raises(NitmendError, match="NITMEND_GITLAB_URL"):
                open_forge(other.open_pull({}).url, settings_for(gitlab))
            gitlab.fail("GET", "", 302, headers={"Location": f"{other.url}/api/v4/user"})
            with pytest.raises(ForgeError, match="redirected"):
                opened(pull).head()
            assert not other.requests

    def test_a_renamed_project_is_followed(self, gitlab, pull):
        moved = f"{gitlab.url}/api/v4/projects/{gitlab.project_id}/merge_requests/1"
        gitlab.fail("GET", "", 301, headers={"Location": moved})
        assert opened(pull).head() == pull.head

    def test_a_web_page_in_place_of_the_api_is_named(self, gitlab, pull):
        gitlab.fail("GET", "", 200, b"<html>Sign in</html>", times=9)
        with pytest.raises(Unavailable, match="NITMEND_GITLAB_URL"):
            opened(pull).head()

    def test_no_token(self, gitlab, pull):
        with pytest.raises(NitmendError, match="NITMEND_GITLAB_TOKEN"):
            open_forge(pull.url, Settings(gitlab_url=gitlab.url))
