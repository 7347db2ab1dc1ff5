"""`bot-eval rebuild ranker`: the scorer of the built-in edits, and its calibration."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

import click

from eval.cli import options
from eval.live import threads as live
from eval.recipes.ranker.calibrate import Result, calibration_of, left_out_results, posts
from eval.recipes.ranker.cases import live_example, public_examples
from eval.recipes.ranker.fit import Training
from eval.recipes.ranker.left_out import save_left_out
from eval.recipes.ranker.progress import cases_of
from models.revise.ranking.scorer import SHIPPED_SCORER, save_scorer


@click.command()
@options.data_dir
@options.cache_dir
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    default=SHIPPED_SCORER,
    help="[default: in place]",
)
@click.option("--adapter-rows", type=click.IntRange(min=0), hidden=True, expose_value=False)
@click.option("--limit", type=click.IntRange(min=1), help="Rows of each source, as a sample.")
def command(data_dir: Path | None, cache_dir: Path, out: Path, limit: int | None) -> None:
    """Fit the scorer of built-in edits, and calibrate it with each organisation left out."""
    rows = [t for t in live.load(cache_dir=cache_dir) if not (t.is_test or t.holds_suggestion)]
    rows = rows[:: max(1, len(rows) // (limit or len(rows)))]
    public = list(public_examples(options.public_data(data_dir, cache_dir)))[:limit]
    with options.progress_bar() as bar:
        cases = [
            *cases_of("live", rows, live_example, cache_dir, bar),
            *cases_of("public", public, lambda example: example, cache_dir, bar),
        ]
    training, threads = Training(cases), {thread.key: thread for thread in rows}
    sizes = Counter(thread.organisation for thread in rows)
    scorers = {name: training.scorer(without=name) for name in sizes}
    results = [
        r for name in sizes for r in left_out_results(training, name, scorers[name], threads)
    ]
    posted: list[Result] = []
    for name, scorer in scorers.items():
        curve = calibration_of([each for each in results if each.organisation != name])
        save_left_out(name, replace(scorer, calibration=curve), cache_dir)
        own = posts([each for each in results if each.organisation == name], curve)
        click.echo(_line(f"{name}, left out", own, sizes[name]))
        posted += own
    click.echo(_line("Each left out", posted, len(rows)))
    curve = calibration_of(results)
    save_scorer(replace(training.scorer(), calibration=curve), out)
    click.echo(f"Wrote {out}, with a threshold of {curve.threshold:.3f}.")


def _line(name: str, posted: list[Result], threads: int) -> str:
    adopted = sum(each.adopted for each in posted) / max(1, len(posted))
    return f"{name}: {len(posted) / threads:.1%} of {threads:,} posted, {adopted:.1%} adopted"
