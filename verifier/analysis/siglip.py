"""SigLIP's published weights as two networks, which put photos and texts into one space."""

from pathlib import Path

import numpy as np
import onnx
from safetensors import safe_open

from verifier.analysis.graph import Graph

_LAYERS, _HEADS, _EPSILON = 12, 12, 1e-6


def photo_network(source: Path) -> onnx.ModelProto:
    """It takes a photo as 196 patches, each by colour, row and column."""
    with safe_open(source / "model.safetensors", "numpy") as weights:
        graph, name = Graph(weights, _HEADS, _EPSILON), "vision_model"
        patch, bias = (
            graph.read(f"{name}.embeddings.patch_embedding.{p}") for p in ("weight", "bias")
        )
        states = graph.node("MatMul", "input", patch.reshape(len(patch), -1).T)
        states = graph.normalized(
            _encoded(graph, graph.node("Add", states, bias), name), f"{name}.post_layernorm"
        )
        # One learned query pools the patches.
        matrices, biases = (
            np.split(graph.read(f"{name}.head.attention.in_proj_{part}"), 3)
            for part in ("weight", "bias")
        )
        query = graph.read(f"{name}.head.probe") @ matrices[0].T + biases[0]
        keys, values = (graph.product(states, matrices[at], biases[at]) for at in (1, 2))
        pooled = graph.dense(
            graph.attention(query, keys, values), f"{name}.head.attention.out_proj"
        )
        result = _fed_forward(graph, pooled, f"{name}.head", "layernorm")
    return graph.network("input", onnx.TensorProto.FLOAT, result)


def text_network(source: Path) -> onnx.ModelProto:
    """It takes 64 tokens, and reads the last one's state."""
    with safe_open(source / "model.safetensors", "numpy") as weights:
        graph, name = Graph(weights, _HEADS, _EPSILON), "text_model"
        words = graph.looked_up("input", f"{name}.embeddings.token_embedding.weight")
        last = graph.node("Gather", _encoded(graph, words, name), np.array([-1]), axis=1)
        result = graph.dense(graph.normalized(last, f"{name}.final_layer_norm"), f"{name}.head")
    return graph.network("input", onnx.TensorProto.INT64, result)


def _encoded(graph: Graph, states: str, model: str) -> str:
    states = graph.node("Add", states, graph.read(f"{model}.embeddings.position_embedding.weight"))
    for name in (f"{model}.encoder.layers.{number}" for number in range(_LAYERS)):
        even = graph.normalized(states, f"{name}.layer_norm1")
        mixed = graph.attention(*(graph.dense(even, f"{name}.self_attn.{p}_proj") for p in "qkv"))
        states = graph.node("Add", states, graph.dense(mixed, f"{name}.self_attn.out_proj"))
        states = _fed_forward(graph, states, name, "layer_norm2")
    return states


def _fed_forward(graph: Graph, states: str, name: str, norm: str) -> str:
    wide = graph.dense(graph.normalized(states, f"{name}.{norm}"), f"{name}.mlp.fc1")
    # In the text network a few of these values are so large that eight bits would drown the rest.
    is_text = name.startswith("text")
    narrow = graph.dense(graph.gelu(wide, by_tanh=True), f"{name}.mlp.fc2", exactly=is_text)
    return graph.node("Add", states, narrow)
