"""MiniLM's reading of how a text opens."""

from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation

from verifier.analysis.downloads import EMBEDDER_NETWORK, EMBEDDER_TOKENIZER

_TOKENS = 64


class Embedder:
    def __init__(self, folder: Path) -> None:
        tokenizer = Tokenizer.from_file(folder / EMBEDDER_TOKENIZER)
        tokenizer.padding = None
        tokenizer.truncation = Truncation(_TOKENS)
        self._tokenizer = tokenizer.compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(folder / EMBEDDER_NETWORK, options)

    def embed(self, text: str) -> NDArray[np.float32]:
        # One text at a time: the network quantizes by batch, so company would change the result.
        ids = np.array([self._tokenizer.encode(text).ids], np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
        vector: NDArray[np.float32] = self._session.run(None, feed)[0][0].mean(axis=0)
        return vector
