"""Which language a text is in: the one that its item states, unless its words show another."""

import re
from functools import cache
from heapq import nlargest
from typing import TYPE_CHECKING

from verifier.analysis.knowledge.background import shipped_background
from verifier.analysis.languages.lexicon import Lexicon, lexicon_of, plain
from verifier.linguistics.language_names import LANGUAGES, language_code
from verifier.linguistics.words import FUNCTION_WORDS, WORD, fold, stem

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

_LETTER = re.compile(r"[^\W\d_]")
_LATIN_LETTER = re.compile(r"[A-Za-zÀ-ɏḀ-ỿ]")
_WITHIN_A_NAME = re.compile(r"(?<=[a-z]) (?:v[ao]n(?: de[nr])?|d[aeiu]|de la|d[ao]s|bin) (?=[A-Z])")
_CODE = re.compile("[a-z]{2,3}")
# Words that no other language has. Beside them, a few foreign ones are a dish or a title.
_ENGLISH = re.compile(r"\b(?:the|with|and|from|[Aa]n? \w+ of)\b")
_READ = 400
_FEWEST_TELLING_WORDS = 3
_ENGLISH_SHARE = 0.6
# A language that cannot be judged must be far the likelier, or dialects would win by a hair.
_ODDS_FOR_AN_UNKNOWN = 50
_ODDS_AGAINST_ENGLISH = 2
_ODDS_AGAINST_THE_STATED = 50
_FEWEST_LETTERS_TO_DOUBT = 25
_LANGUAGES_TRIED = 4
_CLEAR_LEAD = 2
_NEVER = 1e-30


def language_of(text: str, declared: str | None) -> str:
    """In doubt it is the stated one, or English. A feed states one language for all its entries."""
    stated, text = language_code(declared or ""), text[:_READ]
    if stated == "en" or not (stated in LANGUAGES or _CODE.fullmatch(stated)):
        return _detected(text, stated)
    chances = _chances(text)
    likeliest = _likeliest(chances)
    is_plainly_another = (
        stated in chances
        and len(_LETTER.findall(text)) >= _FEWEST_LETTERS_TO_DOUBT
        and chances[likeliest] > _ODDS_AGAINST_THE_STATED * chances[stated]
    )
    return likeliest if is_plainly_another and _detected(text, "") == likeliest else stated


def _detected(text: str, stated: str) -> str:
    if not text.isascii() and 2 * len(_LATIN_LETTER.findall(text)) < len(_LETTER.findall(text)):
        return _likeliest(_chances(_LATIN_LETTER.sub("", text)))
    # Names look foreign in any language, so only lower-case words can speak against English.
    words = [
        word
        for word in WORD.findall(_WITHIN_A_NAME.sub(" ", text))
        if word.islower() and word.isalpha()
    ]
    ordinary = shipped_background().ordinary_words
    english = sum(w in FUNCTION_WORDS or (len(w) > 3 and fold(w) in ordinary) for w in words)
    strange = len(words) - english
    if strange < _FEWEST_TELLING_WORDS:
        return "en" if stated == "en" else _of_few_words(text)
    if english >= _ENGLISH_SHARE * len(words):
        return "en"
    of_words, of_all = _chances(" ".join(words)), _chances(text)
    language = _likeliest({code: of_words[code] * of_all[code] for code in of_all})
    odds = min(each[language] / (each["en"] + _NEVER) for each in (of_words, of_all))
    has_only_foreign_phrases = english + 1 >= strange and _ENGLISH.search(text)
    return language if odds > _ODDS_AGAINST_ENGLISH and not has_only_foreign_phrases else "en"


def _of_few_words(text: str) -> str:
    """A short headline is in a language only if that language's lexicon knows its words."""
    words = [word for word in WORD.findall(text) if word.isalpha()]
    background = shipped_background()
    english = [w for w in words if len(w) > 3 and fold(w) in background.ordinary_words]
    unknown = [w for w in words if len(w) > 3 and stem(w) not in background.frequencies]
    if len(unknown) <= len(english) or _ENGLISH.search(text):
        return "en"
    chances, leads = _chances(text), {}
    for language in nlargest(_LANGUAGES_TRIED, LANGUAGES.keys() & chances, chances.__getitem__):
        if language != "en" and chances[language] > _ODDS_AGAINST_ENGLISH * chances["en"]:
            leads[language] = _lead_over_english(words, lexicon_of(language))
    best = max(leads, key=leads.__getitem__, default="en")
    return best if leads.get(best, 0) >= _CLEAR_LEAD else "en"


def _lead_over_english(words: list[str], lexicon: Lexicon) -> float:
    """Names have no say, and the short words that stand within names half a say."""
    background, lead = shipped_background(), 0.0
    for word, key in zip(words, map(plain, words), strict=True):
        is_english = key in FUNCTION_WORDS or (len(key) > 3 and key in background.ordinary_words)
        if key in lexicon.stop_words:
            lead += 0.5 * (not is_english and word.islower())
        elif is_english:
            lead -= word.islower() + (not lexicon.words.get(key))
        elif word.islower() or stem(word) not in background.frequencies:
            lead += lexicon.is_ordinary(key, has_a_capital=not word.islower())
    return lead


def _chances(text: str) -> dict[str, float]:
    chances: dict[str, float] = {}
    for language, chance in identifier().rank(text):
        chances.setdefault(language_code(language), chance)
    return chances


def _likeliest(chances: dict[str, float]) -> str:
    return max(
        chances, key=lambda code: chances[code] * (_ODDS_FOR_AN_UNKNOWN if code in LANGUAGES else 1)
    )


@cache
def identifier() -> "LanguageIdentifier":
    """Half a second and 90 MB, which most runs never need."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
