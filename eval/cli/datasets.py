"""`bot-eval datasets`: list, fetch and verify the public datasets."""

import json
from pathlib import Path

import click
from rich.console import Console

from bot.cli.options import as_json
from eval.cli import options
from eval.datasets.catalog import choose
from eval.reports.terminal import plain_table
from models.errors import NitmendError

_names = click.argument("names", nargs=-1)


@click.group()
def command() -> None:
    """List, fetch and verify the public datasets. No name means all of them."""


@command.command("list")
@options.data_dir
@options.cache_dir
@as_json
def list_(data_dir: Path | None, cache_dir: Path, as_json: bool) -> None:
    """Show each dataset, its authors and terms, and how many of its files are here."""
    folder = data_dir or cache_dir / "data"
    table, rows = plain_table("Name", "What", "By", "Host's licence", "Files here"), []
    for dataset in choose(()):
        present = sum((folder / file.name).is_file() for file in dataset.files)
        facts = dataset.name, dataset.summary, dataset.authors, dataset.licence
        table.add_row(*facts, f"{present} of {len(dataset.files)}")
        rows.append({**vars(dataset), "present": present})
    if as_json:
        click.echo(json.dumps(rows, default=vars))
    else:
        Console().print(table)


@command.command()
@_names
@options.data_dir
@options.cache_dir
@options.mirror
@as_json
def fetch(
    names: tuple[str, ...], data_dir: Path | None, cache_dir: Path, mirror: str, as_json: bool
) -> None:
    """Download the files that are missing or changed."""
    folder = data_dir or cache_dir / "data"
    count = options.fetch_all(choose(names), folder, mirror)
    summary = {"downloaded": count, "data_dir": str(folder)}
    click.echo(json.dumps(summary) if as_json else f"Verified in {folder}. Downloaded: {count}.")


@command.command()
@_names
@options.data_dir
@options.cache_dir
@as_json
def verify(names: tuple[str, ...], data_dir: Path | None, cache_dir: Path, as_json: bool) -> None:
    """Check every file against its pinned SHA-256."""
    folder = data_dir or cache_dir / "data"
    states = {file.name: file.state(folder) for dataset in choose(names) for file in dataset.files}
    faults = [f"{state}: {name}" for name, state in states.items() if state != "verified"]
    summary = f"{len(states) - len(faults)} of {len(states)} files verified."
    click.echo(json.dumps(states) if as_json else "\n".join([*faults, summary]))
    if faults:
        raise NitmendError("Some files are missing or changed. Run `bot-eval datasets fetch`.")
