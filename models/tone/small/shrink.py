"""Make a far smaller network of a trained one, ready to learn from it."""

from copy import deepcopy

import torch
from transformers import AutoModel

from models.tone.small.heads import HEADS
from models.tone.small.network import Network

_HEAD_WIDTH = 32


@torch.no_grad()
def shrink(network: Network, layers: int, width: int) -> None:
    """The words keep their main directions, so a word that training lacks is still near its kin.

    All else starts anew.
    """
    config, words = deepcopy(network.body.config), network.body.embeddings.word_embeddings.weight
    width = min(width, config.hidden_size)
    config.num_hidden_layers, config.num_attention_heads = layers, max(1, width // _HEAD_WIDTH)
    config.hidden_size, config.intermediate_size = width, 2 * width
    network.body = AutoModel.from_config(config, add_pooling_layer=False)
    centred = words - words.mean(0)
    directions = torch.linalg.svd(centred, full_matrices=False).Vh[:width]
    network.body.embeddings.word_embeddings.weight.copy_(centred @ directions.T)
    network.overall = torch.nn.Linear(width, HEADS)
    network.strongest = torch.nn.Linear(width, HEADS, bias=False)
