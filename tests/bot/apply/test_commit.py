"""`/nitmend commit`, on either forge."""

from datetime import UTC, datetime, timedelta

import pytest

from bot.forges.protocol import Unavailable
from bot.review.markers import without_marker
from tests.bot.driver import REMOVE, RENAME, RENAMED, SOURCE
from tests.bot.forges.driver import run
from tests.fakes.gitlab import FakeGitLab

PATH, AUTHOR = "src/shop.py", "contributor"
FIVE = "```suggestion\n    retries = 5\n```"
WITH_FIVE = SOURCE.replace("= 3", "= 5")
ALLOWED = {".nitmend.toml": b"allow_commit = true\n"}


@pytest.fixture
def forge(forge):
    forge.default_branch |= ALLOWED
    forge.permissions[AUTHOR] = "write"
    forge.may_push = True
    return forge


@pytest.fixture
def pull(forge):
    pull = forge.open_pull({PATH: SOURCE})
    pull.comment_on(PATH, 8, FIVE)
    return pull


def ask(pull, by=AUTHOR, **options):
    pull.say("/nitmend commit", by=by)
    run(pull, **options)
    return answers(pull)[-1]


def answers(pull):
    return [
        without_marker(c["body"]) for c in pull.bot_conversation if '"summary"' not in c["body"]
    ]


def move_to_a_fork(pull):
    pull.head_repository, pull.source_project_id = f"{AUTHOR}/shop", 77
    del pull.forge.permissions[AUTHOR]


def the_commit_call(forge):
    return ("POST", "/commits$" if isinstance(forge, FakeGitLab) else "/graphql$")


def on_the_commit_call(forge, action):
    """On GitHub, other calls share its address."""
    serve = forge.serve

    def watching(request):
        if request.is_write and ("actions" in request.json or "expectedHead" in str(request.json)):
            forge.serve = serve
            action()
        return serve(request)

    forge.serve = watching


def test_the_whole_review_becomes_one_commit(forge, pull):
    pull.comment_on(PATH, 2, RENAME + ". Fixes #1, says @kim [skip ci]")
    pull.comment_on(PATH, 7, REMOVE)
    run(pull, min_confidence=0)
    assert "`/nitmend commit`" in pull.summary
    assert ask(pull) == f"Committed 3 suggestions as {pull.head}."
    expected = RENAMED.replace('    print("adding up")\n', "").replace("= 3", "= 5")
    assert pull.files[PATH].decode() == expected
    [(_, message)] = forge.made_commits.values()
    assert message.startswith("Apply 3 suggestions from code review\n")
    assert not any(word in message for word in ("Fixes", "@kim", "skip ci"))
    assert "2 offered, 2 applied" in pull.summary
    run(pull)
    assert len(forge.made_commits) == len(answers(pull)) == 1
    assert ask(pull) == "No commit: no suggestion is open."


def test_it_is_answered_in_a_thread_too_and_keeps_the_line_endings(forge):
    pull = forge.open_pull({PATH: SOURCE.replace("\n", "\r\n")})
    pull.reply(pull.comment_on(PATH, 8, FIVE), "/nitmend commit please", by=AUTHOR)
    run(pull)
    assert pull.files[PATH].decode() == WITH_FIVE.replace("\n", "\r\n")
    assert "Committed 1 suggestion as " in pull.answers[0]["body"]


@pytest.mark.parametrize(
    ("repository", "operator"),
    [({}, {}), ({}, {"allow_commit": True}), (ALLOWED, {"allow_commit": False})],
)
def test_it_is_off_unless_the_default_branch_turns_it_on(forge, repository, operator):
    forge.default_branch = repository
    pull = forge.open_pull({PATH: SOURCE} | ALLOWED)
    pull.comment_on(PATH, 7, REMOVE)
    run(pull, **operator)
    assert "/nitmend commit" not in pull.summary
    answer = ask(pull, **operator)
    assert "commits are off here" in answer
    assert f"nitmend apply {pull.url}" in answer
    assert not forge.made_commits


@pytest.mark.parametrize(
    ("by", "said"), [("maintainer", "only the author"), ("passer-by", "No suggestion")]
)
def test_only_the_author_can_ask(forge, pull, by, said):
    assert said in ask(pull, by)
    assert not forge.made_commits


def test_neither_a_dry_run_nor_nitmend_apply_nor_a_quotation_commits(forge, pull):
    pull.say("/nitmend apply", by=AUTHOR)
    pull.say("> /nitmend commit\n\nWhat does that do?", by=AUTHOR)
    run(pull)
    pull.say("/nitmend commit", by=AUTHOR)
    run(pull, dry_run=True)
    assert not forge.made_commits


@pytest.mark.parametrize(
    ("arrange", "said"),
    [
        (lambda pull: setattr(pull.forge, "may_push", False), "token cannot push. It needs"),
        (lambda pull: setattr(pull.forge, "rejects_commits", True), "was rejected"),
        (lambda pull: pull.forge.protected.add(pull.branch), "protected or a default"),
        (lambda pull: setattr(pull, "branch", "trunk"), "protected or a default"),
        (lambda pull: pull.forge.permissions.pop(AUTHOR), "you have no write access"),
        (lambda pull: setattr(pull, "state", "closed"), "is closed"),
        (lambda pull: pull.forge.fail("GET", "/branches/", 404), "is deleted"),
        (move_to_a_fork, "does not allow edits by maintainers"),
    ],
)
def test_a_refusal_says_why(forge, pull, arrange, said):
    arrange(pull)
    assert said in ask(pull)
    assert not forge.made_commits


def test_a_fork_needs_a_token_that_reaches_it(forge, pull):
    move_to_a_fork(pull)
    pull.open_to_maintainers = True
    assert "in a fork, which Nitmend's token cannot push to" in ask(pull)
    forge.may_push_to_forks = True
    assert ask(pull).startswith("Committed 1 suggestion")
    assert pull.files[PATH].decode() == WITH_FIVE


@pytest.mark.parametrize("at_the_last_moment", [False, True])
def test_a_push_meanwhile_is_never_overwritten(forge, pull, at_the_last_moment):
    pushed = SOURCE + "# Newer.\n"
    if at_the_last_moment:
        on_the_commit_call(forge, lambda: pull.push({PATH: pushed}))
    else:
        forge.before("GET", "/branches/", lambda: pull.push({PATH: pushed}))
    assert "the branch has moved" in ask(pull)
    assert pull.files[PATH].decode() == pushed


@pytest.mark.parametrize("stored", [True, False])
def test_a_server_error_leads_to_one_commit(forge, pull, stored):
    on_the_commit_call(forge, lambda: forge.fail(*the_commit_call(forge), 502, stored=stored))
    pull.say("/nitmend commit", by=AUTHOR)
    if not stored:
        with pytest.raises(Unavailable):
            run(pull)
    run(pull)
    [head], [answer] = forge.made_commits, answers(pull)
    assert head in answer


def test_a_run_that_dies_after_the_commit_only_owes_the_answer(forge, pull):
    ask(pull)
    for comment in pull.bot_conversation:
        pull.delete(comment)
    run(pull)
    assert answers(pull) == [f"Committed the suggestions as {pull.head}."]
    assert len(forge.made_commits) == 1


def test_what_is_left_out_is_named(forge):
    ci = [".github/workflows/ci.yml", ".gitlab-ci.yml", "tools/action.yaml"]
    pull = forge.open_pull({PATH: SOURCE} | dict.fromkeys(ci, "on: push\n"))
    for path in ci:
        pull.comment_on(path, 1, "```suggestion\non: schedule\n```")
    pull.comment_on(PATH, 8, FIVE)
    for name in "ab":
        pull.comment_on(PATH, 1, f"```suggestion\ndef {name}(items):\n```")
    pull.comment_on(PATH, 7, "```suggestion\n```", by="passer-by")
    later = datetime.now(UTC) + timedelta(minutes=1)
    pull.comment_on(PATH, 9, "```suggestion\n    return 0\n```", at=later)
    answer = ask(pull)
    assert pull.files == {PATH: WITH_FIVE.encode()} | dict.fromkeys(ci, b"on: push\n")
    reasons = "configures CI", "clashes", "no writer has endorsed", "after your command"
    assert list(map(answer.count, reasons)) == [3, 2, 1, 1]


def test_a_script_stays_executable(forge, pull):
    forge.executable.add(PATH)
    answer = ask(pull)
    assert PATH in forge.executable
    assert ("Committed 1" if isinstance(forge, FakeGitLab) else "is executable") in answer
