"""98 real comments from bitcoin-core/secp256k1, each replayed as it was when written."""

import json

from click.testing import CliRunner

from bot.cli.main import main
from bot.settings import Settings
from bot.toolkit import Toolkit
from models.revise.request import Request
from tests.bot.driver import Job, event_for
from tests.fakes.git import suggestion_blocks


def replay(github, case):
    recorded = case["comment"]
    pull = github.open_pull({recorded["path"]: case["file_at_comment"]})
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


def test_each_suggestion_applies_to_exactly_the_chosen_revision(github, shared, tmp_path):
    lines = (shared / "data/pull-requests/cases.jsonl").read_bytes().splitlines()
    reviser = Toolkit(Settings()).reviser
    applied = answered = 0
    for case in map(json.loads, lines):
        pull = replay(github, case)
        job = Job.of(github, tmp_path, "pull_request_review_comment", event_for(pull))
        result = CliRunner().invoke(main, ["action", "--json"], env=job.environment)
        assert result.exit_code == 0, result.output
        [thread] = json.loads(result.stdout)["threads"]
        assert thread["reason"]
        assert len(pull.answers) == thread["posted"]
        answered += thread["posted"]
        if pull.answers and suggestion_blocks(pull.answers[0]["body"]):
            root = pull.review_comments[0]
            first, last = root["start_line"] or root["line"], root["line"]
            request = Request(root["path"], case["file_at_comment"], first, last, root["body"])
            assert pull.applied(pull.answers[0]) == reviser.propose(request).revised.encode()
            applied += 1
    assert len(lines) == 98
    assert 3 <= applied <= answered < 33
