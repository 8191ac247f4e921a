"""Writes a BERT's published weights as an 8-bit ONNX network, so that it runs without PyTorch."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

_RUNTIME = "com.microsoft"
# Seven bits, because without VNNI a processor's sums of eight-bit products overflow.
_WEIGHT_STEPS = 63
_ROWS_AT_ONCE = 10_000


def as_network(source: Path, table_steps: int = 127) -> onnx.ModelProto:
    """`source` has config.json and model.safetensors. The network gives each token's state.

    With fewer `table_steps`, the table of words is coarser and packs smaller.
    """
    config = json.loads((source / "config.json").read_bytes())
    with safe_open(source / "model.safetensors", "numpy") as weights:
        graph = _Graph(weights, config["num_attention_heads"], config["layer_norm_eps"])
        states = graph.embeddings("input_ids", table_steps)
        for number in range(config["num_hidden_layers"]):
            states = graph.layer(states, f"encoder.layer.{number}")
    whole = helper.make_graph(
        graph.nodes,
        "bert",
        [helper.make_tensor_value_info("input_ids", TensorProto.INT64, ["texts", "tokens"])],
        [helper.make_tensor_value_info(states, TensorProto.FLOAT, None)],
        graph.constants,
    )
    versions = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)]
    return helper.make_model(whole, opset_imports=versions, ir_version=8)


class _Graph:
    """Each method adds nodes, and returns the name of their result."""

    def __init__(self, weights: Any, heads: int, epsilon: float) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []
        self._weights = weights
        self._heads = heads
        self._epsilon = epsilon

    def embeddings(self, ids: str, table_steps: int) -> str:
        table = self._weights.get_slice("embeddings.word_embeddings.weight")
        size = table.get_shape()[0]
        parts = (table[at : min(at + _ROWS_AT_ONCE, size)] for at in range(0, size, _ROWS_AT_ONCE))
        steps, scales = zip(*(_quantized(part, table_steps) for part in parts), strict=True)
        rows = self._node("Gather", np.concatenate(steps), ids)
        scale = self._node("Gather", np.concatenate(scales), ids)
        words = self._node("Mul", self._node("Cast", rows, to=TensorProto.FLOAT), scale)
        positions = self._read("embeddings.position_embeddings.weight")
        positions = positions + self._read("embeddings.token_type_embeddings.weight")[0]
        length = self._node("Shape", ids, start=1)
        used = self._node("Slice", positions, np.array([0], np.int64), length)
        return self._normalized(words, used, "embeddings")

    def layer(self, states: str, name: str) -> str:
        parts = [
            self._dense(states, f"{name}.attention.self.{n}") for n in ("query", "key", "value")
        ]
        mixed = self._node("MultiHeadAttention", *parts, domain=_RUNTIME, num_heads=self._heads)
        attended = self._dense(mixed, f"{name}.attention.output.dense")
        states = self._normalized(attended, states, f"{name}.attention.output")
        wide = self._dense(states, f"{name}.intermediate.dense")
        narrow = self._dense(self._node("Gelu", wide, domain=_RUNTIME), f"{name}.output.dense")
        return self._normalized(narrow, states, f"{name}.output")

    def _dense(self, states: str, name: str) -> str:
        steps, scales = _quantized(self._read(f"{name}.weight"), _WEIGHT_STEPS)
        inputs = states, steps.T, scales.ravel(), "", self._read(f"{name}.bias")
        return self._node("DynamicQuantizeMatMul", *inputs, domain=_RUNTIME)

    def _normalized(self, states: str, residual: str, name: str) -> str:
        gain, bias = (self._read(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        inputs = self._node("Add", states, residual), gain, bias
        return self._node("LayerNormalization", *inputs, epsilon=self._epsilon)

    def _read(self, name: str) -> NDArray[np.float32]:
        return np.asarray(self._weights.get_tensor(name), np.float32)

    def _node(self, operation: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        result = f"{operation}{len(self.nodes)}"
        names: Sequence[str] = [i if isinstance(i, str) else self._constant(i) for i in inputs]
        self.nodes.append(helper.make_node(operation, names, [result], **attributes))
        return result

    def _constant(self, values: NDArray[Any]) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.ascontiguousarray(values), name))
        return name


def _quantized(
    rows: NDArray[np.float32], steps: int
) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Whole numbers, and each row's scale."""
    scales = np.maximum(np.abs(rows).max(axis=1, keepdims=True), 1e-9) / steps
    return np.round(rows / scales).astype(np.int8), scales
