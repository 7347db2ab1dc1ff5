"""`bot-eval list`: what there is to run."""

import json

import click
from rich.console import Console
from rich.text import Text

from bot.cli.options import as_json
from eval.experiments import SUMMARIES, open_experiment
from eval.reports.terminal import plain_table


@click.command()
@click.argument("name", required=False)
@as_json
def command(name: str | None, as_json: bool) -> None:
    """List the experiments, or the trials and options of experiment NAME."""
    if name is None:
        listing = {"experiments": [{"name": key, "summary": v} for key, v in SUMMARIES.items()]}
    else:
        experiment = open_experiment(name)
        trials = experiment.trials({key: o.default for key, o in experiment.options.items()})
        listing = {
            "trials": [{"trial": trial.name, "only_on_request": trial.costly} for trial in trials],
            "options": [{"option": key, **vars(o)} for key, o in experiment.options.items()],
        }
    if as_json:
        click.echo(json.dumps(listing))
        return
    for rows in filter(None, listing.values()):
        table = plain_table(*(key.replace("_", " ").capitalize() for key in rows[0]))
        # A name is there to be copied into a command, so the other columns give way.
        table.columns[0].no_wrap = True
        for row in rows:
            table.add_row(*map(Text, row.values()))
        Console().print(table, "")
