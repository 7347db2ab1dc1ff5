"""`python -m tests.benchmarks.outsiders`: how long a flood of comments holds up a suggestion."""

import time
from itertools import cycle

import click

from tests.bot.driver import REMOVE, SOURCE
from tests.bot.forges.driver import run
from tests.fakes.github import FakeGitHub
from tests.fakes.gitlab import FakeGitLab

_TARGET = 3
_LONGEST = 65_000
_TEXTS = (
    "This is wrong, please rename `a` to `b`. ",
    "/nitmend [a](b ",
    "> * `x\n",
    "<!-- nitmend:2 {",
    "a",
)


def flood(pull, root, comments, length):
    """Each from an account of its own: in the conversation, as a thread, or as a reply."""
    places = cycle(
        [
            pull.say,
            lambda body, by: pull.comment_on("shop.py", 2, body, by=by),
            lambda body, by: pull.reply(root, body, by=by),
        ]
    )
    for number, place, text in zip(range(comments), places, cycle(_TEXTS)):
        place(f"{text * (length // len(text))} {number}", by=f"passer-by-{number}")


def clock_without(forge):
    """This process's CPU time, less what the fake takes to make its answers."""
    serve, spent = forge.serve, []

    def timed(request):
        started = time.thread_time()
        try:
            return serve(request)
        finally:
            spent.append(time.thread_time() - started)

    forge.serve = timed
    return lambda: time.process_time() - sum(spent)


def until_answered(fake, comments, length):
    """The seconds and the requests before the suggestion arrives, and the whole run's seconds."""
    with fake() as forge:
        pull = forge.open_pull({"shop.py": SOURCE})
        flood(pull, pull.comment_on("shop.py", 7, REMOVE), comments, length)
        arrivals, clock = [], clock_without(forge)
        forge.before(
            "POST",
            "/replies$|/discussions/.*/notes$|/bulk_publish$",
            lambda: arrivals.append((clock(), len(forge.requests))),
        )
        started = clock()
        report = run(pull)
        assert report.suggestions_posted == 1
        [(arrived, requests)] = arrivals
        return arrived - started, requests, clock() - started


@click.command()
def main():
    """Exits 1 if a flood delays the suggestion by over 3 s. That is the bot's CPU time."""
    worst = 0
    for fake in FakeGitHub, FakeGitLab:
        quiet, usual, _ = min(until_answered(fake, 0, 0) for _ in range(2))
        for comments, length in (10, _LONGEST), (5_000, 100), (1_000, _LONGEST):
            seconds, requests, whole = until_answered(fake, comments, length)
            click.echo(
                f"{fake.__name__}, {comments:,} comments of {length:,} characters: "
                f"{seconds - quiet:.2f} s and {requests - usual} requests later, "
                f"{whole:.1f} s in all"
            )
            worst = max(worst, seconds - quiet)
    raise SystemExit(worst > _TARGET)


if __name__ == "__main__":
    main()
