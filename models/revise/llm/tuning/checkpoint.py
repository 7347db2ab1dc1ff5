"""A run's state in one safetensors file, so that it can resume."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file

from models.errors import NitmendError

FILE_NAME = "checkpoint.safetensors"
FORMAT_VERSION = 1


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


Weights = dict[str, torch.Tensor]


def save(folder: Path, progress: Progress, groups: dict[str, Weights]) -> None:
    tensors = {
        f"{group}/{name}": tensor.detach().cpu().contiguous()
        for group, weights in groups.items()
        for name, tensor in weights.items()
    }
    metadata = {"format_version": str(FORMAT_VERSION), "progress": json.dumps(asdict(progress))}
    partial = folder / f"{FILE_NAME}.partial"
    save_file(tensors, partial, metadata)
    partial.replace(folder / FILE_NAME)


def load(folder: Path, run: str) -> tuple[Progress, dict[str, Weights]] | None:
    path = folder / FILE_NAME
    if not path.exists():
        return None
    groups: dict[str, Weights] = {}
    try:
        with safe_open(path, "pt") as file:
            if int(file.metadata()["format_version"]) > FORMAT_VERSION:
                raise NitmendError(f"{path} is from a newer Nitmend. Upgrade to resume it.")
            progress = Progress(**json.loads(file.metadata()["progress"]))
            for key in file.offset_keys():
                group, _, name = key.partition("/")
                groups.setdefault(group, {})[name] = file.get_tensor(key).clone()
    except (SafetensorError, KeyError, TypeError, ValueError) as error:
        raise NitmendError(f"{path} is damaged. Delete it to start again.") from error
    if progress.run != run:
        raise NitmendError(
            f"{folder} holds an unfinished run with other data or options. Repeat that run's "
            f"command to resume it, or delete {FILE_NAME} there to start again."
        )
    return progress, groups
