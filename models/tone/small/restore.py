"""Load an exported encoder back into the torch network, so that training can go on from it."""

from pathlib import Path

import numpy as np
import onnx
import torch

from models.errors import NitmendError
from models.tone.sentiment_model import Matrix
from models.tone.small.encoder import GRAPH
from models.tone.small.network import Network

_WORDS = "body.embeddings.word_embeddings.weight"


def restore(network: Network, folder: Path) -> None:
    """The weights stay as the export rounded them."""
    try:
        state = _state(network, onnx.load(folder / GRAPH).graph)
        for number, layer in enumerate(network.body.encoder.layer):
            # The feed-forward layers may have been narrowed.
            units, width = state[f"body.encoder.layer.{number}.intermediate.dense.weight"].shape
            layer.intermediate.dense = torch.nn.Linear(width, units)
            layer.output.dense = torch.nn.Linear(units, width)
        network.load_state_dict(state)
    except (RuntimeError, ValueError, KeyError) as error:
        raise NitmendError(f"The encoder in {folder} comes from another base model.") from error


def _state(network: Network, graph: onnx.GraphProto) -> dict[str, torch.Tensor]:
    arrays = {each.name: onnx.numpy_helper.to_array(each) for each in graph.initializer}

    def in_floats(name: str) -> Matrix:
        steps = arrays[f"{name}_quantized"].astype(np.float32) - arrays[f"{name}_zero_point"]
        return np.asarray(steps * arrays[f"{name}_scale"], np.float32)

    state = {_WORDS: in_floats(f"network.{_WORDS}")}
    # The export keeps no names for the matrices, but lists them in the network's own order.
    linear = (name for name, part in network.named_modules() if isinstance(part, torch.nn.Linear))
    products = (name for name in arrays if name.endswith("_quantized") and _WORDS not in name)
    for name, matrix in zip(linear, products, strict=True):
        state[f"{name}.weight"] = in_floats(matrix.removesuffix("_quantized")).T
    # It also adds the token type's vector to each position's.
    tables = network.body.embeddings
    [places] = (
        array
        for array in arrays.values()
        if (array.shape, array.dtype) == (tables.position_embeddings.weight.shape, np.float32)
    )
    state["body.embeddings.position_embeddings.weight"] = places
    state["body.embeddings.token_type_embeddings.weight"] = np.zeros(
        tables.token_type_embeddings.weight.shape, np.float32
    )
    return {
        name: torch.tensor(state[name] if name in state else arrays[f"network.{name}"])
        for name in network.state_dict()
    }
