"""Turn the trained network into the int8 ONNX file that ships."""

import tempfile
from pathlib import Path

import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from tokenizers import Tokenizer
from torch.nn.functional import gelu

from models.tone.small.encoder import GRAPH, TOKENIZER
from models.tone.small.network import Network


class _OneWindow(torch.nn.Module):
    """The network for one unpadded window, which needs no mask and so makes a smaller graph."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, tokens: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        body = self.network.body
        heads = body.config.num_attention_heads
        width = body.config.hidden_size // heads
        tables = body.embeddings
        places = tables.position_embeddings.weight + tables.token_type_embeddings.weight[0]
        states = tables.LayerNorm(tables.word_embeddings(tokens) + places[: tokens.shape[1]])
        for layer in body.encoder.layer:
            attention = layer.attention.self
            query, key, value = (
                project(states).reshape(-1, heads, width).transpose(0, 1)
                for project in (attention.query, attention.key, attention.value)
            )
            weights = (query @ key.transpose(1, 2) * width**-0.5).softmax(-1)
            mixed = (weights @ value).transpose(0, 1).reshape(1, -1, heads * width)
            states = layer.attention.output(mixed, states)
            states = layer.output(gelu(layer.intermediate.dense(states)), states)
        mean = states.mean(1)
        return self.network.overall(mean) + self.network.strongest(states).amax(1), mean


def export(network: Network, tokenizer: Tokenizer, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    tokenizer.save(str(folder / TOKENIZER), pretty=False)
    with tempfile.TemporaryDirectory() as scratch, torch.no_grad():
        exact = Path(scratch) / GRAPH
        # The newer exporter would record the paths of this machine's source files in the graph.
        torch.onnx.export(
            _OneWindow(network).eval(),
            (torch.tensor([tokenizer.encode("Thanks for the review").ids]),),
            exact,
            input_names=["tokens"],
            output_names=["logits", "embedding"],
            dynamic_axes={"tokens": {1: "length"}},
            opset_version=17,
            dynamo=False,
        )
        # Seven-bit weights, because eight overflow on processors without VNNI.
        quantize_dynamic(
            exact,
            folder / GRAPH,
            op_types_to_quantize=["MatMul", "Gather"],
            per_channel=True,
            reduce_range=True,
            weight_type=QuantType.QInt8,
        )
