"""All that a run posts on the code goes out with one notification, and exactly once."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from bot.forges.protocol import Throttled
from tests.bot.driver import REMOVE, REMOVED, RENAME, RENAMED, SOURCE, codes
from tests.bot.forges.driver import applied, run
from tests.fakes.github import FakeGitHub

NITS = [(1, "s/describe/explain/"), (2, RENAME), (7, REMOVE), (8, "s/3/5/")]


@pytest.fixture
def pull(forge):
    forge.account = "reviewer"
    pull = forge.open_pull({"shop.py": SOURCE})
    pull.comment_on("shop.py", 2, RENAME)
    pull.comment_on("shop.py", 7, REMOVE)
    return pull


def is_github(forge):
    return isinstance(forge, FakeGitHub)


def sizes(pull):
    return [len(review) for review in pull.bot_reviews]


def before_publishing(forge, action, times=1):
    def if_submitting():
        if "submitPullRequestReview" in forge.requests[-1].json["query"]:
            action()

    if is_github(forge):
        forge.before("POST", "/graphql", if_submitting, times=3 + times)
    else:
        forge.before("POST", "/bulk_publish", action, times=times)


def die_with_a_review_pending(forge, pull):
    verb, path = ("POST", "/graphql") if is_github(forge) else ("POST", "/bulk_publish")
    if is_github(forge):
        forge.before(verb, path, lambda: None, times=3)
    forge.fail(verb, path, 429, headers={"Retry-After": 900})
    with pytest.raises(Throttled):
        run(pull)
    assert pull.drafts
    assert not pull.answers


def begin_by_hand(forge, pull):
    if not is_github(forge):
        return pull.draft("A private thought.")
    [review] = pull.pending_reviews or [pull.review("", by=forge.account, state="PENDING")]
    fields = {"by": forge.account, "pull_request_review_id": review["id"]}
    pull.comment_on("shop.py", 1, "A private thought.", **fields)
    return review


def test_ten_nits_over_three_files_are_one_review(forge):
    forge.account = "reviewer"
    pull = forge.open_pull(dict.fromkeys(("a.py", "b.py", "c.py"), SOURCE))
    for path, line, body in [(p, *nit) for p in pull.files for nit in NITS][:10]:
        pull.comment_on(path, line, body)
    run(pull, min_confidence=0)
    assert sizes(pull) == [10]
    assert len(applied(pull)) == 10
    assert len(pull.bot_conversation) == 1
    # GitLab takes a request for each draft.
    assert len(forge.requests) <= (20 if is_github(forge) else 27)


@pytest.mark.parametrize("between", [True, False])
def test_a_suggestion_keeps_clear_of_another_requests_line(forge, between):
    source = SOURCE.replace("len(items)\n", 'len(items)\n    print("counted")\n')
    pull = forge.open_pull({"shop.py": source})
    pull.comment_on("shop.py", 2, RENAME)
    pull.comment_on("shop.py", 3, REMOVE if between else "Nice!")
    run(pull)
    assert sizes(pull) == [3 if between else 1]
    for answer in pull.answers:
        pull.push({"shop.py": pull.applied(answer)})
    assert (pull.files["shop.py"].decode() == RENAMED) == between


def test_where_reviews_are_refused_each_reply_goes_singly(forge, pull):
    forge.refuses_mutations = True
    forge.fail("POST", "/draft_notes", 403, times=9)
    report = run(pull)
    assert (sizes(pull), report.failures) == ([1, 1], [])
    assert sorted(applied(pull)) == sorted([RENAMED, REMOVED])


def test_a_forge_that_has_no_such_api_gets_single_replies(forge, pull):
    forge.fail("POST", "/graphql", 404, times=9)
    forge.fail("GET", "/draft_notes", 404, times=9)
    run(pull)
    assert sizes(pull) == [1, 1]


def test_a_review_that_cannot_be_submitted_is_deleted_and_sent_singly(forge, pull):
    if is_github(forge):
        before_publishing(forge, lambda: setattr(forge, "refuses_mutations", True))
    forge.fail("POST", "/bulk_publish", 403)
    run(pull)
    assert (sizes(pull), pull.drafts) == ([1, 1], [])


def test_a_review_that_a_dead_run_left_pending_is_made_again(forge, pull):
    die_with_a_review_pending(forge, pull)
    pull.reply(pull.review_comments[0], "Never mind, ignore me.")
    pull.comment_on("shop.py", 8, "s/3/5/")
    run(pull)
    assert (sizes(pull), pull.drafts) == ([2], [])
    assert applied(pull) == [REMOVED, SOURCE.replace("3", "5")]


@pytest.mark.parametrize("after_ours", [False, True])
def test_a_draft_by_the_person_who_shares_our_account_is_left_alone(forge, pull, after_ours):
    if after_ours:
        die_with_a_review_pending(forge, pull)
    draft = begin_by_hand(forge, pull)
    report = run(pull)
    assert pull.drafts == [draft]
    if is_github(forge):
        assert (codes(report), pull.answers) == (["not_posted"] * 2, [])
        assert "pending review" in report.failures[0]
    else:
        assert sizes(pull) == [1, 1]


def test_a_draft_that_the_person_begins_during_our_run_is_not_published(gitlab):
    pull = gitlab.open_pull({"shop.py": SOURCE})
    for line, body in NITS:
        pull.comment_on("shop.py", line, body)
    gitlab.before("POST", "/draft_notes", lambda: pull.draft("A private thought."))
    run(pull, min_confidence=0)
    assert [draft["note"] for draft in pull.drafts] == ["A private thought."]
    assert len(pull.answers) == len(NITS)


def test_a_thread_deleted_meanwhile_does_not_hold_up_the_review(forge, pull):
    doomed = pull.comment_on("shop.py", 8, "s/3/5/")
    forge.before("GET", "shop.py", lambda: pull.delete(doomed))
    report = run(pull)
    assert (codes(report), sizes(pull)) == (["suggest", "suggest", "deleted"], [2])


def test_an_answer_in_a_resolved_thread_does_not_reopen_it(forge, pull):
    root = pull.comment_on("shop.py", 8, "/nitmend s/3/5/")
    pull.resolved.add(root["id"])
    run(pull)
    assert (len(pull.answers), pull.resolved) == (3, {root["id"]})


def test_a_run_that_is_overtaken_just_before_it_publishes(forge, pull):
    before_publishing(forge, lambda: run(pull))
    report = run(pull)
    assert (len(pull.answers), pull.drafts, report.failures) == (2, [], [])


def test_of_racing_runs_one_of_each_comment_stays(forge, pull):
    forge.before("GET", "shop.py", threading.Barrier(3, timeout=60).wait, times=3)
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(run, [pull] * 3))
    assert sorted(applied(pull)) == sorted([RENAMED, REMOVED])
    assert (len(pull.bot_conversation), pull.drafts) == (1, [])
