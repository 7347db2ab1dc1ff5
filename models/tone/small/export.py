"""Turn the trained network into the int8 ONNX file that ships."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from tokenizers import Tokenizer
from torch.nn.functional import gelu

from models.tone.small.encoder import GRAPH, TOKENIZER
from models.tone.small.network import Network
from models.tone.small.windows import Window, Windower

_LEVELS = 255
# The rarest extremes are clipped, which leaves finer steps for all other values.
_COVERED = 0.98


class _Unpadded(torch.nn.Module):
    """The network for windows of one length, which need no mask and so make a smaller graph."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, tokens: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        body, length = self.network.body, tokens.shape[1]
        heads, size = body.config.num_attention_heads, body.config.hidden_size
        width = size // heads
        tables = body.embeddings
        places = tables.position_embeddings.weight[self.network.first_position :]
        places = places + tables.token_type_embeddings.weight[0]
        # With a row per token, ONNX Runtime does not choose its slow fused layer norm.
        states = tables.LayerNorm((tables.word_embeddings(tokens) + places[:length]).view(-1, size))
        for layer in body.encoder.layer:
            attention = layer.attention.self
            query, key, value = (
                _linear(part, states).view(-1, length, heads, width).transpose(1, 2)
                for part in (attention.query, attention.key, attention.value)
            )
            weights = (query @ key.transpose(2, 3) * width**-0.5).softmax(-1)
            mixed = (weights @ value).transpose(1, 2).reshape(-1, size)
            output = layer.attention.output
            states = output.LayerNorm(_linear(output.dense, mixed) + states)
            wide = gelu(_linear(layer.intermediate.dense, states))
            states = layer.output.LayerNorm(_linear(layer.output.dense, wide) + states)
        states = states.view(-1, length, size)
        mean = states.mean(1)
        return _linear(self.network.overall, mean) + self.network.strongest(states).amax(1), mean


def _linear(layer: torch.nn.Linear, rows: torch.Tensor) -> torch.Tensor:
    """Calling the layer would export a Gemm, which has no int8 form."""
    return rows @ layer.weight.T + layer.bias


def export(network: Network, tokenizer: Tokenizer, texts: Sequence[str], folder: Path) -> None:
    """A few hundred typical texts show what range of values each layer meets."""
    folder.mkdir(parents=True, exist_ok=True)
    windows = [cut[0] for cut in Windower(tokenizer).windows(texts)]
    tokenizer.save(str(folder / TOKENIZER), pretty=False)
    with tempfile.TemporaryDirectory() as scratch, torch.no_grad():
        exact, rounded = Path(scratch, "exact.onnx"), Path(scratch, "rounded.onnx")
        # The newer exporter would record the paths of this machine's source files in the graph.
        torch.onnx.export(
            _Unpadded(network).eval(),
            (torch.tensor([windows[0]] * 2),),
            exact,
            input_names=["tokens"],
            output_names=["logits", "embedding"],
            dynamic_axes={"tokens": {0: "windows", 1: "length"}},
            opset_version=17,
            dynamo=False,
        )
        # Seven-bit weights, because eight overflow on processors without VNNI.
        quantize_dynamic(
            exact,
            rounded,
            op_types_to_quantize=["MatMul", "Gather"],
            per_channel=True,
            reduce_range=True,
            weight_type=QuantType.QInt8,
        )
        onnx.save(_with_fixed_scales(rounded, windows), folder / GRAPH)


def _with_fixed_scales(path: Path, windows: Sequence[Window]) -> onnx.ModelProto:
    """A scale taken from the input would let one window of a batch move another's score."""
    model = onnx.load(path)
    nodes = [node for node in model.graph.node if node.op_type == "DynamicQuantizeLinear"]
    ranges = _ranges(onnx.load(path), [node.input[0] for node in nodes], windows)
    for node, (low, high) in zip(nodes, ranges, strict=True):
        scale = (high - low) / _LEVELS
        values = np.array(scale, np.float32), np.array(round(-low / scale), np.uint8)
        names = node.output[1:]
        model.graph.initializer.extend(map(onnx.numpy_helper.from_array, values, names))
        node.op_type = "QuantizeLinear"
        node.input.extend(names)
        del node.output[1:]
    return model


def _ranges(
    model: onnx.ModelProto, tensors: Sequence[str], windows: Sequence[Window]
) -> list[tuple[float, float]]:
    """Each tensor's lowest and highest value. A range always holds zero."""
    model.graph.output.extend(map(onnx.helper.make_empty_tensor_value_info, tensors))
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    reaches = [
        [(-values.min(), values.max()) for values in session.run(tensors, {"tokens": [window]})]
        for window in windows
    ]
    return [(-below, above) for below, above in np.quantile(reaches, _COVERED, axis=0).clip(0)]
