"""`python -m tests.benchmarks.slow_model`: ten comments, and a model that takes 3 s over each."""

import json
import os
import subprocess
import time

import click

from tests.bot.driver import NEEDS_MODEL, ROUNDING, SOURCE
from tests.fakes.github import FakeGitHub
from tests.fakes.openai import FakeOpenAI
from tests.support import NITMEND

_COMMENTS = 10
_MODEL_SECONDS = 3


def slowly(body):
    time.sleep(_MODEL_SECONDS)
    return ROUNDING


@click.command()
def main():
    """Time `nitmend review`, from its start to its report. Nothing is posted."""
    with FakeGitHub() as github, FakeOpenAI(slowly) as model:
        paths = [f"shop_{number}.py" for number in range(_COMMENTS)]
        pull = github.open_pull(dict.fromkeys(paths, SOURCE))
        for path in paths:
            pull.comment_on(path, 9, NEEDS_MODEL)
        forge = {"GITHUB_API_URL": github.api_url, "GITHUB_TOKEN": github.token}
        start = time.monotonic()
        output = subprocess.check_output(
            [NITMEND, "review", pull.url, "--json"], env=os.environ | forge | model.environment
        )
        seconds = time.monotonic() - start
    decided, used = len(json.loads(output)["threads"]), os.times()
    cpu = used.children_user + used.children_system
    click.echo(f"{decided} comments, {len(model.requests)} calls, {seconds:.1f} s, CPU {cpu:.1f} s")


if __name__ == "__main__":
    main()
