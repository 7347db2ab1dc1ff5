"""Stand-ins for layers that take a CPU far longer to train through than they need to."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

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


class UsedWords(torch.nn.Module):
    """The word vectors that some texts use. With no weight decay, training moves no others."""

    def __init__(self, whole: torch.nn.Embedding, tokens: Sequence[Sequence[int]]) -> None:
        super().__init__()
        self.ids = torch.tensor(sorted({token for text in tokens for token in text}))
        self.vectors = torch.nn.Parameter(whole.weight.detach()[self.ids])

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        return torch.nn.functional.embedding(torch.searchsorted(self.ids, ids), self.vectors)

    @contextmanager
    def standing_in(self, network: Any) -> Iterator[None]:
        """Afterwards the whole vocabulary is back, with what was learned."""
        whole = network.get_input_embeddings()
        network.set_input_embeddings(self)
        try:
            yield
        finally:
            whole.weight.data[self.ids] = self.vectors.data
            network.set_input_embeddings(whole)


def swap_in(network: torch.nn.Module) -> None:
    """Replace dropout and GELU. They have no weights, so the network saves and loads as it did."""
    for name, layer in list(network.named_modules()):
        if type(layer) is torch.nn.Dropout:
            network.set_submodule(name, QuickDropout(layer.p).train(layer.training))
        elif isinstance(layer, NewGELUActivation):
            network.set_submodule(name, torch.nn.GELU(approximate="tanh"))
