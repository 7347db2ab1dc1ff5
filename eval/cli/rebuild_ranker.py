"""`bot-eval rebuild ranker`: the shipped ranker, and its calibration."""

from pathlib import Path

import click

from eval.cli import options
from eval.recipes.ranker.calibrate import calibrated, left_out_results, summary
from eval.recipes.ranker.cases import training_cases
from eval.recipes.ranker.fit import fit_ranker
from eval.revision.answers import tuned_generator
from models.chat.folder import SHIPPED
from models.revise.ranking.storage import SHIPPED_RANKER, save_ranker


@click.command()
@options.data_dir
@options.cache_dir
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    default=SHIPPED_RANKER,
    help="[default: in place]",
)
@click.option(
    "--adapter-rows",
    type=click.IntRange(min=0),
    default=560,
    show_default=True,
    help="Rows that the shipped adapter answers, from each source; of hunks, half as many.",
)
@click.option("--limit", type=click.IntRange(min=1), help="Rows of each source, as a sample.")
def command(
    data_dir: Path | None, cache_dir: Path, out: Path, adapter_rows: int, limit: int | None
) -> None:
    """Fit the ranker, and calibrate it with each source of training rows left out in turn."""
    data, adapter = options.public_data(data_dir, cache_dir), tuned_generator(SHIPPED, cache_dir)
    with options.progress_bar() as bar:
        cases = list(bar.track(training_cases(data, adapter, adapter_rows, limit)))
    results = left_out_results(cases)
    ranker = calibrated(fit_ranker(cases), results)
    save_ranker(ranker, out)
    click.echo("\n".join(summary(ranker, results)))
