"""`python -m tests.benchmarks.action`: one event, larger reviews, and the cold install."""

import tempfile
from pathlib import Path

import click

from tests.benchmarks.process import cost_of, median_cost
from tests.bot.driver import ACTIONS_TOKEN, RENAME, SOURCE, Job, event_for
from tests.fakes.github import FakeGitHub
from tests.support import NITMEND, ROOT


def event(github, folder, threads):
    paths = [f"part{number}.py" for number in range(threads)]
    pull = github.open_pull(dict.fromkeys(paths, SOURCE))
    for path in paths:
        pull.comment_on(path, 2, RENAME)
    job = Job.of(github, folder, "pull_request_review_comment", event_for(pull))
    github.requests.clear()
    cost = cost_of(NITMEND, "action", **job.environment, NITMEND_MAX_BACKLOG=str(threads))
    assert len(pull.answers) == threads
    return cost


def install(folder):
    script, target = ROOT / "bot/action/environment.sh", folder / "environment"
    runner = {"GITHUB_ACTION_PATH": str(ROOT), "RUNNER_TEMP": str(folder)}
    cost = cost_of("bash", script, "install", target, "action", **runner)
    size = sum(path.lstat().st_size for path in target.rglob("*"))
    return f"{cost.seconds:.1f} s, {size / 1e6:.0f} MB on disk"


@click.command()
def main():
    """Targets: an event 3 s, 500 MB and 12 calls; the install 30 s and 650 MB; --help 0.3 s."""
    with tempfile.TemporaryDirectory() as name, FakeGitHub() as github:
        folder, github.token = Path(name), ACTIONS_TOKEN
        click.echo(f"--help: {median_cost(cost_of(NITMEND, '--help') for _ in range(5))}")
        cost = median_cost(event(github, folder, 1) for _ in range(5))
        click.echo(f"One event: {cost}, {len(github.requests)} calls")
        for threads in 10, 100:
            cost = event(github, folder, threads)
            click.echo(f"{threads:,} threads to answer: {cost}, {len(github.requests):,} calls")
        click.echo(f"Cold install: {install(folder)}")


if __name__ == "__main__":
    main()
