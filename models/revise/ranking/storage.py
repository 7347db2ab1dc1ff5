"""A ranker on disk: one safetensors file, with names and calibrations in its JSON header."""

import json
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from models.errors import NitmendError
from models.revise.ranking.answers_weights import shipped_calibrations
from models.revise.ranking.calibration import Calibration
from models.revise.ranking.ranker import SETUPS, Ranker
from models.revise.ranking.trees import Trees
from models.revise.ranking.wording import Wording

FORMAT_VERSION = 1
SHIPPED_RANKER = Path(__file__).with_name("ranker.safetensors")
_HEADER = "nitmend-ranker"
_TREE_ARRAYS = ("roots", "feature", "threshold", "left", "right", "value")
_WORDING_ARRAYS = ("weights", "bias", "usual")


def save_ranker(ranker: Ranker, path: Path) -> None:
    stages = {"first": ranker.first, "second": ranker.second}
    arrays = {
        f"{stage}.{name}": getattr(trees, name)
        for stage, trees in stages.items()
        for name in _TREE_ARRAYS
    }
    arrays |= {
        f"wording.{name}": getattr(ranker.wording, name).astype(np.float16)
        for name in _WORDING_ARRAYS
    }
    header = {
        "format_version": FORMAT_VERSION,
        "features": {stage: trees.names for stage, trees in stages.items()},
        "terms": ranker.wording.terms,
        "tags": ranker.wording.tags,
        "calibrations": {name: asdict(each) for name, each in ranker.calibrations.items()},
        "spelled_precision": ranker.spelled_precision,
    }
    contiguous = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    draft = path.with_name(f".{path.name}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(save(contiguous, {_HEADER: json.dumps(header)}))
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
    except (SafetensorError, OSError, KeyError, TypeError, ValueError) as error:
        raise NitmendError(
            f"{path} is not a ranker, or is damaged. Make one with `nitmend train ranker`."
        ) from error


@cache
def shipped_ranker() -> Ranker:
    ranker = load_ranker(SHIPPED_RANKER)
    return replace(ranker, calibrations={**ranker.calibrations, **shipped_calibrations()})


def _read(path: Path) -> Ranker:
    with safe_open(path, framework="numpy") as file:
        header = json.loads(file.metadata()[_HEADER])
        if header["format_version"] > FORMAT_VERSION:
            raise NitmendError(
                f"{path} has format version {header['format_version']}, and this Nitmend reads "
                f"up to {FORMAT_VERSION}. Upgrade Nitmend."
            )
        first, second = (
            Trees(
                tuple(header["features"][stage]),
                *(file.get_tensor(f"{stage}.{name}") for name in _TREE_ARRAYS),
            )
            for stage in ("first", "second")
        )
        linear = [file.get_tensor(f"wording.{name}").astype(np.float32) for name in _WORDING_ARRAYS]
    wording = Wording(tuple(header["terms"]), tuple(header["tags"]), *linear)
    fits = wording.weights.shape == (len(wording.terms), len(wording.tags))
    if not (fits and first.is_sound() and second.is_sound()):
        raise ValueError("inconsistent arrays")
    calibrations = shipped_calibrations() | {
        name: Calibration(**header["calibrations"][name])
        for name in SETUPS
        if name in header["calibrations"]
    }
    return Ranker(wording, first, second, calibrations, float(header["spelled_precision"]))
