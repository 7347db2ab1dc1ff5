"""`bot-eval rebuild answers`: the scorers of a language model's answers."""

from pathlib import Path

import click

from eval.cli import options
from models.errors import NitmendError
from models.revise.ranking.answers_weights import SCORERS, SHIPPED_WEIGHTS, shipped_scorers
from models.revise.ranking.ranker import PROMPTED, STATED, TUNED


@click.command()
@options.data_dir
@options.cache_dir
@click.option("--mirrors", type=options.FOLDER, help="The live projects' mirrors.")
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    default=SHIPPED_WEIGHTS,
    help="[default: in place]",
)
@click.option(
    "--adapter-rows",
    type=click.IntRange(min=100),
    default=400,
    show_default=True,
    help="How many live threads the small adapter answers.",
)
@click.option(
    "--only",
    type=click.Choice([STATED, PROMPTED, TUNED]),
    multiple=True,
    help="Fit this one, and keep the others. Only `tuned` needs the `local` extra.",
)
def command(
    data_dir: Path | None,
    cache_dir: Path,
    mirrors: Path | None,
    out: Path,
    adapter_rows: int,
    only: tuple[str, ...],
) -> None:
    """Fit the confidence of a model's answers. Run it after the built-in edits change."""
    with options.needs_extra():
        from eval.live.threads import load
        from eval.recipes.answers import recorded, samples
        from eval.recipes.answers.fit import fit_scorer, left_out
        from eval.revision.answers import ADAPTER, tuned_generator

        data = options.public_data(data_dir, cache_dir)
        if not (data / recorded.SHARED_ANSWERS).is_file():
            raise NitmendError(f"There is no {data / recorded.SHARED_ANSWERS}. Check --data-dir.")
        threads = load(cache_dir=cache_dir, mirrors=mirrors)
        sources = {
            STATED: lambda: samples.stated_cases(recorded.shared_answers(data, threads)),
            PROMPTED: lambda: samples.prompted_cases(data),
            TUNED: lambda: samples.tuned_cases(
                threads, tuned_generator(ADAPTER, cache_dir), adapter_rows
            ),
        }
        scorers = dict(shipped_scorers())
        for setup in only or sources:
            cases = list(sources[setup]())
            scorers[setup] = fit_scorer(setup, cases)
            click.echo(f"{setup}, each group left out: {left_out(setup, cases)}")
    out.write_bytes(SCORERS.dump_json(scorers, indent=2) + b"\n")
