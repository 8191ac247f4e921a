"""How a name sounds, whichever language has spelt it: Zelensky, Selenskyj, Zelenskiy."""

import re
from functools import lru_cache
from typing import NamedTuple

from anyascii import anyascii
from rapidfuzz import fuzz

# Letters that stand for one sound in different languages' transcriptions; the longest first.
_SPELLINGS = {
    "shch": "x", "tsch": "x", "dsch": "x", "sch": "x", "tch": "x", "dzh": "x", "dj": "x", "sh": "x",
    "zh": "x", "sz": "x", "cz": "x", "ch": "h", "kh": "h", "ph": "f", "th": "t", "ck": "k",
    "ou": "u", "oo": "u", "ee": "i", "ce": "se", "ci": "si", "c": "k", "q": "k", "x": "ks",
    "z": "s", "w": "v", "j": "i", "y": "i",
}  # fmt: skip
_SPELLING = re.compile("|".join(_SPELLINGS))
_DOUBLED = re.compile(r"(.)\1+")
# Scripts that leave out vowels write these for some, and have no p or g.
_FRAME = str.maketrans("pgx", "bkh", "aeiouv")
_FEWEST_CONSONANTS = 3
_ENOUGH_CONSONANTS = 5
_ALIKE = 75
_NEARLY_THE_SAME = 88


class Sound(NamedTuple):
    """`frame` is its consonants, by which to look it up."""

    frame: str
    spoken: str

    def is_like(self, other: "Sound", *, has_vowels: bool = True) -> bool:
        """The fewer consonants two names share, the more their vowels must agree."""
        if self.frame != other.frame:
            return False
        if len(self.frame) + (not has_vowels) >= _ENOUGH_CONSONANTS:
            return True
        needed = _ALIKE if len(self.frame) >= _FEWEST_CONSONANTS else _NEARLY_THE_SAME
        return len(self.spoken) > 3 and fuzz.ratio(self.spoken, other.spoken) >= needed


def has_case(written: str) -> bool:
    """Scripts without capitals mostly have no vowels either."""
    return written.lower() != written.upper()


def is_untranslated(gloss: str, written: str) -> bool:
    """Such a gloss is the word's stem in Latin letters, which tells a reader nothing."""
    return gloss.islower() and gloss in anyascii(written).lower()


@lru_cache(maxsize=50_000)
def sound_of(word: str) -> Sound:
    letters = "".join(filter(str.isalpha, anyascii(word).lower()))
    spoken = _DOUBLED.sub(r"\1", _SPELLING.sub(lambda match: _SPELLINGS[match[0]], letters))
    return Sound(spoken.translate(_FRAME), spoken)
