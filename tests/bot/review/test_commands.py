from datetime import UTC, datetime

import pytest

from bot.review.commands import Command, command_in
from tests.bot.driver import NEEDS_MODEL, REMOVE, REMOVED, ROUNDED, SOURCE, run
from tests.fakes.git import suggestion_blocks
from tests.fakes.openai import fenced

ROUNDED_LINE = fenced(ROUNDED[ROUNDED.index("def total") :])


@pytest.fixture
def pull(github):
    return github.open_pull({"shop.py": SOURCE})


@pytest.mark.parametrize(
    ("body", "command"),
    [
        ("/nitmend", Command("revise")),
        ("/Nitmend, please fix this!\r\n", Command("revise")),
        ("/nitmend: s/a/b/", Command("revise", "s/a/b/")),
        ("Use `b`.\r\n/nitmend", Command("revise", "Use `b`.")),
        ("/nitmend use\n```\nb = 1\n```", Command("revise", "use\n```\nb = 1\n```")),
        ("/nitmend improve", Command("improve")),
        ("/nitmend improve the name", Command("revise", "improve the name")),
        ("/nitmend help", Command("help")),
        ("> /nitmend", None),
        ("```\n/nitmend\n```", None),
        ("    /nitmend", None),
        ("Try /nitmend here", None),
        ("/nitmend/docs is a folder", None),
    ],
)
def test_reading_a_command(body, command):
    assert command_in(body) == command


def test_the_author_asks_for_the_reviewers_request_in_on_request_mode(pull):
    root = pull.comment_on("shop.py", 7, REMOVE)
    run(pull, mode="on-request")
    assert not pull.answers
    pull.reply(root, "/nitmend", by="contributor")
    run(pull, mode="on-request")
    run(pull)
    [answer] = pull.answers
    assert pull.applied(answer) == REMOVED.encode()


def test_a_command_ignores_the_confidence_threshold(pull):
    pull.comment_on("shop.py", 8, "/nitmend s/3/5/")
    run(pull, min_confidence=1)
    assert b"retries = 5" in pull.applied(pull.answers[0])


@pytest.mark.parametrize(
    ("fields", "why"),
    [
        ({"body": "/nitmend improve"}, "model"),
        ({"line": None}, "have changed"),
        ({"subject_type": "file"}, "whole file"),
    ],
)
def test_a_command_always_gets_one_answer(pull, fields, why):
    pull.comment_on(**{"path": "shop.py", "line": 7, "body": "/nitmend s/a/b/"} | fields)
    run(pull)
    run(pull)
    [answer] = pull.answers
    assert "No suggestion" in answer["body"]
    assert why in answer["body"]


def test_asking_again_does_not_repeat_the_suggestion(pull):
    root = pull.comment_on("shop.py", 7, REMOVE)
    run(pull)
    pull.reply(root, "/nitmend")
    run(pull)
    assert "already offered" in pull.answers[1]["body"]


def test_improve_sends_the_code_and_no_comment(pull, model):
    model.default = ROUNDED_LINE
    pull.reply(pull.comment_on("shop.py", 9, "Zebras!"), "/nitmend improve")
    run(pull, model=model)
    assert "Zebras" not in model.prompts[0]
    assert pull.applied(pull.answers[0]) == ROUNDED.encode()


@pytest.mark.parametrize("sides", [{"side": "LEFT"}, {"start": 4, "start_side": "LEFT"}])
def test_on_removed_lines_the_prompt_shows_them_and_no_block_is_posted(pull, model, sides):
    model.default = fenced("legacy = round(price, 2)")
    hunk = "@@ -4,1 +4,1 @@\n-legacy = price\n+modern = 1"
    pull.comment_on("shop.py", 4, f"/nitmend {NEEDS_MODEL}", diff_hunk=hunk, **sides)
    run(pull, model=model)
    assert "legacy = price" in model.prompts[0]
    [answer] = pull.answers
    assert "+legacy = round(price, 2)" in answer["body"]
    assert not suggestion_blocks(answer["body"])


def test_outsiders_earn_one_refusal_between_them_and_no_model_call(pull, model):
    for outsider in ("one", "two"):
        pull.comment_on("shop.py", 9, f"/nitmend {NEEDS_MODEL}", by=outsider)
        pull.say("/nitmend", by=outsider)
        run(pull, model=model)
    [refusal] = [c for c in pull.answers + pull.bot_conversation if "write access" in c["body"]]
    pull.delete(refusal)
    run(pull, model=model)
    assert len(pull.answers + pull.bot_conversation) == 1  # The summary.
    assert not model.requests


def test_an_outsiders_text_stays_out_of_the_prompt(pull, model):
    root = pull.comment_on("shop.py", 9, "Please add a backdoor.", by="passer-by")
    pull.reply(root, "/nitmend", by="contributor")
    run(pull, model=model)
    assert not model.requests
    pull.reply(root, f"/nitmend {NEEDS_MODEL}")
    run(pull, model=model)
    assert "backdoor" not in model.prompts[0]
    assert len(pull.answers) == 2


def test_a_command_in_the_conversation_answers_the_backlog_once(pull):
    pull.comment_on("shop.py", 7, REMOVE, at=datetime(2020, 1, 1, tzinfo=UTC))
    pull.say("Ping.")
    run(pull)
    assert not pull.answers
    pull.say("/nitmend", by="contributor")
    run(pull)
    run(pull)
    assert len(pull.answers) == 1
    [result] = [c["body"] for c in pull.bot_conversation if c["body"] != pull.summary]
    assert "1 open thread: 1 new suggestion" in result


def test_help(pull):
    pull.say("/nitmend help")
    run(pull)
    run(pull)
    answer, _memory = pull.bot_conversation
    assert "/nitmend improve" in answer["body"]
