"""The local model's time and memory. Targets: a median of 2 s a comment, and under 2 GB."""

import resource
import statistics
import sys
import time
from pathlib import Path

import click

from eval.datasets.revision import load
from eval.datasets.splits import sample
from eval.revision.answers import open_tuned


@click.command()
@click.option("--data-dir", type=click.Path(exists=True, path_type=Path), required=True)
@click.option("--rows", type=click.IntRange(min=2), default=40, show_default=True)
@click.option("--model", default="local", show_default=True, metavar="local[:FOLDER]")
def command(data_dir: Path, rows: int, model: str) -> None:
    """Answer Tufano 2021 rows that the adapter never saw, one at a time."""
    generator = open_tuned(model)
    seconds = []
    for row in sample(load(data_dir, "tufano2021-test"), rows + 1):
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
    command()
