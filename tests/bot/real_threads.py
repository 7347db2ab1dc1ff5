"""The reference data's real review comments. It has no files, so they are built from the hunks."""

import json


def real_pulls(shared):
    lines = (shared / "data/pull-requests/threads.jsonl").read_bytes().splitlines()
    return [json.loads(line) for line in lines]


def is_on_new_lines(comment):
    on_deleted_lines = "LEFT" in (comment["side"], comment["start_side"])
    return bool(comment["original_line"] and comment["diff_hunk"]) and not on_deleted_lines


def file_from_hunks(comments):
    """What these comments' hunks show of one file at one commit. Every other line is empty."""
    known = {}
    for comment in comments:
        shown = [
            x[1:] for x in comment["diff_hunk"].split("\n")[1:] if not x.startswith(("-", "\\"))
        ]
        known |= dict(enumerate(shown, comment["original_line"] - len(shown) + 1))
    return "".join(known.get(number, "") + "\n" for number in range(1, max(known) + 1))
