"""Who can cause a language-model call, how often, and what happens when it fails."""

import threading

import pytest

from tests.bot.driver import NEEDS_MODEL, REMOVE, ROUNDED, ROUNDING, SOURCE, codes, run
from tests.fakes.openai import (
    BAD_KEY_AS_400,
    NO_BALANCE_AS_400,
    OUT_OF_CREDIT,
    Failure,
    Hang,
    Reply,
    edit,
)


@pytest.fixture
def pull(github):
    pull = github.open_pull({"shop.py": SOURCE})
    pull.comment_on("shop.py", 9, NEEDS_MODEL)
    return pull


def test_a_thread_is_not_sent_again_until_it_changes(pull, model):
    model.default = ROUNDING
    for _ in range(2):
        assert codes(run(pull, model=model, min_confidence=1)) == ["low_confidence"]
    assert len(model.requests) == 1
    pull.reply(pull.review_comments[0], "Two decimals are enough here, I believe.")
    run(pull, model=model, min_confidence=1)
    assert "Two decimals" in model.prompts[1]


@pytest.mark.parametrize(
    ("comment", "calls"),
    [("Where does this get rounded?", 1), ("The total is in cents here.", 1), ("Thanks!", 0)],
)
def test_only_what_is_plainly_no_request_is_kept_from_the_model(github, model, comment, calls):
    pull = github.open_pull({"shop.py": SOURCE})
    pull.comment_on("shop.py", 9, comment)
    assert codes(run(pull)) == ["no_request"]
    model.default = ROUNDING
    run(pull, model=model)
    assert len(model.requests) == calls


def test_no_built_in_edit_stands_in_for_a_mere_question(github, model):
    pull = github.open_pull({"shop.py": SOURCE})
    pull.comment_on("shop.py", 7, "Why is this here?")
    model.default = OUT_OF_CREDIT
    assert codes(run(pull, model=model, min_confidence=0)) == ["model_failed"]


def test_a_reviews_threads_are_with_the_model_at_the_same_time(github, model):
    pull = github.open_pull({f"shop_{number}.py": SOURCE for number in range(10)})
    for path in pull.files:
        pull.comment_on(path, 9, NEEDS_MODEL)
    the_other_nine = threading.Barrier(9, timeout=30)

    def once_all_are_asked(request):
        the_other_nine.wait()
        return ROUNDING

    model.script(ROUNDING)
    model.default = once_all_are_asked
    assert codes(run(pull, model=model)) == ["suggest"] * 10
    assert [len(review) for review in pull.bot_reviews] == [10]


def test_the_budget_lasts_across_runs(pull, model):
    model.default = ROUNDING
    assert run(pull, model=model, budget=100).tokens == 120
    pull.comment_on("shop.py", 2, NEEDS_MODEL)
    pull.comment_on("shop.py", 8, "s/3/5/")
    report = run(pull, model=model, budget=100, min_confidence=None)
    assert codes(report)[-2:] == ["over_budget", "suggest"]
    assert (report.tokens, len(model.requests)) == (0, 1)


@pytest.mark.parametrize(
    "fault", [OUT_OF_CREDIT, Failure(401), BAD_KEY_AS_400, NO_BALANCE_AS_400, Hang()], ids=repr
)
def test_literal_edits_go_out_while_the_model_fails_and_it_is_tried_later(pull, model, fault):
    model.default = fault
    pull.comment_on("shop.py", 2, NEEDS_MODEL)
    pull.comment_on("shop.py", 7, REMOVE)
    report = run(pull, model=model, model_timeout=0.5, min_confidence=None)
    assert codes(report) == ["model_failed", "model_failed", "suggest"]
    assert len(report.warnings) == 1
    assert len(set(model.prompts)) <= 1
    model.default = ROUNDING
    assert codes(run(pull, model=model))[0] == "suggest"


@pytest.mark.parametrize("text", ["", "```\n    return round(sum("])
def test_a_cut_off_answer_is_reported_and_never_posted(pull, model, text):
    model.default = Reply(text, finish_reason="length")
    report = run(pull, model=model, min_confidence=None)
    assert not pull.answers
    assert len(report.warnings) == 1
    assert report.tokens > 0


@pytest.mark.parametrize(
    "steps",
    [
        [Reply(None, finish_reason="length"), ROUNDING],
        [f"{edit('retries = 3', 'retries = 4', line=8)}\nNo, not that.\n</think>\n{ROUNDING}"],
        [Reply([{"type": "text", "text": part} for part in (ROUNDING[:20], ROUNDING[20:])])],
        [edit("sum(prices) * retries", "round(sum(...) * retries, 2)", line=9), ROUNDING],
    ],
    ids=["thinks unseen", "rejects a draft", "answers in parts", "elides, then mends"],
)
def test_whatever_the_servers_ways_the_final_edit_is_posted(pull, model, steps):
    model.script(*steps)
    run(pull, model=model)
    assert [pull.applied(answer).decode() for answer in pull.answers] == [ROUNDED]


def test_a_push_while_the_model_answers_withholds_the_suggestion(pull, model):
    def push_then_answer(request):
        pull.push({"shop.py": SOURCE.replace("sum(prices)", "fsum(prices)")})
        return ROUNDING

    model.default = push_then_answer
    assert codes(run(pull, model=model)) == ["outdated"]
    assert not pull.answers


def test_no_call_for_empty_text_or_deleted_accounts(github, model):
    pull = github.open_pull({"shop.py": SOURCE})
    pull.review("", state="APPROVED")
    pull.comment_on("shop.py", 9, NEEDS_MODEL, by=None)
    assert codes(run(pull, model=model)) == ["no_write_access"]
    assert not model.requests


def test_the_models_prose_is_never_posted(pull, model):
    model.default = f"Hello @everyone <b>\n/close\n{ROUNDING}\n/merge"
    run(pull, model=model)
    [answer] = pull.answers
    assert not any(word in answer["body"] for word in ("@everyone", "<b>", "/close", "/merge"))
