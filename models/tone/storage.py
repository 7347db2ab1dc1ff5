"""A saved model: a folder with `model.json` and, if it has weights, `arrays.npz`. No pickle."""

import json
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from models.errors import NitmendError

FORMAT = 1
MANIFEST = "model.json"
ARRAYS = "arrays.npz"

Arrays = dict[str, NDArray[Any]]
Settings = dict[str, Any]

_DAMAGE = (
    OSError,
    EOFError,
    ValueError,
    LookupError,
    TypeError,
    AttributeError,
    zipfile.BadZipFile,
    zlib.error,
)


def write_model(
    folder: Path, kind: str, settings: Mapping[str, Any], arrays: Arrays | None = None
) -> None:
    manifest = {"format": FORMAT, "kind": kind, "arrays": bool(arrays), "settings": settings}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if arrays:
            np.savez_compressed(folder / ARRAYS, allow_pickle=False, **arrays)
        (folder / MANIFEST).write_text(json.dumps(manifest, indent=1) + "\n", encoding="utf-8")
    except OSError as error:
        raise NitmendError(
            f"Cannot save the model in {folder}: {error.strerror}. Choose another folder."
        ) from error


def read_model(folder: Path, kind: str) -> tuple[Settings, Arrays]:
    with reading(folder):
        manifest = _manifest(folder)
        if manifest["kind"] != kind:
            raise ValueError(f"it is a {manifest['kind']} model where a {kind} model belongs")
        if not manifest["arrays"]:
            return manifest["settings"], {}
        with (folder / ARRAYS).open("rb") as file, np.load(file, allow_pickle=False) as archive:
            return manifest["settings"], dict(archive)


def kind_of(folder: Path) -> str:
    with reading(folder):
        return str(_manifest(folder)["kind"])


@contextmanager
def reading(folder: Path) -> Iterator[None]:
    """Turn whatever a missing, cut or edited file causes into one line."""
    try:
        yield
    except _DAMAGE as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error).split("\n")[0]
        raise NitmendError(
            f"The model in {folder} is damaged ({cause}). Restore it or train it again."
        ) from error


def _manifest(folder: Path) -> Settings:
    if not (folder / MANIFEST).is_file():
        raise NitmendError(
            f"{folder} has no {MANIFEST}. Give a folder that `nitmend train tone` saved."
        )
    manifest: Settings = json.loads((folder / MANIFEST).read_bytes())
    if manifest["format"] > FORMAT:
        raise NitmendError(
            f"The model in {folder} has format {manifest['format']}, and this Nitmend reads up to "
            f"{FORMAT}. Upgrade Nitmend."
        )
    return manifest
