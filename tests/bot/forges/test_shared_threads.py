"""The shared cases of threads that the first release got wrong, played comment by comment."""

import json

from tests.bot.forges.driver import clickable, installed


def offered_after(case, forge):
    pull, handle = forge.open_pull({case["path"]: case["source"]}), installed(forge)
    root = None
    for turn in case["thread"]:
        by = "contributor" if turn["by"] == "author" else turn["by"]
        if root:
            pull.reply(root, turn["body"], by=by)
        else:
            root = pull.comment_on(case["path"], case["end_line"], turn["body"], by=by)
        handle(pull)
    return [pull.applied(answer).decode() for answer in clickable(pull)]


def test_what_can_be_clicked_at_the_end_is_what_was_agreed(forge, shared):
    forge.permissions["other-maintainer"] = "write"
    cases = list(map(json.loads, (shared / "cases/threads.jsonl").read_bytes().splitlines()))
    assert cases
    for case in cases:
        allowed = [[each] for each in case["expected"]] + [[]] * case["silence_ok"]
        assert offered_after(case, forge) in allowed, case["id"]
