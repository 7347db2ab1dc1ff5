"""`bot-eval reproduce`: run an experiment."""

from pathlib import Path

import click
from rich.console import Console

from bot.cli.options import as_json
from bot.settings import load_settings
from eval.cli import options
from eval.experiments import open_experiment
from eval.reports import terminal
from eval.reports.writing import write_reports
from eval.runs.context import Context
from eval.runs.runner import run
from eval.runs.store import cells_as_json
from models.errors import NitmendError


def _pairs(_: click.Context, __: click.Parameter, settings: tuple[str, ...]) -> dict[str, str]:
    if not all("=" in setting for setting in settings):
        raise click.BadParameter("write it as NAME=VALUE")
    return dict(setting.split("=", 1) for setting in settings)


@click.command()
@click.argument("name")
@options.data_dir
@click.option("--out", type=options.FOLDER, help="The run's folder.  [default: results/NAME]")
@click.option("--only", multiple=True, metavar="PATTERN", help="Trials whose name holds this.")
@click.option("--all", "everything", is_flag=True, help="Run the costly trials too.")
@click.option("--limit", type=click.IntRange(min=1), help="Examples a trial, as a seeded sample.")
@click.option(
    "--jobs", type=click.IntRange(1, 256), default=4, show_default=True, help="Model calls at once."
)
@click.option("--seed", type=click.IntRange(0, 2**31), default=0, help="For samples and training.")
@click.option("--model", help="The language model. Overrides NITMEND_MODEL.")
@click.option(
    "--set",
    "chosen",
    multiple=True,
    metavar="NAME=VALUE",
    callback=_pairs,
    help="An option of the experiment.",
)
@options.cache_dir
@options.mirror
@as_json
def command(
    *,
    name: str,
    data_dir: Path | None,
    out: Path | None,
    only: tuple[str, ...],
    everything: bool,
    limit: int | None,
    jobs: int,
    seed: int,
    model: str | None,
    chosen: dict[str, str],
    cache_dir: Path,
    mirror: str,
    as_json: bool,
) -> None:
    """Run experiment NAME, and set its figures beside the published ones.

    `bot-eval list` shows the experiments. Without --data-dir the public datasets are downloaded,
    once. If a run is interrupted, the same command resumes it.
    """
    experiment = open_experiment(name)
    model = load_settings(model=model).model
    if experiment.reads_public_data or data_dir:
        data_dir = options.public_data(data_dir, cache_dir, mirror)
    data_dir = data_dir or cache_dir / "data"
    with options.progress_bar() as bar:
        context = Context(data_dir, cache_dir, seed, limit, jobs, chosen, model, bar)
        finished = run(
            name,
            experiment,
            context,
            out or Path("results", name),
            only=only,
            everything=everything,
        )
    write_reports(finished)
    if as_json:
        click.echo(cells_as_json(finished.cells))
    else:
        terminal.show(finished, Console())
        click.echo(f"Wrote results.json, report.md and report.html in {finished.folder}.")
    if all(cell.measured is None for cell in finished.cells):
        hint = f"choose trials with --only or --set. `bot-eval list {name}` shows them."
        raise NitmendError(f"Nothing was measured: {next(iter(finished.obstacles), hint)}")
