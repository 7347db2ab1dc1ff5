"""The encoder as a torch module, for training and export."""

from collections.abc import Sequence

import torch
from transformers import AutoModel

from models.tone.pretrained.hub import first_position
from models.tone.small.heads import HEADS
from models.tone.small.windows import Window

_ROW_TOKENS = 96
# Added to the attention that one window pays to another in its row.
_UNSEEN = -1e9


class Network(torch.nn.Module):
    def __init__(self, base: str) -> None:
        super().__init__()
        # Dropout costs a fifth of a CPU's time, and a few passes do not need it.
        self.body = AutoModel.from_pretrained(
            base,
            add_pooling_layer=False,
            hidden_dropout_prob=0.0,
            attention_probs_dropout_prob=0.0,
            # In bfloat16, the fused attention's gradient takes as long as all the linear layers'.
            attn_implementation="eager",
        )
        self.first_position = first_position(self.body)
        self.overall = torch.nn.Linear(self.body.config.hidden_size, HEADS)
        # One word can decide the tone, and a mean over the window would dilute it.
        self.strongest = torch.nn.Linear(self.body.config.hidden_size, HEADS, bias=False)

    def freeze(self, layers: int) -> None:
        """The words' vectors and the lowest layers then cost no backward pass."""
        self.body.embeddings.requires_grad_(False)
        self.body.encoder.layer[:layers].requires_grad_(False)

    def forward(self, comments: Sequence[Sequence[Window]]) -> torch.Tensor:
        """Return a row of logits per comment."""
        windows = [window for comment in comments for window in comment]
        places, rows = _pack([len(window) for window in windows])
        tokens = torch.zeros(rows, _ROW_TOKENS, dtype=torch.long)
        positions = torch.zeros_like(tokens)
        owners = torch.full_like(tokens, len(windows))
        for number, (window, (row, start)) in enumerate(zip(windows, places, strict=True)):
            place = row, slice(start, start + len(window))
            tokens[place] = torch.tensor(window)
            positions[place] = torch.arange(len(window))
            owners[place] = number
        apart = owners[:, None, :, None] != owners[:, None, None, :]
        states = self.body(
            input_ids=tokens,
            position_ids=positions + self.first_position,
            token_type_ids=torch.zeros_like(tokens),
            attention_mask=apart * _UNSEEN,
        ).last_hidden_state.flatten(0, 1)
        groups, count = owners.flatten(), len(windows) + 1
        logits = _pool(self.overall(states).float(), groups, count, "mean")
        logits = logits + _pool(self.strongest(states).float(), groups, count, "amax")
        writers = torch.tensor([n for n, comment in enumerate(comments) for _ in comment])
        return _pool(logits[:-1], writers, len(comments), "amax")


def _pack(lengths: Sequence[int]) -> tuple[list[tuple[int, int]], int]:
    """Give each window a row and an offset, several to a row, so that little is padding."""
    used: list[int] = []
    places = [(0, 0)] * len(lengths)
    for number in sorted(range(len(lengths)), key=lambda n: -lengths[n]):
        fitting = (row for row, taken in enumerate(used) if taken + lengths[number] <= _ROW_TOKENS)
        row = next(fitting, len(used))
        if row == len(used):
            used.append(0)
        places[number] = row, used[row]
        used[row] += lengths[number]
    return places, len(used)


def _pool(values: torch.Tensor, groups: torch.Tensor, count: int, how: str) -> torch.Tensor:
    index = groups[:, None].expand_as(values)
    return values.new_zeros(count, HEADS).scatter_reduce(0, index, values, how, include_self=False)
