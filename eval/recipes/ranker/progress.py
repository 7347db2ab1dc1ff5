"""Making cases takes half an hour, so they are saved in batches, and a stopped run resumes."""

import hashlib
import pickle
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import TypeVar

from rich.progress import Progress

import models.revise
from eval.recipes.ranker import cases as recipe
from eval.recipes.ranker.cases import Case, Example, case_of

_BATCH = 2000
_Row = TypeVar("_Row")


@cache
def _version() -> str:
    """Of all that a case depends on."""
    engine = Path(models.revise.__file__).parent
    rooms = ("comment", "languages", "code", "operators", "checks")
    files = [path for room in rooms for path in (engine / room).rglob("*")]
    files += [engine / "ranking" / name for name in ("options.py", "features.py", "whole.py")]
    files += [engine / "adoption.py", Path(recipe.__file__)]
    sources = (path.read_bytes() for path in sorted(files) if path.suffix in (".py", ".toml"))
    return hashlib.sha1(b"".join(sources)).hexdigest()[:12]


def cases_of(
    name: str,
    rows: Sequence[_Row],
    example: Callable[[_Row], Example],
    cache_dir: Path,
    bar: Progress,
) -> Iterator[Case]:
    folder = cache_dir / "ranker" / _version()
    folder.mkdir(parents=True, exist_ok=True)
    for start in bar.track(range(0, len(rows), _BATCH), description=f"Cases, {name}"):
        path = folder / f"{name}-{start}-of-{len(rows)}.pickle"
        if not path.exists():
            made = [case_of(example(row)) for row in rows[start : start + _BATCH]]
            draft = path.with_suffix(".part")
            draft.write_bytes(pickle.dumps(made))
            draft.replace(path)
        yield from pickle.loads(path.read_bytes())
