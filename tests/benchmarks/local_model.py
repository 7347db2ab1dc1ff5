"""`python -m tests.benchmarks.local_model`: the time and memory of local models, whole process."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import asdict
from itertools import pairwise
from pathlib import Path

import click

from eval.datasets.revision import load
from eval.datasets.splits import sample
from eval.revision.answers import ADAPTER
from tests.support import NITMEND, SHARED, write_json_lines

FIELDS = ("path", "source", "start_line", "end_line", "comment")


def timed(model, requests):
    """The seconds of each answer, of which the first counts from the start, and the peak bytes."""
    variables = os.environ | {"NITMEND_MODEL": model, "NITMEND_MODEL_TIMEOUT": "600"}
    records = ({name: asdict(request)[name] for name in FIELDS} for request in requests)
    with tempfile.TemporaryDirectory() as folder:
        command = NITMEND, "suggest", "--batch", write_json_lines(Path(folder, "a.jsonl"), records)
        moments = [time.perf_counter()]
        process = subprocess.Popen(command, env=variables, stdout=subprocess.PIPE)
        moments += [time.perf_counter() for _ in process.stdout]
    peak = os.wait4(process.pid, 0)[2].ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return [after - before for before, after in pairwise(moments)], peak


@click.command()
@click.option("--rows", type=click.IntRange(min=2), default=40, show_default=True)
@click.option("--model", "models", multiple=True, metavar="local[:FOLDER]")
def main(rows, models):
    """Answer Tufano 2021's test rows, one at a time, with the editor and with the torch adapter.

    Targets: a median of 0.5 s, the first answer within 4 s, and 700 MB.
    """
    requests = [row.request for row in sample(load(SHARED / "data", "tufano2021-test"), rows + 1)]
    for model in models or ("local", ADAPTER):
        (first, *rest), peak = timed(model, requests)
        click.echo(
            f"{'The torch adapter' if model == ADAPTER else model}: first answer at {first:.1f} s, "
            f"median {statistics.median(rest):.3f} s, most {max(rest):.2f} s, {peak / 1e6:.0f} MB"
        )


if __name__ == "__main__":
    main()
