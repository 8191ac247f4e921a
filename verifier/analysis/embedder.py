"""A sentence model's reading of how a text opens."""

from pathlib import Path

import numpy as np
import onnxruntime
import zstandard
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation

from verifier.analysis.downloads import NETWORK, TOKENIZER

# Turns the multilingual model's vectors into the English model's space, so one index serves both.
BRIDGE = Path(__file__).parent / "languages" / "data" / "bridge.npy"
ENCODER = Path(__file__).parent / "english" / "encoder"
PACKED_NETWORK = "network.onnx.zst"

TOKENS = 64
MOST_TOKENS = 128


def session_of(network: Path | bytes) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    # That fused step is several times slower than its parts.
    return onnxruntime.InferenceSession(
        network, options, disabled_optimizers=["SkipLayerNormFusion"]
    )


class Embedder:
    """`bridge` is a matrix with a last row to add."""

    def __init__(
        self, network: Path | bytes, tokens: Path, bridge: NDArray[np.float32] | None = None
    ) -> None:
        tokenizer = Tokenizer.from_file(tokens)
        tokenizer.padding = None
        tokenizer.truncation = Truncation(MOST_TOKENS)
        self._tokenizer = tokenizer.compile()
        self._bridge = bridge
        self._session = session_of(network)

    @classmethod
    def english(cls, folder: Path = ENCODER) -> "Embedder":
        """Our own encoder, as `tools/encoder.py` writes it."""
        network = zstandard.decompress((folder / PACKED_NETWORK).read_bytes())
        return cls(network, folder / TOKENIZER)

    @classmethod
    def multilingual(cls, folder: Path, *, is_bridged: bool = True) -> "Embedder":
        bridge = np.load(BRIDGE).astype(np.float32) if is_bridged else None
        return cls(folder / NETWORK, folder / TOKENIZER, bridge)

    def embed(self, text: str, tokens: int = TOKENS) -> NDArray[np.float32]:
        # One text at a time: the network quantizes by batch, so company would change the result.
        *ids, end = self.tokens(text)
        vector: NDArray[np.float32] = self.states([[*ids[: tokens - 1], end]])[0].mean(axis=0)
        if self._bridge is None:
            return vector
        return np.append(vector / np.linalg.norm(vector), np.float32(1)) @ self._bridge

    def tokens(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text).ids)

    def states(self, texts: list[list[int]]) -> NDArray[np.float32]:
        """A vector for each token of some texts of one length."""
        return np.asarray(self._session.run(None, {"input_ids": np.array(texts, np.int64)})[0])
