"""A fine-tuning's state between two epochs, so that a stopped run goes on from there."""

from pathlib import Path

import numpy as np
import torch
from safetensors import SafetensorError

from models import checkpoints
from models.checkpoints import Weights
from models.errors import NitmendError
from models.tone.sentiment_model import Matrix


def save(path: Path, optimizer: torch.optim.Optimizer, answers: list[Matrix]) -> None:
    """`answers` has a matrix for each finished epoch."""
    run = {"answers": torch.from_numpy(np.stack(answers)), "random": torch.get_rng_state()}
    groups = {**checkpoints.state_of(_weights(optimizer), optimizer), "run": run}
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        checkpoints.write(path, groups)
    except (OSError, SafetensorError) as error:
        raise NitmendError(f"Cannot write {path}: {error}.") from error


def restore(path: Path, optimizer: torch.optim.Optimizer) -> list[Matrix]:
    """Set the optimizer, its weights and the random numbers as saved, and return the answers."""
    if not path.exists():
        return []
    with checkpoints.reading(path) as (groups, _):
        run = groups.pop("run")
        torch.set_rng_state(run["random"])
        checkpoints.set_state(_weights(optimizer), optimizer, groups)
        return list(run["answers"].numpy())


def _weights(optimizer: torch.optim.Optimizer) -> Weights:
    return {str(at): weight for at, weight in enumerate(optimizer.param_groups[0]["params"])}
