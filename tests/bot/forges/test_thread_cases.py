"""The reference threads, with a run after each comment and no language model."""

import json

import pytest

from tests.bot.forges.driver import run
from tests.fakes.git import suggestion_blocks


@pytest.mark.parametrize("number", range(8))
def test_what_is_on_offer_at_the_end(forge, shared, number):
    case = json.loads((shared / "cases/threads.jsonl").read_text("utf-8").splitlines()[number])
    forge.permissions["other-maintainer"] = "write"
    path, root = case["path"], None
    pull = forge.open_pull({path: case["source"]}, author="author")
    for turn in case["thread"]:
        if root:
            pull.reply(root, turn["body"], by=turn["by"])
        else:
            root = pull.comment_on(path, case["end_line"], turn["body"], by=turn["by"])
        run(pull)
    offers = [answer for answer in pull.answers if suggestion_blocks(answer["body"])]
    if not offers:
        assert case["silence_ok"]
        return
    while offers:  # A push moves the comments below it along with their lines.
        pull.push({path: pull.applied(offers.pop())})
    assert pull.files[path].decode() in case["expected"]
