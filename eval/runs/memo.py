"""Keep each trained model's outputs, so that tables share them and a stopped run resumes."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

import models.tone
from eval.runs.files import digest
from models.tone.sentiment_model import Matrix


@dataclass(frozen=True)
class Memo:
    folder: Path

    def matrix(self, inputs: object, compute: Callable[[], Matrix]) -> Matrix:
        """`inputs` is everything that the result depends on, as JSON."""
        return self.resumed(inputs, lambda _: compute())

    def resumed(self, inputs: object, compute: Callable[[Path], Matrix]) -> Matrix:
        """`compute` gets a file for its progress, which stays until the result is kept."""
        path = self.folder / f"{digest(inputs)[:32]}.npy"
        if path.is_file():
            return np.asarray(np.load(path, allow_pickle=False), dtype=np.float32)
        progress = path.with_suffix(".progress")
        result = compute(progress)
        self.folder.mkdir(parents=True, exist_ok=True)
        partial = path.with_suffix(".partial.npy")
        np.save(partial, result, allow_pickle=False)
        partial.replace(path)
        progress.unlink(missing_ok=True)
        return result


@cache
def shallow_code() -> str:
    """A digest of the detectors' and stackers' sources, so that a changed rule is measured anew."""
    root = Path(models.tone.__file__).parent
    sources = [root / "ensembles" / name for name in ("features.py", "stacker.py")]
    sources += [path for name in ("detectors", "learners") for path in (root / name).glob("*.*")]
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(sources))).hexdigest()
