"""The datasets that catalog.toml declares, and whether a data directory holds them."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib import resources
from pathlib import Path
from typing import Literal

from eval.datasets.archives import contents_digest, unpack
from eval.runs.files import file_digest
from models.errors import NitmendError

State = Literal["verified", "missing", "changed"]


@dataclass(frozen=True)
class File:
    name: str
    repository: str
    commit: str
    path: str
    sha256: str
    edited_sha256: str = ""
    """Of a copy in which addresses and keys were replaced."""

    @property
    def is_folder(self) -> bool:
        return self.path.endswith("/")

    def state(self, data_dir: Path) -> State:
        path = data_dir / self.name
        if not path.is_file():
            return "missing"
        try:
            found = (
                contents_digest(unpack(path.read_bytes())) if self.is_folder else file_digest(path)
            )
        except NitmendError:
            return "changed"
        return "verified" if found in (self.sha256, self.edited_sha256) else "changed"


@dataclass(frozen=True)
class Dataset:
    name: str
    summary: str
    authors: str
    licence: str
    """Of the repository that hosts it."""
    files: Sequence[File]


@cache
def catalog() -> dict[str, Dataset]:
    text = resources.files(__package__).joinpath("catalog.toml").read_text(encoding="utf-8")
    datasets = {}
    for name, entry in tomllib.loads(text).items():
        origin = {"repository": entry.pop("repository"), "commit": entry.pop("commit")}
        files = [File(**origin | file) for file in entry.pop("files")]
        datasets[name] = Dataset(name, files=files, **entry)
    return datasets


def choose(names: Sequence[str]) -> list[Dataset]:
    """No name means every dataset."""
    known = catalog()
    for name in names:
        if name not in known:
            raise NitmendError(f"There is no dataset {name!r}. Choose from {', '.join(known)}.")
    return [known[name] for name in names or known]


def present_hashes(data_dir: Path) -> dict[str, str]:
    names = (file.name for dataset in catalog().values() for file in dataset.files)
    return {name: file_digest(data_dir / name) for name in names if (data_dir / name).is_file()}
