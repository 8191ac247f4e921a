"""Builds 8-bit ONNX networks from published weights, so that they run without PyTorch."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

_RUNTIME = "com.microsoft"
# Seven bits, because without VNNI a processor's sums of eight-bit products overflow.
_WEIGHT_STEPS = 63
_ROWS_AT_ONCE = 10_000


class Graph:
    """Each method adds nodes, and returns the name of their result."""

    def __init__(self, weights: Any, heads: int, epsilon: float) -> None:
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []
        self._weights = weights
        self._heads = heads
        self._epsilon = epsilon

    def network(self, given: str, of_type: int, result: str) -> onnx.ModelProto:
        whole = helper.make_graph(
            self._nodes,
            "network",
            [helper.make_tensor_value_info(given, of_type, None)],
            [helper.make_tensor_value_info(result, TensorProto.FLOAT, None)],
            self._constants,
        )
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)]
        return helper.make_model(whole, opset_imports=versions, ir_version=8)

    def looked_up(self, ids: str, name: str, steps: int = 127) -> str:
        table = self._weights.get_slice(name)
        size = table.get_shape()[0]
        parts = (table[at : min(at + _ROWS_AT_ONCE, size)] for at in range(0, size, _ROWS_AT_ONCE))
        numbers, scales = zip(*(_quantized(part, steps) for part in parts), strict=True)
        rows = self.node("Gather", np.concatenate(numbers), ids)
        scale = self.node("Gather", np.concatenate(scales), ids)
        return self.node("Mul", self.node("Cast", rows, to=TensorProto.FLOAT), scale)

    def attention(self, *parts: str | NDArray[np.float32]) -> str:
        """From queries, keys and values."""
        return self.node("MultiHeadAttention", *parts, domain=_RUNTIME, num_heads=self._heads)

    def gelu(self, states: str, *, by_tanh: bool = False) -> str:
        return self.node("FastGelu" if by_tanh else "Gelu", states, domain=_RUNTIME)

    def dense(self, states: str, name: str, *, exactly: bool = False) -> str:
        weights, bias = self.read(f"{name}.weight"), self.read(f"{name}.bias")
        if exactly:
            return self.node("Add", self.node("MatMul", states, weights.T), bias)
        return self.product(states, weights, bias)

    def product(self, states: str, weights: NDArray[np.float32], bias: NDArray[np.float32]) -> str:
        numbers, scales = _quantized(weights, _WEIGHT_STEPS)
        inputs = states, numbers.T, scales.ravel(), "", bias
        return self.node("DynamicQuantizeMatMul", *inputs, domain=_RUNTIME)

    def normalized(self, states: str, name: str) -> str:
        gain, bias = (self.read(f"{name}.{part}") for part in ("weight", "bias"))
        return self.node("LayerNormalization", states, gain, bias, epsilon=self._epsilon)

    def read(self, name: str) -> NDArray[np.float32]:
        return np.asarray(self._weights.get_tensor(name), np.float32)

    def node(self, operation: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        result = f"{operation}{len(self._nodes)}"
        names: Sequence[str] = [i if isinstance(i, str) else self._constant(i) for i in inputs]
        self._nodes.append(helper.make_node(operation, names, [result], **attributes))
        return result

    def _constant(self, values: NDArray[Any]) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.ascontiguousarray(values), name))
        return name


def save_network(network: onnx.ModelProto, path: Path) -> None:
    """Weights in a file of their own are mapped into memory, and so shared between processes."""
    path.parent.mkdir(exist_ok=True)
    onnx.save(network, path, save_as_external_data=True, location=f"{path.stem}.weights")


def _quantized(
    rows: NDArray[np.float32], steps: int
) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Whole numbers, and each row's scale."""
    scales = np.maximum(np.abs(rows).max(axis=1, keepdims=True), 1e-9) / steps
    return np.round(rows / scales).astype(np.int8), scales
