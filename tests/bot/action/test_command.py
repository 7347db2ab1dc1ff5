"""`nitmend action`, as the runner calls it."""

import json
from datetime import UTC, datetime, timedelta

import pytest
from click.testing import CliRunner

from bot.cli.main import main
from tests.bot.driver import NEEDS_MODEL, REMOVE, REMOVED, SOURCE, Job, event_for
from tests.fakes.github import FakeGitHub
from tests.fakes.openai import API_KEY

REVIEW_COMMENT = "pull_request_review_comment"


@pytest.fixture
def pull(github):
    pull = github.open_pull({"shop.py": SOURCE})
    pull.comment_on("shop.py", 7, REMOVE)
    return pull


@pytest.fixture
def act(github, tmp_path):
    def act(event, payload, *flags, forge=github, **variables):
        job = Job.of(forge, tmp_path, event, payload, **variables)
        result = CliRunner().invoke(main, ["action", *flags], env=job.environment)
        assert isinstance(result.exception, SystemExit | None), result.exception
        result.job = job
        return result

    return act


def test_outputs_and_job_summary(act, pull):
    pull.comment_on("shop.py", 2, "Wonderful, I love this. Thank you!")
    result = act(REVIEW_COMMENT, event_for(pull))
    assert result.exit_code == 0
    assert pull.applied(pull.answers[0]) == REMOVED.encode()
    counts = {"suggestions": "1", "positive": "1", "neutral": "1", "negative": "0", "tokens": "0"}
    assert result.job.outputs == counts
    for text in ("shop.py:7", "| suggested |", "asks for no change", "tokens spent: 0"):
        assert text in result.job.summary


def test_every_recorded_payload_is_understood(act, github, shared):
    github.schema = None
    for _ in range(2):
        github.open_pull({"shop.py": SOURCE})
    files = sorted((shared / "forge/github").glob("[wd]*/*.json"))
    assert len(files) > 25
    for file in files:
        github.requests.clear()
        event = file.name.split(".")[0]
        result = act(event, file.read_text(encoding="utf-8"))
        assert result.exit_code == 0, (file.name, result.output)
        # The recorded run names a pull request of another repository.
        on_pull = event == "issue_comment" and "pull-request" in file.name
        names_one = event.startswith("pull_request") or on_pull
        assert bool(github.sent("GET", r"/pulls/\d$")) == names_one, file.name


def test_four_events_at_once_twice_give_three_replies(github, act, pull, tmp_path):
    pull.comment_on("shop.py", 8, "s/3/5/")
    pull.comment_on("shop.py", 1, "s/describe/explain/")
    pull.review("")
    events = ["pull_request_review", *[REVIEW_COMMENT] * 3]
    jobs = [Job.of(github, tmp_path / str(i), e, event_for(pull)) for i, e in enumerate(events)]
    for process in [job.start() for job in jobs]:
        output, _ = process.communicate()
        assert process.returncode == 0, output
    assert (len(pull.answers), len(pull.bot_conversation)) == (3, 1)
    for event in events:
        assert act(event, event_for(pull)).exit_code == 0
    assert (len(pull.answers), len(pull.bot_conversation)) == (3, 1)


def test_one_late_event_answers_the_comments_whose_events_were_dropped(act, pull):
    act(REVIEW_COMMENT, event_for(pull))
    for number in range(5):
        pull.comment_on("shop.py", 8, f"s/3/1{number}/")
    act("issue_comment", {"issue": {"number": 1, "pull_request": {}}})
    assert len(pull.answers) == 6


def test_what_is_acted_on_is_the_current_comment_not_the_events(act, pull):
    event = event_for(pull) | {"comment": dict(pull.review_comments[0])}
    pull.delete(pull.review_comments[0])
    assert act(REVIEW_COMMENT, event).exit_code == 0
    assert not pull.answers


def signal(pull, **fields):
    """As after a review on a fork: the run names no pull request, and the base as its head."""
    here = {"id": 1, "full_name": pull.forge.repository}
    run = {"repository": here, "head_repository": here, "pull_requests": []}
    return {"workflow_run": run | {"head_sha": pull.head, "head_branch": "main"} | fields}


def listed(number, repository_id, commit):
    return {"number": number, "base": {"repo": {"id": repository_id}}, "head": {"sha": commit}}


@pytest.mark.parametrize(
    ("fields", "answered"),
    [
        pytest.param({}, [2], id="a review"),
        pytest.param({"head_repository": {"full_name": "a/shop"}}, [2], id="a push"),
        pytest.param({"head_repository": None}, [2], id="a deleted fork"),
        pytest.param({"head_repository": {"full_name": "b/shop"}}, [], id="another fork"),
        pytest.param({"head_branch": "topic"}, [], id="another branch"),
        pytest.param({"head_sha": "older", "display_title": "2"}, [2], id="overtaken"),
        pytest.param({"pull_requests": [listed(1, 99, "x")]}, [2], id="lists a stranger's"),
        pytest.param({"pull_requests": [listed(1, 1, "x")]}, [2], id="lists a namesake"),
    ],
)
def test_workflow_run_finds_the_forks_pull_request(act, github, fields, answered):
    pulls = [github.open_pull({"shop.py": SOURCE}, head_repository=f"{o}/shop") for o in "aab"]
    for pull in pulls:
        pull.comment_on("shop.py", 7, REMOVE)
    assert act("workflow_run", signal(pulls[1], **fields)).exit_code == 0
    assert [pull.number for pull in pulls if pull.answers] == answered


def test_workflow_run_lists_no_pull_requests_when_it_names_its_own(act, github, pull):
    act("workflow_run", signal(pull, pull_requests=[listed(pull.number, 1, pull.head)]))
    assert (len(pull.answers), github.sent("GET", "/pulls$")) == (1, [])


def test_a_schedule_sweeps_active_pull_requests_only(act, github):
    pulls = [github.open_pull({"shop.py": SOURCE}) for _ in range(4)]
    for pull in pulls:
        pull.comment_on("shop.py", 7, REMOVE)
    pulls[0].state = "closed"
    pulls[1].updated = datetime.now(UTC) - timedelta(days=30)
    assert act("schedule", {"schedule": "23 * * * *"}).job.outputs["suggestions"] == "2"
    assert [len(pull.answers) for pull in pulls] == [0, 0, 1, 1]


def test_enterprise_gets_every_call(act):
    with FakeGitHub(enterprise=True) as enterprise:
        pull = enterprise.open_pull({"shop.py": SOURCE})
        pull.resolved.add(pull.comment_on("shop.py", 8, "s/3/5/")["id"])
        pull.comment_on("shop.py", 7, REMOVE)
        act(REVIEW_COMMENT, event_for(pull), forge=enterprise)
    assert len(pull.answers) == 1
    assert {r.path.split("/")[2] for r in enterprise.requests} == {"v3", "graphql"}


def test_a_forks_read_only_token_gives_a_notice_and_no_failure(act, github, pull):
    github.read_only, pull.head_repository = True, "fork/shop"
    result = act(REVIEW_COMMENT, event_for(pull), OPENAI_API_KEY="", NITMEND_MODEL="")
    assert result.exit_code == 0
    [line] = result.output.splitlines()
    assert line.startswith("::notice")
    assert "fork workflow" in line
    assert len(github.writes) == 1


def test_dependabots_read_only_token_gives_its_own_remedy(act, github, pull):
    github.read_only = True
    result = act("pull_request", event_for(pull) | {"sender": {"login": "dependabot[bot]"}})
    assert (result.exit_code, result.output[:8]) == (0, "::notice")
    assert "`permissions`" in result.output


def failure_of(result):
    [line] = result.output.splitlines()
    assert (result.exit_code, line[:7]) == (1, "::error")
    return line


def test_a_missing_permission_fails(act, github, pull):
    github.read_only = True
    assert "pull-requests: write" in failure_of(act(REVIEW_COMMENT, event_for(pull)))


@pytest.mark.parametrize(
    ("variables", "words"),
    [
        ({"GITHUB_TOKEN": "wrong-secret"}, "Set GITHUB_TOKEN"),
        ({"GITHUB_TOKEN": "wrong-secret\nline"}, "Bad setting GITHUB_TOKEN"),
        ({"GITHUB_TOKEN": ""}, "GITHUB_TOKEN is not set"),
        ({"GITHUB_EVENT_NAME": ""}, "nitmend review URL"),
        ({"GITHUB_EVENT_PATH": "absent.json"}, "cannot be read"),
        ({"GITHUB_REPOSITORY": "acme/other"}, "Check the address"),
        ({"NITMEND_MIN_CONFIDENCE": "50"}, "NITMEND_MIN_CONFIDENCE"),
        ({"NITMEND_ALERT_WEBHOOK": "wrong-secret"}, "NITMEND_ALERT_WEBHOOK"),
    ],
)
def test_a_bad_set_up_gives_one_line_and_no_secret(act, pull, variables, words):
    line = failure_of(act(REVIEW_COMMENT, event_for(pull), **variables))
    assert words in line
    assert "wrong-secret" not in line


@pytest.mark.parametrize("text", ["{", "[]", "{}", '{"pull_request": {"number": "x"}}'])
@pytest.mark.parametrize("event", [REVIEW_COMMENT, "issue_comment", "workflow_run"])
def test_a_malformed_event(act, event, text):
    assert "GITHUB_EVENT_PATH" in failure_of(act(event, text))


def test_an_unknown_key_in_the_settings_file(act, github, pull):
    github.default_branch[".nitmend.toml"] = "min_confidance = 0.5"
    assert "Did you mean 'min_confidence'" in failure_of(act(REVIEW_COMMENT, event_for(pull)))


def test_a_failing_model_warns_and_leaks_no_key(act, pull, model):
    model.api_key = "another"
    pull.comment_on("shop.py", 9, NEEDS_MODEL)
    result = act(REVIEW_COMMENT, event_for(pull), **model.environment)
    assert (result.exit_code, len(pull.answers)) == (0, 1)
    assert "::warning" in result.output
    assert API_KEY not in result.output + result.job.summary


@pytest.mark.parametrize("flags", [(), ("--json",)])
def test_untrusted_text_never_becomes_a_workflow_command_or_html(act, github, flags):
    path = "a\n::error::x ##[error]<img src=x>|.txt"
    pull = github.open_pull({path: "##[error]teh\n"})
    pull.comment_on(path, 1, "s/teh/the/\n::error::from a comment")
    result = act(REVIEW_COMMENT, event_for(pull), *flags)
    assert "##[" not in result.output
    assert not [line for line in result.output.splitlines() if line.lstrip().startswith("::")]
    assert r"\<img src=x\>\|" in result.job.summary
    if flags:
        assert json.loads(result.stdout)["threads"][0]["path"] == path
