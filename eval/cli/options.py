"""Flags and helpers that several of the commands share."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click
from platformdirs import user_cache_path
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from eval.datasets.catalog import Dataset, choose
from eval.datasets.download import GITHUB, fetch
from models.errors import NitmendError

FOLDER = click.Path(file_okay=False, path_type=Path)

cache_dir = click.option(
    "--cache-dir",
    type=FOLDER,
    default=lambda: user_cache_path("nitmend"),
    help="Where downloads and models' answers are kept.  [default: the user's cache]",
)
data_dir = click.option(
    "--data-dir", type=FOLDER, help="The datasets' folder.  [default: data, in the cache]"
)
mirror = click.option(
    "--mirror", default=GITHUB, metavar="URL", help="Download from this copy of github.com."
)


def progress_bar() -> Progress:
    console = Console(stderr=True)
    label = TextColumn("{task.description}", markup=False)
    columns = BarColumn(20), MofNCompleteColumn(), TimeElapsedColumn(), label
    return Progress(*columns, console=console, transient=True, disable=not console.is_terminal)


def public_data(data_dir: Path | None, cache_dir: Path, host: str = GITHUB) -> Path:
    """The folder that the user named, or else the cache's, with whatever it lacks fetched."""
    if data_dir is None:
        fetch_all(choose(()), cache_dir / "data", host)
        return cache_dir / "data"
    if not data_dir.is_dir():
        raise NitmendError(f"There is no folder {data_dir}. Check --data-dir, or leave it out.")
    return data_dir


@contextmanager
def needs_extra() -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        raise NitmendError(
            f"This needs {error.name}. Install the `eval` extra: pip install '.[eval]' in a clone."
        ) from error


def fetch_all(datasets: Iterable[Dataset], folder: Path, host: str) -> int:
    """Returns how many files it had to download."""
    files = [file for dataset in datasets for file in dataset.files]
    with progress_bar() as bar:
        return sum(fetch(file, folder, host) for file in bar.track(files, description="Fetching"))
