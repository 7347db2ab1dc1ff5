"""`python -m tests.benchmarks.own_examples`: what a repository's own examples put in a prompt."""

import re
from collections import defaultdict
from statistics import fmean

import click

from eval.datasets.revision import for_bot, load, narrowed
from models.revise.llm.examples.pool import ExamplePool, starter_pool
from tests.support import SHARED

_FEWEST_ROWS = 30


def words(*texts):
    return {word for text in texts for word in re.findall(r"[A-Za-z_]\w{2,}", text)}


def supplied(row, pool):
    """Of the names that the author added from nowhere, the share that the examples show."""
    needed = words(row.revised) - words(row.request.source, row.request.comment)
    # An example of the same lines is a repeat of this review, and would give the answer away.
    examples = [
        e for e in pool.nearest(row.request, 3) if e.request.source not in row.request.source
    ]
    return len(needed & words(*(e.revised for e in examples))) / len(needed) if needed else None


@click.command()
def main():
    """Each repository's later half is answered, with examples from its earlier half."""
    by_repository = defaultdict(list)
    for row in for_bot(load(SHARED / "data", "codereview-new")):
        by_repository[row.repository].append(narrowed(row))
    shares = defaultdict(list)
    for name, rows in by_repository.items():
        if len(rows) < _FEWEST_ROWS:
            continue
        earlier, later = rows[: len(rows) // 2], rows[len(rows) // 2 :]
        others = [row for other, each in by_repository.items() if other != name for row in each]
        pools = {
            "starter": starter_pool(),
            "other repositories": ExamplePool.of(others.copy),
            "its own": ExamplePool.of(earlier.copy),
        }
        for source, pool in pools.items():
            shares[source] += [s for row in later if (s := supplied(row, pool)) is not None]
    for source, found in shares.items():
        click.echo(f"{source}: {fmean(found):.1%}, over {len(found)} comments")


if __name__ == "__main__":
    main()
