"""Write the trained encoder as an 8-bit ONNX graph of onnxruntime's fused operators."""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import nn

from training.encoder.student import Student
from vexlib.issues.pieces import WINDOW

OUTPUTS = ["complaint", "target", "polarity", "vector"]
_FUSED = {"DynamicQuantizeMatMul", "MultiHeadAttention", "Gelu"}


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def add(self, operator: str, *inputs: Any, name: str = "", **options: Any) -> str:
        """Append an operator, whose inputs are earlier outputs or arrays, and give its output's name."""
        name = name or f"n{len(self.nodes)}"
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        domain = "com.microsoft" if operator in _FUSED else ""
        self.nodes.append(helper.make_node(operator, names, [name], domain=domain, **options))
        return name

    def _constant(self, value: Any) -> str:
        array = value.detach().numpy() if isinstance(value, torch.Tensor) else np.asarray(value)
        self.constants.append(numpy_helper.from_array(np.ascontiguousarray(array), f"c{len(self.constants)}"))
        return self.constants[-1].name

    def linear(self, x: str, layer: nn.Linear) -> str:
        # Seven bits: with eight, processors that lack VNNI overflow and give other results.
        weight, scale = _quantised(layer.weight, 63)
        return self.add("DynamicQuantizeMatMul", x, weight.T, scale, "", layer.bias)

    def block(self, x: str, output: Any, residual: str) -> str:
        return self.norm(self.add("Add", self.linear(x, output.dense), residual), output.LayerNorm)

    def norm(self, x: str, norm: nn.LayerNorm) -> str:
        return self.add("LayerNormalization", x, norm.weight, norm.bias, epsilon=norm.eps)


def _quantised(weight: torch.Tensor, levels: int) -> tuple[torch.Tensor, torch.Tensor]:
    scale = weight.abs().amax(1) / levels
    return (weight / scale[:, None]).round().to(torch.int8), scale


def export(student: Student, path: Path) -> None:
    """The graph reads one window, shaped [1, pieces], so that no review's scores depend on another's."""
    graph, embeddings = _Graph(), student.body.embeddings
    words, scale = _quantised(embeddings.word_embeddings.weight, 127)
    x = graph.add("Cast", graph.add("Gather", words, "ids"), to=TensorProto.FLOAT)
    x = graph.add("Mul", x, graph.add("Gather", scale[:, None], "ids"))
    places = embeddings.position_embeddings.weight[: WINDOW + 2] + embeddings.token_type_embeddings.weight[0]
    x = graph.add("Add", x, graph.add("Slice", places, [0], graph.add("Shape", "ids", start=1)))
    x = graph.norm(x, embeddings.LayerNorm)
    for layer in student.body.encoder.layer:
        attention = layer.attention.self
        parts = [graph.linear(x, part) for part in (attention.query, attention.key, attention.value)]
        attended = graph.add("MultiHeadAttention", *parts, num_heads=attention.num_attention_heads)
        x = graph.block(attended, layer.attention.output, x)
        x = graph.block(graph.add("Gelu", graph.linear(x, layer.intermediate.dense)), layer.output, x)
    for name in OUTPUTS:
        head = student.heads[name]
        graph.add("Add", graph.add("MatMul", x, head.weight.T), head.bias, name=name)

    ids = helper.make_tensor_value_info("ids", TensorProto.INT64, [1, "pieces"])
    outputs = [
        helper.make_tensor_value_info(name, TensorProto.FLOAT, [1, "pieces", None]) for name in OUTPUTS
    ]
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
    whole = helper.make_graph(graph.nodes, "encoder", [ids], outputs, graph.constants)
    onnx.save(helper.make_model(whole, opset_imports=opsets, ir_version=8), path)
