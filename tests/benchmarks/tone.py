"""`python -m tests.benchmarks.tone`: `nitmend tone` against roberta-base, and at scale."""

import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

import click

from eval.datasets.sentiment import load_split
from eval.datasets.splits import sample
from tests.benchmarks.process import cost_of, median_cost
from tests.support import NITMEND, SHARED, write_json_lines


def ours(texts, count, *flags):
    with tempfile.TemporaryDirectory() as folder:
        records = ({"text": text} for text in islice(cycle(texts), count))
        return cost_of(
            NITMEND, "tone", write_json_lines(Path(folder, "a.jsonl"), records), "--json", *flags
        )


def roberta_rates(texts):
    """Comments in a second, and in a second of CPU."""
    from transformers import pipeline

    classify = pipeline("text-classification", "FacebookAI/roberta-base", device="cpu")
    started, used = time.perf_counter(), time.process_time()
    classify(sorted(texts, key=len), batch_size=16, truncation=True)
    return len(texts) / (time.perf_counter() - started), len(texts) / (time.process_time() - used)


def texts_of(dataset):
    return [unit.text for unit in load_split(SHARED / "data", dataset, "all")]


@click.command()
@click.option("--baseline-rows", default=7122, show_default=True, help="A sample, for roberta.")
@click.option("--scale", is_flag=True, help="Instead, 10,000 and 100,000 short comments.")
def main(baseline_rows, scale):
    """Targets: 60 times roberta-base; flat memory and linear time."""
    if scale:
        for count in 10_000, 100_000:
            click.echo(f"{count:,} comments: {ours(texts_of('jira'), count)}")
        return
    texts = texts_of("github")
    # Ours goes first: a child's peak memory would count the baseline that its parent holds.
    costs = {
        flags: median_cost(ours(texts, len(texts), *flags) for _ in range(5))
        for flags in ((), ("--quick",))
    }
    baseline, by_cpu = roberta_rates(sample(texts, baseline_rows))
    click.echo(f"roberta-base: {baseline:.1f} comments a second")
    for flags, cost in costs.items():
        rate = len(texts) / cost.seconds
        click.echo(f"{' '.join(['tone', *flags])}: {cost}, {rate:.0f} a second")
        times, by_cpu_time = rate / baseline, len(texts) / cost.cpu_seconds / by_cpu
        click.echo(f"That is {times:.1f} times roberta-base, and {by_cpu_time:.1f} by CPU time.")


if __name__ == "__main__":
    main()
