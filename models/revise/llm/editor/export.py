"""From the torch network to an editor's folder, and back, so that training can go on."""

import tempfile
from pathlib import Path

import numpy as np
import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from tokenizers import Tokenizer

from models.revise.llm.editor.folder import GRAPH, TOKENIZER, damaged, read_shape, write_shape
from models.revise.llm.editor.inputs import WORD_PARTS, Inputs
from models.revise.llm.editor.network import Network, Shape
from models.revise.llm.editor.opinion import Logits

_ROUNDED = "_quantized"


def export(network: Network, tokenizer: Tokenizer, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    shapes = (1, 9, WORD_PARTS), (1, 9, 7), (1, 9), (1, 9, 9)
    axes = {name: {1: "pieces"} for name in Inputs._fields}
    with tempfile.TemporaryDirectory() as scratch, torch.no_grad():
        exact = Path(scratch, "exact.onnx")
        # The newer exporter would record the paths of source files in the graph.
        torch.onnx.export(
            network.cpu().eval(),
            tuple(torch.ones(shape, dtype=torch.long) for shape in shapes),
            exact,
            input_names=Inputs._fields,
            output_names=Logits._fields,
            dynamic_axes=axes | {"relations": {1: "pieces", 2: "pieces"}},
            opset_version=17,
            dynamo=False,
            # Folding would drop the weights' names, which `restore` goes by.
            do_constant_folding=False,
        )
        model = onnx.load(exact)
        nodes = _with_transposed_weights(model.graph)
        nodes += [node.name for node in model.graph.node if "words.weight" in node.input]
        # Seven-bit weights, because eight overflow on processors without VNNI.
        quantize_dynamic(
            model,
            folder / GRAPH,
            op_types_to_quantize=["MatMul", "Gather"],
            nodes_to_quantize=nodes,
            per_channel=True,
            reduce_range=True,
            weight_type=QuantType.QInt8,
        )
    tokenizer.save(str(folder / TOKENIZER), pretty=False)
    write_shape(folder, network.shape._asdict())


def _with_transposed_weights(graph: onnx.GraphProto) -> list[str]:
    """Store each layer's matrix as its product reads it, and return those products' names."""
    weights = {each.name: each for each in graph.initializer if each.name.startswith("layers.")}
    turns = [n for n in graph.node if n.op_type == "Transpose" and n.input[0] in weights]
    sources = {node.output[0]: node.input[0] for node in turns}
    for node in turns:
        stored = weights[node.input[0]]
        turned = onnx.numpy_helper.to_array(stored).T
        stored.CopyFrom(onnx.numpy_helper.from_array(turned, stored.name))
        graph.node.remove(node)
    products = [node for node in graph.node if node.input[-1:] and node.input[-1] in sources]
    for node in products:
        node.input[-1] = sources[node.input[-1]]
    return [node.name for node in products]


def restore(folder: Path) -> tuple[Network, Tokenizer]:
    """The weights stay as the export rounded them."""
    shape = read_shape(folder)
    try:
        network = Network(Shape(**shape))
        graph = onnx.load(folder / GRAPH).graph
        arrays = {each.name: onnx.numpy_helper.to_array(each) for each in graph.initializer}
        for name in [name.removesuffix(_ROUNDED) for name in arrays if name.endswith(_ROUNDED)]:
            steps = arrays[name + _ROUNDED].astype(np.float32) - arrays[f"{name}_zero_point"]
            exact = steps * arrays[f"{name}_scale"]
            arrays[name] = exact.T if name.startswith("layers.") else exact
        network.load_state_dict({name: torch.tensor(arrays[name]) for name in network.state_dict()})
        return network, Tokenizer.from_file(str(folder / TOKENIZER))
    except Exception as error:  # Neither protobuf nor tokenizers has a narrower base class.
        raise damaged(folder) from error
