"""Export the networks that a chat runs: `python -m training.replies.graphs`.

Run it after changing their code. The graphs hold no weights, so retraining leaves them as they are.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import onnx
import torch
from onnx import helper
from onnxscript import opset20
from torch import Tensor, nn
from torch.export import Dim
from torch.export._patches import register_lstm_while_loop_decomposition

from desktop_chat.core import paths
from desktop_chat.models.encoders.minilm import WIDTH
from desktop_chat.models.graphs import GROWING, MOST_ROWS, ROWS
from desktop_chat.models.listener import SPACE
from desktop_chat.models.reply import stages
from desktop_chat.models.reply.decoding import EXPORTED
from desktop_chat.models.reply.dialogue import STEERING
from desktop_chat.models.reply.network import ReplyModel
from desktop_chat.models.scorers.judge_network import Judge
from desktop_chat.models.scorers.ranker_network import Ranker
from desktop_chat.models.scorers.scores import FACTS, PHRASES, SIGNS, TURNS

Shapes = dict[str, list[int]]


class _Weightless(nn.Module):
    """A network that takes its weights as inputs."""

    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self._call = lambda weights, inputs: torch.func.functional_call(network, weights, inputs)

    def forward(self, weights: dict[str, Tensor], inputs: tuple[Tensor, ...]) -> Any:
        return self._call(weights, inputs)


def _int8_linear(inputs: Any, weight: Any, bias: Any = None) -> Any:
    """ONNX Runtime works out the constant part, which rounds the weights, as it loads.

    They keep to 7 bits, because with 8 the sums overflow on processors without VNNI.
    """
    op: Any = opset20
    peaks = op.ReduceMax(op.Abs(weight), op.Constant(value_ints=[1]))
    scales = op.Max(op.Div(peaks, op.Constant(value_float=64.0)), op.Constant(value_float=1e-12))
    rounded = op.Transpose(op.Cast(op.Round(op.Div(weight, scales)), to=onnx.TensorProto.INT8))
    quantised, scale, zero = op.DynamicQuantizeLinear(inputs)
    sums = op.Cast(op.MatMulInteger(quantised, rounded, zero), to=onnx.TensorProto.FLOAT)
    products = op.Mul(sums, op.Mul(scale, op.Squeeze(scales)))
    return products if bias is None else op.Add(products, bias)


def export(
    name: str,
    network: nn.Module,
    inputs: Sequence[Tensor],
    varying: Sequence[int | None],
    linear: Callable[..., Any] | None = None,
) -> Shapes:
    """`varying` gives, for each input, the axis whose size changes from call to call."""
    weights = {key: value.detach() for key, value in network.named_parameters()}
    names = [key.removeprefix("model.") for key in weights]
    growing = [{0: Dim.DYNAMIC} if key in GROWING else None for key in names]
    program = torch.onnx.export(
        _Weightless(network.eval()).eval(),
        (weights, tuple(inputs)),
        input_names=[*names, *(f"input{n}" for n in range(len(inputs)))],
        dynamic_shapes=(
            dict(zip(weights, growing, strict=True)),
            tuple(None if axis is None else {axis: Dim.DYNAMIC} for axis in varying),
        ),
        custom_translation_table={torch.ops.aten.linear.default: linear} if linear else None,
        opset_version=20,
        verbose=False,
    )
    assert program
    model = program.model_proto
    shapes = _leave_room(model.graph, names)
    # The exporter's notes hold this checkout's paths.
    graph = model.graph
    parts: list[Any] = [model, graph, *graph.node, *graph.input, *graph.output, *graph.initializer]
    for part in parts:
        part.ClearField("metadata_props")
    graph.ClearField("value_info")
    onnx.save(model, paths.resource("graphs", f"{name}.onnx"))
    return shapes


def _leave_room(graph: onnx.GraphProto, weights: Sequence[str]) -> Shapes:
    """Turn the weights in use from inputs into constants whose values come later."""
    shapes: Shapes = {}
    used = {each for node in graph.node for each in node.input}
    for place in [each for each in graph.input if each.name in weights]:
        graph.input.remove(place)
        if place.name in used:
            axes = place.type.tensor_type.shape.dim
            shapes[place.name] = [axis.dim_value or MOST_ROWS for axis in axes]
    for name, shape in shapes.items():
        graph.initializer.append(_external(name, shape))
        if name in GROWING:
            _cut_to_size(graph, name)
    return shapes


def _cut_to_size(graph: onnx.GraphProto, name: str) -> None:
    """The count of rows is a float, as ONNX tries to read an integer before it has been given."""
    first, end, cut = (f"{name}:{part}" for part in ("first", "end", "cut"))
    for node in graph.node:
        node.input[:] = [cut if each == name else each for each in node.input]
    graph.initializer.append(_external(name + ROWS, [1]))
    graph.initializer.append(helper.make_tensor(first, onnx.TensorProto.INT64, [1], [0]))
    graph.node.insert(0, helper.make_node("Cast", [name + ROWS], [end], to=onnx.TensorProto.INT64))
    graph.node.insert(1, helper.make_node("Slice", [name, first, end], [cut]))


def _external(name: str, shape: list[int]) -> onnx.TensorProto:
    tensor = onnx.TensorProto(name=name, data_type=onnx.TensorProto.FLOAT, dims=shape)
    tensor.data_location = onnx.TensorProto.EXTERNAL
    tensor.external_data.add(key="location", value=name)
    return tensor


# Without this, the exporter fixes each LSTM's length at the example's.
@register_lstm_while_loop_decomposition()
@torch.no_grad()
def main() -> None:
    # The examples' varying sizes differ from each other and from every fixed one.
    model = ReplyModel(replace(EXPORTED, vocabulary=301, voices=17)).eval()
    read, begin, step = stages.Read(model), stages.Begin(model), stages.Step(model)
    tokens, one = torch.arange(37), torch.tensor([1])
    shapes = {}
    shapes["read"] = export("read", read, [tokens, one], [0, None])

    remembered, summary = read(tokens, one)
    steering = torch.ones(1, STEERING)
    known = [summary.repeat(3, 1), one, one + 1, steering, tokens, tokens % 5, remembered]
    shapes["begin"] = export("begin", begin, known, [0, None, None, None, 0, 0, 0])

    hidden, cell, *context = (part.contiguous() for part in begin(*known))
    state = [torch.arange(19), hidden.repeat(19, 1), cell.repeat(19, 1)]
    shapes["step"] = export(
        "step", step, [*state, *context], [0, 0, 0, None, None, 1, 3, 2, 3], _int8_linear
    )

    replies = torch.ones(19, WIDTH)
    shapes["ranker"] = export(
        "ranker", Ranker(), [torch.ones(1, TURNS + FACTS, WIDTH), replies], [None, 0]
    )
    seen = [torch.ones(19, size) for size in (SIGNS, SPACE, SPACE)]
    seen.append(torch.ones(19, PHRASES, dtype=torch.long))
    shapes["judge"] = export("judge", Judge(), seen, [0, 0, 0, 0])
    paths.resource("graphs", "weights.json").write_text(json.dumps(shapes) + "\n")


if __name__ == "__main__":
    main()
