"""A ranker on disk: a safetensors file, with the calibrations in its JSON header."""

import json
from dataclasses import asdict
from functools import cache
from pathlib import Path

from pydantic import TypeAdapter
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from models.errors import NitmendError
from models.revise.ranking.answers_weights import shipped_calibrations
from models.revise.ranking.calibration import Calibration
from models.revise.ranking.migration import from_format_1
from models.revise.ranking.ranker import EDITOR, LITERAL, Ranker
from models.revise.ranking.scorer import shipped_scorer
from models.revise.ranking.vetting import shipped_vetter

FORMAT_VERSION = 2
_HEADER = "nitmend-ranker"
_CALIBRATIONS = TypeAdapter(dict[str, Calibration])


def save_ranker(ranker: Ranker, path: Path) -> None:
    header = {
        "format_version": FORMAT_VERSION,
        "calibrations": {name: asdict(each) for name, each in ranker.calibrations.items()},
    }
    draft = path.with_name(f".{path.name}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(save({}, {_HEADER: json.dumps(header)}))
        draft.replace(path)
    except OSError as error:
        raise NitmendError(
            f"Cannot write {path}: {error.strerror}. Choose another path."
        ) from error


def load_ranker(path: Path) -> Ranker:
    if not path.is_file():
        raise NitmendError(f"No ranker at {path}. Name a file that `nitmend train ranker` wrote.")
    try:
        return _read(path)
    except (SafetensorError, OSError, KeyError, TypeError, ValueError, ZeroDivisionError) as error:
        raise NitmendError(
            f"{path} is not a ranker, or is damaged. Make one with `nitmend train ranker`."
        ) from error


@cache
def shipped_ranker() -> Ranker:
    own = {LITERAL: shipped_scorer().calibration, EDITOR: shipped_vetter().calibration}
    return Ranker(own | shipped_calibrations())


def _read(path: Path) -> Ranker:
    with safe_open(path, framework="numpy") as file:
        header = json.loads(file.metadata()[_HEADER])
    version, shipped = header["format_version"], shipped_ranker().calibrations
    if version > FORMAT_VERSION:
        raise NitmendError(
            f"{path} has format version {version}, and this Nitmend reads up to "
            f"{FORMAT_VERSION}. Upgrade Nitmend."
        )
    if version == 1:
        return Ranker(from_format_1(header, shipped))
    return Ranker({**shipped, **_CALIBRATIONS.validate_python(header["calibrations"])})
