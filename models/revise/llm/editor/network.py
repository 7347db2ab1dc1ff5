"""The editor as a torch module, for training and export."""

from typing import NamedTuple, Self

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu
from transformers import AutoModel

from models.revise.llm.editor.changes import MARKS, Outcome
from models.revise.llm.editor.inputs import RELATIONS, TRAIT_IDS
from models.revise.llm.editor.opinion import TABLES

_REACH = 10
"""Distances between pieces are told apart up to this."""
_TABLE_WIDTH = 32
_UNSEEN = -1e4
# Adam moves every weight at one pace, and these few have much further to go than the rest.
_BIAS_SCALE = 8.0


class Shape(NamedTuple):
    words: int
    places: int
    width: int
    heads: int
    inner: int
    layers: int


class _Layer(nn.Module):
    """BERT's, with a learnt bias on attention for pieces that are alike or near."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        width, self.heads = shape.width, shape.heads
        self.query, self.key = nn.Linear(width, width), nn.Linear(width, width)
        self.value, self.mixed = nn.Linear(width, width), nn.Linear(width, width)
        self.widen, self.narrow = nn.Linear(width, shape.inner), nn.Linear(shape.inner, width)
        self.mixed_norm, self.norm = nn.LayerNorm(width, 1e-12), nn.LayerNorm(width, 1e-12)
        self.bias = _Bias(shape.heads)

    def forward(self, states: Tensor, pairs: Tensor, mask: Tensor) -> Tensor:
        query, key, value = (
            _split(f(states), self.heads) for f in (self.query, self.key, self.value)
        )
        scores = query @ key.transpose(2, 3) * (self.query.out_features // self.heads) ** -0.5
        mixed = (scores + self.bias(pairs) + mask).softmax(-1) @ value
        states = self.mixed_norm(self.mixed(mixed.transpose(1, 2).flatten(2)) + states)
        result: Tensor = self.norm(self.narrow(gelu(self.widen(states))) + states)
        return result


class _Bias(nn.Module):
    def __init__(self, heads: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(0.02 * torch.randn(RELATIONS + 2 * _REACH + 1, heads))

    def forward(self, pairs: Tensor) -> Tensor:
        return (pairs @ (_BIAS_SCALE * self.weight)).permute(0, 3, 1, 2)


def _split(rows: Tensor, heads: int) -> Tensor:
    return rows.view(rows.shape[0], rows.shape[1], heads, -1).transpose(1, 2)


class Network(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.words = nn.Embedding(shape.words, shape.width, padding_idx=0)
        self.places = nn.Embedding(shape.places, shape.width)
        self.traits = nn.Embedding(TRAIT_IDS, shape.width)
        nn.init.normal_(self.traits.weight, std=0.008)
        self.norm = nn.LayerNorm(shape.width, 1e-12)
        self.layers = nn.ModuleList(_Layer(shape) for _ in range(shape.layers))
        self.outcomes = nn.Linear(2 * shape.width, len(Outcome))
        self.own = nn.Linear(shape.width, len(MARKS) + 1)
        self.asks = nn.Linear(shape.width, TABLES * _TABLE_WIDTH)
        self.answers = nn.Linear(shape.width, TABLES * _TABLE_WIDTH)
        self.bias = _Bias(TABLES)

    @classmethod
    def pretrained(cls, base: str, revision: str | None, layers: int) -> Self:
        """From the lowest layers of a BERT-like encoder."""
        body = AutoModel.from_pretrained(base, revision=revision, add_pooling_layer=False)
        tables, config = body.embeddings, body.config
        sizes = config.hidden_size, config.num_attention_heads, config.intermediate_size
        self = cls(Shape(config.vocab_size, config.max_position_embeddings, *sizes, layers))
        twins = [(self.words, tables.word_embeddings), (self.places, tables.position_embeddings)]
        twins.append((self.norm, tables.LayerNorm))
        for ours, theirs in zip(self.layers, body.encoder.layer, strict=False):
            heads, mixed, output = theirs.attention.self, theirs.attention.output, theirs.output
            twins += [(ours.query, heads.query), (ours.key, heads.key), (ours.value, heads.value)]
            twins += [(ours.mixed, mixed.dense), (ours.mixed_norm, mixed.LayerNorm)]
            twins += [(ours.widen, theirs.intermediate.dense), (ours.narrow, output.dense)]
            twins.append((ours.norm, output.LayerNorm))
        for ours, theirs in twins:
            ours.load_state_dict(theirs.state_dict())
        with torch.no_grad():
            self.places.weight += tables.token_type_embeddings.weight[0]
        return self

    def forward(
        self, words: Tensor, traits: Tensor, places: Tensor, relations: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """The fields of `Logits`, for a batch. Padding has no traits."""
        real, spelt = (traits[:, :, -1:] > 0).float(), (words > 0).float()[..., None]
        states = (self.words(words) * spelt).sum(2) / spelt.sum(2).clamp(min=1).sqrt()
        states = self.norm(states + self.traits(traits).sum(2) + self.places(places))
        distances = (places[:, None, :] - places[:, :, None]).clamp(-_REACH, _REACH)
        kinds = relations[..., None] == torch.arange(RELATIONS)
        pairs = torch.cat([kinds, distances[..., None] == torch.arange(-_REACH, _REACH + 1)], -1)
        pairs, mask = pairs.float(), _UNSEEN * (1 - real[:, None, None, :, 0])
        for layer in self.layers:
            states = layer(states, pairs, mask)
        pooled = (states * real).sum(1) / real.sum(1), (states + _UNSEEN * (1 - real)).amax(1)
        asks, answers = _split(self.asks(states), TABLES), _split(self.answers(states), TABLES)
        tables = asks @ answers.transpose(2, 3) * _TABLE_WIDTH**-0.5 + self.bias(pairs)
        # Rows of two dimensions would export a Gemm, whose weights the quantiser renames.
        return self.outcomes(torch.cat(pooled, -1)[:, None])[:, 0], self.own(states), tables
