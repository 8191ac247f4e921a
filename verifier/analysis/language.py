"""Tells text that is clearly not English. In doubt, text is English."""

import re
from functools import cache
from typing import TYPE_CHECKING

from verifier.analysis.knowledge.background import shipped_background
from verifier.linguistics.words import FUNCTION_WORDS, WORD, fold

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

_LETTER = re.compile(r"[^\W\d_]")
_LATIN_LETTER = re.compile(r"[A-Za-zÀ-ɏḀ-ỿ]")
_FEWEST_TELLING_WORDS = 3


def is_foreign(text: str, declared: str | None) -> bool:
    if declared and re.split("[-_]", declared.lower())[0] not in ("en", "eng", "english", "und"):
        return True
    if 2 * len(_LATIN_LETTER.findall(text)) < len(_LETTER.findall(text)):
        return True
    # Names look foreign in any language, so only lower-case words have a say.
    words = [word for word in WORD.findall(text) if word.islower() and word.isalpha()]
    ordinary = shipped_background().ordinary_words
    known = sum(
        word in FUNCTION_WORDS or (len(word) > 3 and fold(word) in ordinary) for word in words
    )
    if len(words) - known < _FEWEST_TELLING_WORDS or known >= 0.6 * len(words):
        return False
    language, confidence = identifier().classify(" ".join(words))
    return bool(language != "en" and confidence > 0.6)


@cache
def identifier() -> "LanguageIdentifier":
    """Half a second and 90 MB, which most runs never need."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
