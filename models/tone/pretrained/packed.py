"""Run a batch through a classifier as one long row, so that a CPU spends nothing on padding."""

import math
from collections.abc import Iterator, Sequence
from itertools import accumulate, count
from typing import Any

import torch
from transformers import AttentionInterface

from models.tone.pretrained.hub import first_position

# These take positions as given, and classify from the first token alone.
_KINDS = ("albert", "bert", "roberta")
_ATTENTION = "nitmend-packed"
_ROW_TOKENS = 2048


def can_pack(network: Any) -> bool:
    return network.device.type == "cpu" and network.config.model_type in _KINDS


def rows(tokens: Sequence[Sequence[int]], among: Sequence[int]) -> Iterator[list[int]]:
    """Split the indices only where long texts would take too much memory together."""
    parts = math.ceil(sum(len(tokens[index]) for index in among) / _ROW_TOKENS)
    return (list(among[start::parts]) for start in range(parts))


def packed_logits(network: Any, tokens: Sequence[Sequence[int]]) -> torch.Tensor:
    """The same row per text that a padded batch would give."""
    lengths = [len(text) for text in tokens]
    starts = [0, *accumulate(lengths[:-1])]
    first = first_position(network.base_model)
    row = torch.tensor([[token for text in tokens for token in text]])

    attentions = [part for name, part in network.named_modules() if name.endswith(".attention")]
    # ALBERT runs the same modules again for each layer.
    groups = getattr(network.config, "num_hidden_groups", len(attentions))
    turns = network.config.num_hidden_layers // groups
    turn = count(1)

    def first_tokens(_: Any, __: Any, output: Any) -> Any:
        """After the last attention, no other token counts."""
        if next(turn) < turns:
            return output
        return output[0][0, starts, None], *output[1:]

    usual = network.config._attn_implementation
    network.set_attn_implementation(_ATTENTION)
    try:
        with attentions[-1].register_forward_hook(first_tokens):
            logits: torch.Tensor = network(
                input_ids=row,
                token_type_ids=torch.zeros_like(row),
                position_ids=torch.cat([torch.arange(length) for length in lengths])[None] + first,
                lengths=lengths,
            ).logits
    finally:
        network.set_attn_implementation(usual)
    return logits


def _within_each_text(
    module: Any,
    query: torch.Tensor,
    key: torch.Tensor,
    value: torch.Tensor,
    mask: None,
    *,
    lengths: list[int],
    dropout: float,
    scaling: float,
    **_: Any,
) -> tuple[torch.Tensor, None]:
    # Written out, since the library's attention spends more on each call than on a short text.
    # In bfloat16, each length would compile a kernel of its own.
    with torch.autocast("cpu", enabled=False):
        parts = (query[0].float() * scaling, key[0].float(), value[0].float())
        mixed = [
            torch.dropout(queries.bmm(keys.mT).softmax(-1), dropout, train=True).bmm(values)
            for queries, keys, values in zip(*(p.split(lengths, 1) for p in parts), strict=True)
        ]
    return torch.cat(mixed, dim=1).transpose(0, 1)[None].to(query.dtype), None


AttentionInterface.register(_ATTENTION, _within_each_text)
