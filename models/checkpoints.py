"""A training run's weights and optimizer in one safetensors file, so that it can resume."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file

from models.errors import NitmendError

FORMAT_VERSION = 1

Weights = dict[str, torch.Tensor]
Groups = dict[str, Weights]


def write(path: Path, groups: Groups, **notes: str) -> None:
    tensors = {
        f"{group}/{name}": tensor.detach().cpu().contiguous()
        for group, weights in groups.items()
        for name, tensor in weights.items()
    }
    partial = path.with_name(f"{path.name}.partial")
    save_file(tensors, partial, {"format_version": str(FORMAT_VERSION), **notes})
    partial.replace(path)


@contextmanager
def reading(path: Path) -> Iterator[tuple[Groups, dict[str, str]]]:
    """The groups and the notes. One that the caller finds missing or wrong counts as damage."""
    try:
        groups: Groups = {}
        with safe_open(path, "pt") as file:
            notes = file.metadata()
            if int(notes["format_version"]) > FORMAT_VERSION:
                raise NitmendError(f"{path} is from a newer Nitmend. Upgrade to resume it.")
            for key in file.offset_keys():
                group, _, name = key.partition("/")
                groups.setdefault(group, {})[name] = file.get_tensor(key).clone()
        yield groups, notes
    except (SafetensorError, KeyError, TypeError, ValueError, RuntimeError) as error:
        raise NitmendError(f"{path} is damaged. Delete it to start again.") from error


def state_of(weights: Weights, optimizer: torch.optim.Optimizer) -> Groups:
    """A group for the weights, and one for each of the optimizer's moments."""
    groups = {"weights": weights}
    for name, weight in weights.items():
        for moment, value in optimizer.state[weight].items():
            groups.setdefault(moment, {})[name] = value
    return groups


def set_state(weights: Weights, optimizer: torch.optim.Optimizer, groups: Groups) -> None:
    for group, values in groups.items():
        if group == "weights":
            assign(weights, values)
        else:
            for name, value in values.items():
                optimizer.state[weights[name]][group] = value.to(weights[name].device)


@torch.no_grad()
def assign(weights: Weights, values: Weights) -> None:
    for name, value in values.items():
        weights[name].copy_(value)
