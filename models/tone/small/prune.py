"""Narrow a trained network's feed-forward layers, which hold two thirds of its arithmetic."""

from collections.abc import Sequence

import torch

from models.tone.small.network import Network
from models.tone.small.windows import Window

_BATCH = 16
_RIDGE = 1e-3
# Vector instructions take whole blocks of units.
_BLOCK = 16


def prune(network: Network, share: float, windows: Sequence[Window]) -> None:
    """Keep the share of units that matters most on these windows, wherever they are."""
    worths, moments = _survey(network, windows)
    least = torch.cat(worths).quantile(1 - share)
    for layer, worth, moment in zip(network.body.encoder.layer, worths, moments, strict=True):
        blocks = max(1, round(int((worth >= least).sum()) / _BLOCK))
        kept = worth.topk(min(len(worth), blocks * _BLOCK)).indices.sort().values
        _keep(kept, layer.intermediate.dense, layer.output.dense, moment)


def _survey(
    network: Network, windows: Sequence[Window]
) -> tuple[list[torch.Tensor], list[torch.Tensor]]:
    """For each layer: how far each unit moves the logits, and how the units vary together."""
    layers = network.body.encoder.layer
    worths = [torch.zeros(layer.intermediate.dense.out_features) for layer in layers]
    moments = [torch.zeros(len(worth) + 1, len(worth) + 1) for worth in worths]
    active: list[torch.Tensor] = []
    hooks = [
        layer.intermediate.register_forward_hook(lambda _, __, units: active.append(units))
        for layer in layers
    ]
    for start in range(0, len(windows), _BATCH):
        logits = network([[window] for window in windows[start : start + _BATCH]])
        slopes = torch.autograd.grad((logits * torch.randn_like(logits)).sum(), active)
        for worth, moment, units, slope in zip(worths, moments, active, slopes, strict=True):
            # Padding has no slope.
            real = slope.any(dim=-1)
            rows = units.detach()[real]
            worth += ((rows - rows.mean(0)) * slope[real]).square().sum(0)
            rows = torch.nn.functional.pad(rows, (0, 1), value=1.0)
            moment += rows.T @ rows
        active.clear()
    for hook in hooks:
        hook.remove()
    return worths, moments


@torch.no_grad()
def _keep(
    kept: torch.Tensor, widen: torch.nn.Linear, narrow: torch.nn.Linear, moment: torch.Tensor
) -> None:
    """By least squares, the units that stay take over what they can of the others' work."""
    columns = torch.cat([kept, torch.tensor([len(moment) - 1])])
    whole = torch.cat([narrow.weight, narrow.bias[:, None]], dim=1).T
    moment = moment + _RIDGE * moment.diagonal().mean() * torch.eye(len(moment))
    fitted = torch.linalg.solve(moment[columns][:, columns], moment[columns] @ whole)
    widen.weight = torch.nn.Parameter(widen.weight[kept])
    widen.bias = torch.nn.Parameter(widen.bias[kept])
    narrow.weight = torch.nn.Parameter(fitted[:-1].T.contiguous())
    narrow.bias = torch.nn.Parameter(fitted[-1].clone())
    widen.out_features = narrow.in_features = len(kept)
