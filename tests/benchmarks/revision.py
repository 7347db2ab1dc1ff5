"""`python -m tests.benchmarks.revision`: built-in edits in a batch, and a long backtest."""

import random
import tempfile
from itertools import cycle, islice
from pathlib import Path

import click

from eval.live import threads
from models.revise.history import Example, append_history
from models.revise.request import Request
from tests.benchmarks.process import cost_of
from tests.bot.driver import REMOVE, RENAME, RENAMED, SOURCE
from tests.support import NITMEND

BOT_EVAL = Path(NITMEND).with_name("bot-eval")


def made_up(count):
    comments = cycle([(2, RENAME), (9, "Nice, thanks!"), (8, "Why three?"), (7, REMOVE)])
    for number, (line, comment) in enumerate(islice(comments, count)):
        yield Example(str(number), Request("shop.py", SOURCE, line, line, comment), RENAMED)


def live_rows(count):
    """Whole files, with comments of every kind."""
    held_out = [each for each in threads.load() if each.is_test and not each.holds_suggestion]
    for thread in random.Random(0).sample(held_out, count):
        row = thread.row
        request = Request(row.path, thread.source, row.start_line, row.end_line, row.comment)
        yield Example(row.uuid, request, thread.source)


@click.command()
@click.option("--scale", is_flag=True, help="Instead, backtest 5,000 and 50,000 small rows.")
def main(scale):
    """Targets: 15 ms a comment; ten times the history in ten times the time."""
    with tempfile.TemporaryDirectory() as folder:
        for count in (5_000, 50_000) if scale else (2000,):
            file, page = Path(folder, f"{count}.jsonl"), Path(folder, "page.html")
            if scale:
                append_history(file, made_up(count))
                cost = cost_of(BOT_EVAL, "backtest", file, "--out", page)
                click.echo(f"{count:,} rows: {cost}, a page of {page.stat().st_size / 1e6:.1f} MB")
            else:
                append_history(file, live_rows(count))
                cost = cost_of(NITMEND, "suggest", "--batch", file)
                click.echo(f"suggest: {cost}, {1000 * cost.seconds / count:.1f} ms a comment")


if __name__ == "__main__":
    main()
