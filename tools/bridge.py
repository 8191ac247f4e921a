"""Fits the matrix that turns the multilingual model's vectors into the English model's.

    python -m tools.bridge ITEMS...

It needs a few thousand English items and some hundreds in other languages, and no labels.
"""

import sys

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import orthogonal_procrustes

from verifier.analysis import downloads
from verifier.analysis.embedder import BRIDGE, Embedder
from verifier.analysis.languages.detection import language_of
from verifier.analysis.page import lay_out
from verifier.readers import Record, read_inputs
from verifier.settings import Settings

Vectors = NDArray[np.float32]

# Its strongest directions say what kind of text it is more than what happened, so they are damped.
_WHITENING = 0.2
_FAINTEST = 1e-5


def fit(multilingual: Vectors, english: Vectors, foreign: Vectors) -> Vectors:
    """The first two are the same English texts by each model. What `foreign` share is taken out."""
    ours, theirs = multilingual - multilingual.mean(axis=0), english - english.mean(axis=0)
    variances, directions = np.linalg.eigh(np.cov(ours.T))
    damping = directions * np.maximum(variances, _FAINTEST) ** -_WHITENING
    damping *= np.linalg.norm(theirs) / np.linalg.norm(ours @ damping)
    matrix = damping @ orthogonal_procrustes(ours @ damping, theirs)[0]
    return np.vstack([matrix, english.mean(axis=0) - foreign.mean(axis=0) @ matrix])


def _embedded(embedder: Embedder, texts: list[str]) -> Vectors:
    vectors = np.array([embedder.embed(text) for text in texts])
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))


def main(inputs: list[str]) -> None:
    english: list[str] = []
    foreign: list[str] = []
    for item in (found.item for found in read_inputs(inputs) if isinstance(found, Record)):
        opening = lay_out(item).opening
        (english if language_of(opening, item.language) == "en" else foreign).append(opening)
    ours = Embedder.multilingual(downloads.multilingual_folder(Settings().models), is_bridged=False)
    theirs = Embedder.english()
    bridge = fit(_embedded(ours, english), _embedded(theirs, english), _embedded(ours, foreign))
    np.save(BRIDGE, bridge.astype(np.float16))


if __name__ == "__main__":
    main(sys.argv[1:])
