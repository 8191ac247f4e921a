"""Learned models as bytes: MessagePack with plain arrays, so loading one runs no code."""

import io
from typing import Annotated, Any, TypeVar

import msgspec
import numpy as np
from numpy.typing import NDArray

from verifier.errors import VerifierError

Floats = NDArray[np.float32]
Ints = NDArray[np.int32]
Bytes = NDArray[np.int8]
FirstFormat = Annotated[int, msgspec.Meta(ge=1, le=1)]

Model = TypeVar("Model")


def pack(model: object) -> bytes:
    def write_array(array: NDArray[Any]) -> bytes:
        np.save(buffer := io.BytesIO(), array, allow_pickle=False)
        return buffer.getvalue()

    return msgspec.msgpack.encode(model, enc_hook=write_array)


def unpack(content: bytes, kind: type[Model], name: str) -> Model:
    def read_array(expected: type, stored: bytes) -> Any:
        return np.lib.format.read_array(io.BytesIO(stored), allow_pickle=False)

    try:
        return msgspec.msgpack.decode(content, type=kind, dec_hook=read_array)
    except msgspec.DecodeError as error:
        raise VerifierError(f"Cannot use the {name}: {error}") from None


def unit(vectors: NDArray[Any]) -> Floats:
    """Rows of length 1; a row of zeros stays as it is."""
    rows = np.asarray(vectors, np.float32)
    return np.asarray(rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-9))


def quantized(vectors: Floats) -> Bytes:
    """Directions in a quarter of the space; `unit` brings them back."""
    largest = np.maximum(np.abs(vectors).max(axis=-1, keepdims=True), 1e-9)
    return np.asarray(np.round(vectors * 127 / largest), np.int8)
