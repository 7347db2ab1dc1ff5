"""Stand-ins for two layers that take a CPU far longer to train through than they need to."""

import math

import torch
from transformers.activations import NewGELUActivation

_LEVELS = 2**16


class QuickDropout(torch.nn.Dropout):
    """Cuts four decisions from each random number, since torch draws them on one thread."""

    def forward(self, values: torch.Tensor) -> torch.Tensor:
        if not self.training or not 0 < self.p < 1:
            return super().forward(values)
        count = values.numel()
        bits = torch.empty(math.ceil(count / 4), dtype=torch.int64).random_(-(2**63), None)
        draws = bits.view(torch.int16)[:count].view(values.shape)
        kept = draws >= round((self.p - 0.5) * _LEVELS)
        return values * kept / (1 - self.p)


def swap_in(network: torch.nn.Module) -> None:
    """Neither layer has weights, so the network saves and loads as it did."""
    for name, layer in list(network.named_modules()):
        if type(layer) is torch.nn.Dropout:
            network.set_submodule(name, QuickDropout(layer.p).train(layer.training))
        elif isinstance(layer, NewGELUActivation):
            network.set_submodule(name, torch.nn.GELU(approximate="tanh"))
