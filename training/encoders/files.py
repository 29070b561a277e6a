"""A network as an int8 ONNX file, made of the runtime's fused operators, and back again."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper

from desktop_chat.models.encoders.minilm import WIDTH
from training.encoders.network import EPSILON, HEADS, LAYERS, Network

# With 8 bits, the sums overflow on processors without VNNI.
_LARGEST = 64
_SCALES = ":scales"
_RUNTIME = "com.microsoft"


def save(network: Network, file: Path, notes: Mapping[str, Any], *, dither: bool = False) -> None:
    """`dither` is for a network that was loaded from such a file and trained a little.

    Its weights have moved by less than a step, so rounding to the nearest would put them back.
    Rounding at random keeps the change on average.
    """
    weights, rng = {}, np.random.default_rng(0)
    for name, tensor in network.state_dict().items():
        weight = tensor.float().cpu().numpy()
        if name.startswith("layers") and weight.ndim == 2:
            scales = weights[name + _SCALES] = np.abs(weight).max(1) / _LARGEST + 1e-12
            noise = rng.uniform(-0.5, 0.5, weight.T.shape) if dither else 0
            weight = np.round(weight.T / scales + noise).astype(np.int8)
        weights[name] = weight
    weights |= {"zero": np.array([0]), "one": np.array([1]), "two": np.array([2])}
    real, whole = onnx.TensorProto.FLOAT, onnx.TensorProto.INT32
    graph = helper.make_graph(
        _nodes(),
        "encoder",
        [
            helper.make_tensor_value_info("words", real, ["texts", "tokens", WIDTH]),
            helper.make_tensor_value_info("types", whole, ["texts", "tokens"]),
            helper.make_tensor_value_info("mask", whole, ["texts", "tokens"]),
        ],
        [helper.make_tensor_value_info(name, real, None) for name in ("text", "token")],
        [numpy_helper.from_array(weight, name) for name, weight in weights.items()],
    )
    opsets = [helper.make_opsetid("", 20), helper.make_opsetid(_RUNTIME, 1)]
    model = helper.make_model(graph, opset_imports=opsets, ir_version=9)
    helper.set_model_props(model, {"notes": json.dumps(notes)})
    file.parent.mkdir(parents=True, exist_ok=True)
    onnx.save(model, file)


def load(file: Path, text_outputs: int = 1, token_outputs: int = 1) -> Network:
    """The file's network, to train further. A head of another size starts afresh."""
    stored = {each.name: numpy_helper.to_array(each) for each in onnx.load(file).graph.initializer}
    network = Network(text_outputs, token_outputs)
    for name, tensor in network.state_dict().items():
        weight = stored[name]
        if name + _SCALES in stored:
            weight = (weight * stored[name + _SCALES]).T
        if weight.shape == tensor.shape:
            tensor.copy_(torch.tensor(weight))
    return network


def _nodes() -> list[onnx.NodeProto]:
    """`Network.forward`, step for step. A test holds the two together."""
    nodes: list[onnx.NodeProto] = []

    def do(operator: str, *inputs: str, into: str = "", **options: Any) -> str:
        output = into or f"step{len(nodes)}"
        nodes.append(helper.make_node(operator, inputs, [output], **options))
        return output

    def linear(name: str, states: str) -> str:
        parts = f"{name}.weight", f"{name}.weight{_SCALES}", "", f"{name}.bias"
        return do("DynamicQuantizeMatMul", states, *parts, domain=_RUNTIME)

    def norm_of_sum(name: str, first: str, second: str) -> str:
        parts = first, second, f"{name}.weight", f"{name}.bias"
        return do("SkipLayerNormalization", *parts, domain=_RUNTIME, epsilon=EPSILON)

    places = do("Slice", "places.weight", "zero", do("Shape", "mask", start=1))
    states = norm_of_sum("norm", "words", do("Add", do("Gather", "types.weight", "types"), places))
    for layer in (f"layers.{number}" for number in range(LAYERS)):
        parts = [f"{layer}.{part}" for part in ("queries", "keys", "values")]
        projected = linear(f"{layer}.project", states)
        nodes.append(helper.make_node("Split", [projected], parts, axis=2, num_outputs=3))
        read = do("MultiHeadAttention", *parts, "", "mask", domain=_RUNTIME, num_heads=HEADS)
        states = norm_of_sum(f"{layer}.first_norm", linear(f"{layer}.attended", read), states)
        thought = linear(f"{layer}.narrow", do("Gelu", linear(f"{layer}.widen", states)))
        states = norm_of_sum(f"{layer}.second_norm", thought, states)

    real = do("Unsqueeze", do("Cast", "mask", to=onnx.TensorProto.FLOAT), "two")
    total = do("ReduceSum", do("Mul", states, real), "one", keepdims=0)
    mean = do("Div", total, do("ReduceSum", real, "one", keepdims=0))
    for head, given in (("text", mean), ("token", states)):
        product = do("MatMul", given, do("Transpose", f"{head}_head.weight"))
        do("Add", product, f"{head}_head.bias", into=head)
    return nodes
