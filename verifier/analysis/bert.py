"""A BERT's published weights as a network."""

import json
from pathlib import Path

import numpy as np
import onnx
from safetensors import safe_open

from verifier.analysis.graph import Graph


def as_network(source: Path, table_steps: int = 127) -> onnx.ModelProto:
    """`source` has config.json and model.safetensors. The network gives each token's state.

    With fewer `table_steps`, the table of words is coarser and packs smaller.
    """
    config = json.loads((source / "config.json").read_bytes())
    with safe_open(source / "model.safetensors", "numpy") as weights:
        graph = Graph(weights, config["num_attention_heads"], config["layer_norm_eps"])
        words = graph.looked_up("input_ids", "embeddings.word_embeddings.weight", table_steps)
        positions = graph.read("embeddings.position_embeddings.weight")
        positions = positions + graph.read("embeddings.token_type_embeddings.weight")[0]
        length = graph.node("Shape", "input_ids", start=1)
        used = graph.node("Slice", positions, np.array([0], np.int64), length)
        states = graph.normalized(graph.node("Add", words, used), "embeddings.LayerNorm")
        for number in range(config["num_hidden_layers"]):
            states = _layer(graph, states, f"encoder.layer.{number}")
    return graph.network("input_ids", onnx.TensorProto.INT64, states)


def _layer(graph: Graph, states: str, name: str) -> str:
    def added(change: str, part: str) -> str:
        changed = graph.node("Add", graph.dense(change, f"{name}.{part}.dense"), states)
        return graph.normalized(changed, f"{name}.{part}.LayerNorm")

    parts = (graph.dense(states, f"{name}.attention.self.{n}") for n in ("query", "key", "value"))
    states = added(graph.attention(*parts), "attention.output")
    return added(graph.gelu(graph.dense(states, f"{name}.intermediate.dense")), "output")
