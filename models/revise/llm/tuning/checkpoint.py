"""How far a run has come, saved with its state so that it can resume."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from models import checkpoints
from models.checkpoints import Groups
from models.errors import NitmendError

FILE_NAME = "checkpoint.safetensors"


@dataclass
class Progress:
    run: str
    """A digest of the data and the options."""
    step: int = 0
    seconds: float = 0.0
    rows: int = 0
    tokens: int = 0
    validation_losses: list[float] = field(default_factory=list)
    """Before training, then after each epoch."""


def save(folder: Path, progress: Progress, groups: Groups) -> None:
    checkpoints.write(folder / FILE_NAME, groups, progress=json.dumps(asdict(progress)))


def load(folder: Path, run: str) -> tuple[Progress, Groups] | None:
    path = folder / FILE_NAME
    if not path.exists():
        return None
    with checkpoints.reading(path) as (groups, notes):
        progress = Progress(**json.loads(notes["progress"]))
    if progress.run != run:
        raise NitmendError(
            f"{folder} holds an unfinished run with other data or options. Repeat that run's "
            f"command to resume it, or delete {FILE_NAME} there to start again."
        )
    return progress, groups
