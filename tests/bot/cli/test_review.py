import json

import pytest
from click.testing import CliRunner

from bot.cli.main import main
from tests.bot.driver import RENAME, SOURCE
from tests.fakes.github import FakeGitHub


@pytest.fixture
def pull():
    with FakeGitHub(enterprise=True) as github:
        pull = github.open_pull({"shop.py": SOURCE})
        pull.comment_on("shop.py", 2, RENAME)
        yield pull


def review(pull, *arguments, url=None):
    environment = {"GITHUB_TOKEN": pull.forge.token}
    return CliRunner().invoke(main, ["review", url or pull.url, *arguments], env=environment)


def test_without_post_it_only_prints(pull):
    pull.comment_on("shop.py", 1, "Nice [bold]work[/] \x1b[2J")
    output = review(pull).output
    assert "+    count = len(items)" in output
    assert "Nice [bold]work[/]" in output
    assert "\x1b" not in output
    assert not pull.forge.writes


def test_post_and_json_from_a_pasted_address(pull):
    report = json.loads(review(pull, "--post", "--json", url=f"{pull.url}/files#r1").stdout)
    [thread] = report["threads"]
    assert thread["suggestion"]["lines"] == [
        "    count = len(items)",
        '    return f"{count} items"',
    ]
    assert report["suggestions_posted"] == len(pull.answers) == 1


def test_flags_override_the_repository(pull):
    pull.forge.default_branch[".nitmend.toml"] = 'mode = "automatic"'
    assert "nobody asked" in review(pull, "--mode", "on-request").output


@pytest.mark.parametrize(("suffix", "words"), [("9", "404"), ("x", "not the address")])
def test_a_wrong_address(pull, suffix, words):
    result = review(pull, url=pull.url + suffix)
    assert result.exit_code == 1
    assert words in result.output
    assert len(result.output.splitlines()) == 1
