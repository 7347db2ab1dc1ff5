"""How long a large history takes to serve as the few-shot pool."""

import statistics
import tempfile
import time
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

import click

from eval.datasets.revision import load_training, narrowed
from models.revise.examples.pool import ExamplePool
from models.revise.history import read_history, write_history


@click.command()
@click.option("--data-dir", type=click.Path(exists=True, path_type=Path), required=True)
@click.option("--rows", type=click.IntRange(min=1), default=50_000, show_default=True)
def command(data_dir: Path, rows: int) -> None:
    """Repeat the training rows to fill a history, then draw three examples from it."""
    training = [narrowed(row) for row in load_training(data_dir)]
    seconds = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "history.jsonl"
        repeated = enumerate(islice(cycle(training), rows))
        write_history(path, (replace(row, id=str(number)) for number, row in repeated))
        pool = ExamplePool.of(lambda: read_history(path))
        for row in training[::50]:
            started = time.process_time()
            pool.nearest(row.request, 3)
            seconds.append(time.process_time() - started)
    click.echo(f"Reading and indexing {rows:,} rows: {seconds[0]:.1f} s of CPU time")
    click.echo(f"Each later choice: {statistics.median(seconds[1:]) * 1000:.1f} ms")


if __name__ == "__main__":
    command()
