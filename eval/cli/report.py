"""`bot-eval report`: show finished runs again."""

from pathlib import Path

import click
from rich.console import Console

from bot.cli.options import as_json
from eval.cli.options import FOLDER
from eval.reports import markdown, terminal
from eval.runs.store import Store, cells_as_json


@click.command()
@click.argument("folders", nargs=-1, required=True, type=FOLDER)
@click.option("--markdown", "as_markdown", is_flag=True, help="Print Markdown instead of text.")
@as_json
def command(folders: tuple[Path, ...], as_markdown: bool, as_json: bool) -> None:
    """Show the runs that `bot-eval reproduce` left in FOLDERS."""
    runs = [Store(folder).load_run() for folder in folders]
    if as_json:
        click.echo(cells_as_json([cell for run in runs for cell in run.cells]))
    elif as_markdown:
        click.echo("\n".join(map(markdown.render, runs)), nl=False)
    else:
        for run in runs:
            terminal.show(run, Console())
