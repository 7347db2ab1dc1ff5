"""A fine-tuning's state between two epochs, so that a stopped run goes on from there."""

from pathlib import Path

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file

from models.errors import NitmendError
from models.tone.sentiment_model import Matrix

FORMAT = 1


def save(path: Path, optimizer: torch.optim.Optimizer, answers: list[Matrix]) -> None:
    """`answers` has a matrix for each finished epoch."""
    tensors = {
        "format": torch.tensor(FORMAT),
        "answers": torch.from_numpy(np.stack(answers)),
        "random": torch.get_rng_state(),
    }
    for number, weight in enumerate(optimizer.param_groups[0]["params"]):
        tensors[f"weight/{number}"] = weight.detach().contiguous()
        for moment, value in optimizer.state[weight].items():
            tensors[f"{moment}/{number}"] = value.contiguous()
    draft = path.with_suffix(".part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        save_file(tensors, draft)
        draft.replace(path)
    except (OSError, SafetensorError) as error:
        raise NitmendError(f"Cannot write {path}: {error}.") from error


@torch.no_grad()
def restore(path: Path, optimizer: torch.optim.Optimizer) -> list[Matrix]:
    """Set the optimizer, its weights and the random numbers as saved, and return the answers."""
    if not path.exists():
        return []
    weights = optimizer.param_groups[0]["params"]
    try:
        tensors = load_file(path)
        if tensors.pop("format") > FORMAT:
            raise NitmendError(f"{path} is from a newer Nitmend. Upgrade to resume it.")
        torch.set_rng_state(tensors.pop("random"))
        answers = list(tensors.pop("answers").clone().numpy())
        for name, value in tensors.items():
            part, number = name.split("/")
            weight = weights[int(number)]
            if part == "weight":
                weight.copy_(value)
            else:
                optimizer.state[weight][part] = value.to(weight.device, copy=True)
    except (SafetensorError, LookupError, RuntimeError) as error:
        raise NitmendError(f"{path} is damaged. Delete it to start again.") from error
    return answers
