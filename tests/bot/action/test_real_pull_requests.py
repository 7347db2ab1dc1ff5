"""Real review comments, each replayed as it was when written."""

import json

from click.testing import CliRunner

from bot.cli.main import main
from bot.forges.diff import added_spans
from tests.bot.driver import Job, event_for
from tests.bot.real_threads import file_from_hunks, is_on_new_lines, real_pulls
from tests.fakes.git import suggestion_blocks
from tests.support import invoke, json_lines, write_json_lines

_ALSO_EVERY = 25


def replay(github, recorded):
    pull = github.open_pull({recorded["path"]: file_from_hunks([recorded])})
    pull.patches[recorded["path"]] = recorded["diff_hunk"]
    github.permissions[recorded["user"]] = "write"
    pull.comment_on(
        recorded["path"],
        recorded["original_line"],
        recorded["body"],
        by=recorded["user"],
        start=recorded["original_start_line"],
        **{name: recorded[name] for name in ("side", "start_side", "diff_hunk", "created_at")},
    )
    return pull


def as_batch_row(recorded):
    return {
        "id": recorded["id"],
        "path": recorded["path"],
        "source": file_from_hunks([recorded]),
        "start_line": recorded["original_start_line"] or recorded["original_line"],
        "end_line": recorded["original_line"],
        "comment": recorded["body"],
        "changed": [[span.first, span.last] for span in added_spans(recorded["diff_hunk"])],
    }


def test_each_suggestion_applies_to_exactly_the_chosen_revision(github, shared, tmp_path):
    """`suggest` sees every thread. The Action gets those with an edit, and a sample of the rest."""
    roots = [
        comment
        for real in real_pulls(shared)
        for comment in real["review_comments"]
        if not comment["in_reply_to_id"] and is_on_new_lines(comment)
        if comment["user"] != real["author"]
        # GitHub has recorded a few ranges that start after their end.
        if (comment["original_start_line"] or 0) <= comment["original_line"]
    ]
    batch = write_json_lines(tmp_path / "batch.jsonl", map(as_batch_row, roots))
    chosen = json_lines(invoke(main, "suggest", "--batch", batch))
    assert len(chosen) == len(roots) > 400
    assert sum(row["post"] for row in chosen) < len(roots) / 3

    applied = 0
    for index, (recorded, row) in enumerate(zip(roots, chosen, strict=True)):
        if not row["post"] and index % _ALSO_EVERY:
            continue
        pull = replay(github, recorded)
        job = Job.of(github, tmp_path, "pull_request_review_comment", event_for(pull))
        result = CliRunner().invoke(main, ["action", "--json"], env=job.environment)
        assert result.exit_code == 0, result.output
        [thread] = json.loads(result.stdout)["threads"]
        assert thread["reason"]
        assert bool(pull.answers) == thread["posted"] == row["post"], recorded["id"]
        if len(pull.answers) == 1 and suggestion_blocks(pull.answers[0]["body"]):
            assert pull.applied(pull.answers[0]) == row["revised"].encode(), recorded["id"]
            applied += 1
    assert applied
