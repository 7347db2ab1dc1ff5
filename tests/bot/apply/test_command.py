"""`nitmend apply`, from a review on either forge to the author's checkout."""

import json
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import pytest
from click.testing import CliRunner

from bot.apply.checkout import Unusable, check_path
from bot.cli.main import main
from tests.bot.apply import project
from tests.bot.driver import REMOVE, REMOVED, RENAME, RENAMED, SOURCE
from tests.bot.forges.driver import run
from tests.fakes.gitlab import FakeGitLab

FIVE = "```suggestion\n    retries = 5\n```"
WITH_FIVE = SOURCE.replace("= 3", "= 5")


@pytest.fixture
def pull(forge):
    return forge.open_pull({"src/shop.py": SOURCE})


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    (tmp_path / "work/.git").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "work")
    return tmp_path / "work"


@pytest.fixture
def file(checkout):
    (checkout / "src").mkdir()
    (checkout / "src/shop.py").write_text(SOURCE)
    return checkout / "src/shop.py"


def apply(pull, *flags, by="contributor", keys=None, status=0):
    """With a person's own token, which may only read."""
    fake = pull.forge
    github = {"GITHUB_API_URL": getattr(fake, "api_url", ""), "GITHUB_TOKEN": fake.token}
    variables = fake.environment if isinstance(fake, FakeGitLab) else github
    bot, fake.account, fake.read_only = fake.account, by, True
    result = CliRunner().invoke(main, ["apply", pull.url, *flags], env=variables, input=keys)
    fake.account, fake.read_only = bot, False
    assert result.exit_code == status, result.output or result.exception
    return result.output


def test_ten_nits_take_one_review_and_one_command(forge, checkout):
    pull = forge.open_pull(project.FILES)
    for path, text, body in project.NITS:
        [line] = [n for n, x in enumerate(project.FILES[path].split("\n"), 1) if text in x]
        pull.comment_on(path, line, body)
    for path, text in project.FILES.items():
        (checkout / path).write_text(text)
    (checkout / "test_shop.py").write_text(project.TESTS)
    their_tests = [sys.executable, "-B", "-m", "unittest"]
    assert subprocess.run(their_tests, capture_output=True, check=False).returncode == 1

    assert run(pull).suggestions_posted == 10
    if isinstance(forge, FakeGitLab):
        assert len(forge.sent("POST", "bulk_publish")) == 1
    else:
        assert len({answer["pull_request_review_id"] for answer in pull.answers}) == 1
    assert "Applied 10 in 3 files. " in apply(pull)
    subprocess.run(their_tests, check=True)
    assert {path: (checkout / path).read_text() for path in project.FILES} == project.MENDED
    assert "Applied 0 in 0 files, 10 already there" in apply(pull)
    pull.push(project.MENDED)
    run(pull)
    assert "10 offered, 10 applied" in pull.summary


def test_ours_and_a_reviewers_own_go_in_beside_local_changes(pull, file, monkeypatch):
    pull.comment_on("src/shop.py", 7, REMOVE)
    pull.comment_on("src/shop.py", 8, FIVE.replace("\n", "\r\n"))
    run(pull)
    file.write_bytes(f"# Mine.\n{SOURCE}".replace("\n", "\r\n").encode())
    file.chmod(0o751)
    before = file.read_bytes()
    assert "+    retries = 5" in apply(pull, "--dry-run")
    assert file.read_bytes() == before
    monkeypatch.chdir(file.parent)
    apply(pull, by="maintainer")
    assert file.read_bytes().decode() == f"# Mine.\n{REMOVED}".replace("= 3", "= 5").replace(
        "\n", "\r\n"
    )
    assert file.stat().st_mode & 0o777 == 0o751
    assert list(file.parent.iterdir()) == [file]


def test_a_diff_reply_is_found_again_after_a_push(forge, checkout):
    source = "def f(items):\n    n = len(items)\n" + "    step()\n" * 120 + "    return n\n"
    pull = forge.open_pull({"a.py": source}, base={"a.py": source.replace("len", "size")})
    pull.comment_on("a.py", 2, RENAME)
    run(pull)
    assert "```diff" in pull.answers[0]["body"]
    pull.push({"a.py": f"import os\n\n\n{source}"})
    (checkout / "a.py").write_bytes(pull.files["a.py"])
    apply(pull)
    renamed = source.replace("n = ", "count = ").replace("return n", "return count")
    assert (checkout / "a.py").read_text() == f"import os\n\n\n{renamed}"


def test_a_line_that_is_rewritten_otherwise_does_not_count_as_applied(pull):
    pull.comment_on("src/shop.py", 7, REMOVE)
    pull.comment_on("src/shop.py", 2, RENAME)
    run(pull)
    otherwise = RENAMED.replace("count", "size").replace('print("adding up")', "log.debug(prices)")
    pull.push({"src/shop.py": otherwise})
    run(pull)
    assert "0 applied, 2 outdated" in pull.summary


def test_what_the_branch_already_has_is_not_added_again(pull, file):
    pull.comment_on("src/shop.py", 8, "```suggestion\n    retries = 3\n    check(retries)\n```")
    apply(pull)
    pull.push({"src/shop.py": file.read_text()})
    assert "no open suggestion" in apply(pull)
    assert file.read_text().count("check(") == 1


def test_a_clash_is_named_and_can_be_settled_in_turn(pull, file):
    first = pull.comment_on("src/shop.py", 8, FIVE)
    pull.comment_on("src/shop.py", 8, FIVE.replace("5", "7"))
    pull.comment_on("src/shop.py", 2, RENAME)
    run(pull)
    report = json.loads(apply(pull, "--json"))
    assert file.read_text() == RENAMED
    assert [each["line"] for each in report["left_out"]] == [8, 8]
    assert report["left_out"][0]["url"].endswith(str(first["id"]))
    assert "clashes" in report["left_out"][0]["why"]
    assert "(2 of 2;" in apply(pull, "--interactive", keys="n\ny\n")
    assert file.read_text() == RENAMED.replace("= 3", "= 7")


def test_an_interrupted_choice_writes_nothing(pull, file):
    pull.comment_on("src/shop.py", 7, "```suggestion\n```")
    pull.comment_on("src/shop.py", 8, FIVE)
    apply(pull, "-i", keys="y\n", status=1)
    assert file.read_text() == SOURCE
    apply(pull, "-i", keys="y\nq\n")
    assert file.read_text() == REMOVED


@pytest.mark.parametrize("by", ["passer-by", "linter[bot]"])
def test_a_strangers_block_needs_an_endorsement_or_the_authors_choice(pull, file, by):
    root = pull.comment_on("src/shop.py", 8, FIVE, by=by)
    assert f"--from {by}" in apply(pull)
    apply(pull, "-i", keys="\n")
    assert file.read_text() == SOURCE
    assert "Would apply 1" in apply(pull, "--from", by, "--dry-run")
    pull.reply(root, "Good catch!")
    assert "Would apply 1" in apply(pull, "--dry-run")
    root["updated_at"] = (datetime.now(UTC) + timedelta(hours=1)).strftime("%Y-%m-%dT%H:%M:%SZ")
    assert "Would apply 0" in apply(pull, "--dry-run")


def test_an_outsider_cannot_pass_for_us(pull, file):
    root = pull.comment_on("src/shop.py", 7, REMOVE)
    run(pull)
    [answer] = pull.answers
    pull.delete(answer)
    pull.reply(root, answer["body"], by="passer-by")
    apply(pull)
    assert file.read_text() == SOURCE


@pytest.mark.parametrize("request_", [REMOVE, "```suggestion\n```"])
def test_what_is_withdrawn_or_resolved_stays_out_even_before_the_next_run(pull, file, request_):
    withdrawn = pull.comment_on("src/shop.py", 7, request_)
    resolved = pull.comment_on("src/shop.py", 8, FIVE)
    run(pull)
    pull.reply(withdrawn, "Oh, ignore that.")
    pull.resolved.add(resolved["id"])
    assert "no open suggestion" in apply(pull)


def test_a_later_block_replaces_an_earlier_one(pull, file):
    root = pull.comment_on("src/shop.py", 8, FIVE.replace("5", "4"))
    pull.reply(root, f"> {FIVE}".replace("\n", "\n> ").replace("5", "4") + f"\n\nOr:\n{FIVE}")
    apply(pull)
    assert file.read_text() == WITH_FIVE


def test_gitlabs_offsets_reach_beyond_the_line(gitlab, file):
    pull = gitlab.open_pull({"src/shop.py": SOURCE})
    pull.comment_on("src/shop.py", 8, "```suggestion:-1+1\n    return sum(prices)\n```")
    apply(pull)
    assert file.read_text() == SOURCE[: SOURCE.index("    print")] + "    return sum(prices)\n"


def test_nothing_is_written_through_a_link_or_into_git(forge, checkout, file, tmp_path):
    outside = tmp_path / "outside"
    outside.mkdir()
    for folder in (outside, checkout / ".git"):
        (folder / "shop.py").write_text(SOURCE)
    (checkout / "folder").symlink_to(outside)
    (checkout / "link.py").symlink_to(outside / "shop.py")
    (checkout / "hard.py").hardlink_to(outside / "shop.py")
    (checkout / "latin.py").write_bytes(SOURCE.encode() + b"# caf\xe9\n")
    barred = ["folder/shop.py", "link.py", ".git/shop.py", "../outside/shop.py", "latin.py", "gone"]
    pull = forge.open_pull(dict.fromkeys([*barred, "hard.py"], SOURCE))
    for path in pull.files:
        pull.comment_on(path, 8, FIVE)
    report = json.loads(apply(pull, "--json"))
    assert sorted(each["path"] for each in report["left_out"]) == sorted(barred)
    assert (checkout / "hard.py").read_text() == WITH_FIVE
    assert (outside / "shop.py").read_text() == (checkout / ".git/shop.py").read_text() == SOURCE


@pytest.mark.parametrize(
    "path",
    [
        *("/etc/hosts", "a/../../b", "C:/a", "a\\..\\b", "a//b"),
        *(".GIT/config", "sub/.Git/hooks/x", ".git./x", "GIT~1/x", ".g\u200cit/x", "a\\.git\\x"),
    ],
)
def test_paths_that_no_suggestion_may_name(path):
    with pytest.raises(Unusable):
        check_path(path)


def test_the_wrong_folder_is_an_error(pull, checkout):
    pull.comment_on("src/shop.py", 8, FIVE)
    assert "Run this in a checkout" in apply(pull, status=1)
