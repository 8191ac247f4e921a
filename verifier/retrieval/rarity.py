"""How rare each word is, in news at large and in the items at hand."""

import math
from functools import cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from verifier.analysis.knowledge.background import shipped_background
from verifier.linguistics.words import stem_key

# Counting by hash keeps memory fixed, however many words a stream brings.
_BUCKETS = 1 << 22
_BACKGROUND_WEIGHT = 100
_USUAL_CORPUS = 2000
_RAREST = 1 / 5000
_COMMONEST = 0.01
_LOCAL = 0.75
_REPETITION = 0.7
# As if every text had two more words, so that one shared word of three is not a third.
_UNSAID = 1.0
_ZONE_WEIGHTS = np.array([1.3, 1.2, 1.0], np.float32)
_COUNT_WEIGHTS = np.append(0, 1 + _REPETITION * np.log(np.arange(1, 256))).astype(np.float32)


@cache
def _background_shares() -> NDArray[np.float32]:
    background = shipped_background()
    shares = np.zeros(_BUCKETS, np.float32)
    buckets = np.array([stem_key(stem) % _BUCKETS for stem in background.frequencies])
    np.maximum.at(
        shares, buckets, np.array(list(background.frequencies.values())) / background.documents
    )
    return shares


def rarity(share: ArrayLike) -> NDArray[np.float32]:
    """From about 0, for a word that every item has, to 1."""
    return np.asarray(np.log(np.add(share, _RAREST, dtype=np.float32)) / math.log(_RAREST))


def general_rarity(stem: str) -> float:
    return max(float(rarity(_background_shares()[stem_key(stem) % _BUCKETS])), _COMMONEST)


class Statistics:
    """Of seeds alone, or an event's hundreds of captions would make its own words worthless."""

    def __init__(self) -> None:
        self._documents = 0
        self._counts = np.zeros(_BUCKETS, np.int32)

    def count(self, terms: NDArray[np.void], change: int) -> None:
        self._documents += change
        self._counts[terms["key"] % _BUCKETS] += change

    def weigh(self, terms: NDArray[np.void]) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """Each term's rarity, and its weight in a vector of at most unit length; or many gists'.

        The background keeps a say, or a story that floods the index would lose its own words.
        """
        buckets = terms["key"] % _BUCKETS
        usual = _background_shares()[buckets]
        documents = self._documents + _BACKGROUND_WEIGHT
        others = np.maximum(self._counts[buckets] - 2, 0, dtype=np.float32)
        # The two items that share a word do not make it common, however few others there are.
        here = (others + _BACKGROUND_WEIGHT * usual) / documents + 2 / max(documents, _USUAL_CORPUS)
        rarities = np.maximum(_LOCAL * rarity(here) + (1 - _LOCAL) * rarity(usual), _COMMONEST)
        weights = rarities * _ZONE_WEIGHTS[terms["zone"]] * _COUNT_WEIGHTS[terms["count"]]
        return rarities, weights / np.sqrt(np.vecdot(weights, weights)[..., None] + _UNSAID)
