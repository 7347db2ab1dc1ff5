"""`python -m tests.benchmarks.revision`: literal edits in a batch, and a long backtest."""

import tempfile
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

import click

from eval.datasets.revision import load
from eval.datasets.splits import sample
from models.revise.history import append_history
from tests.benchmarks.process import cost_of
from tests.support import NITMEND, SHARED

BOT_EVAL = Path(NITMEND).with_name("bot-eval")


@click.command()
@click.option("--history", default=50_000, show_default=True, help="Comments in the backtest.")
def main(history):
    """Targets: 20 ms a comment; ten times the history in ten times the time."""
    rows = sample(load(SHARED / "data", "tufano2021-test"), 1000)
    with tempfile.TemporaryDirectory() as folder:
        file, page = Path(folder, "history.jsonl"), Path(folder, "page.html")
        append_history(file, rows)
        cost = cost_of(NITMEND, "suggest", "--batch", file)
        click.echo(f"suggest: {cost}, {1000 * cost.seconds / len(rows):.1f} ms a comment")
        for size in (history // 10, history) if history else ():
            repeated = enumerate(islice(cycle(rows), size))
            file.unlink()
            append_history(file, (replace(row, id=str(number)) for number, row in repeated))
            cost = cost_of(BOT_EVAL, "backtest", file, "--out", page)
            click.echo(f"backtest, {size:,}: {cost}, a page of {page.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
