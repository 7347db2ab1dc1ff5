"""`python -m tests.benchmarks.local_model`: the local model's time and memory."""

import resource
import statistics
import sys
import time

import click

from eval.datasets.revision import load
from eval.datasets.splits import sample
from eval.revision.answers import open_tuned
from tests.support import SHARED


@click.command()
@click.option("--rows", type=click.IntRange(min=2), default=40, show_default=True)
@click.option("--model", default="local", show_default=True, metavar="local[:FOLDER]")
def main(rows, model):
    """Answer Tufano 2021 rows that the adapter never saw, one at a time."""
    generator = open_tuned(model)
    seconds = []
    for row in sample(load(SHARED / "data", "tufano2021-test"), rows + 1):
        started = time.perf_counter()
        generator.generate(row.request)
        seconds.append(time.perf_counter() - started)
    first, *rest = seconds
    unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
    click.echo(f"First comment, with imports and loading: {first:.1f} s")
    click.echo(f"Median of {len(rest)} more: {statistics.median(rest):.2f} s (target 2)")
    click.echo(f"90th percentile: {statistics.quantiles(rest, n=10)[-1]:.2f} s")
    click.echo(f"Peak memory: {peak / 1e9:.2f} GB (target 2)")


if __name__ == "__main__":
    main()
