"""How much a word tells, by how rare it is in general news."""

import math
from functools import lru_cache

from verifier.knowledge.background import shipped_background


@lru_cache(maxsize=100_000)
def rarity(stemmed: str) -> float:
    """From 0, for a word in every article, to 1."""
    background = shipped_background()
    having = background.frequencies.get(stemmed, 0)
    return 1 - math.log(having + 1) / math.log(background.documents + 1)
