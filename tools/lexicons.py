"""Makes a lexicon for each of the multilingual model's languages.

    python -m tools.lexicons CORPUS [LANGUAGE...]

CORPUS has news items that state their language. A language with a file in tools/languages/ also
gets its common words translated, which takes about a minute.
"""

import sys
import tomllib
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

import wordfreq
from msgspec.structs import replace
from rapidfuzz import fuzz

from tools import locales
from tools.spellings import Spellings, spellings_in
from tools.translating import Counterpart, Translator
from verifier.analysis import downloads
from verifier.analysis.embedder import Embedder
from verifier.analysis.knowledge.background import shipped_background
from verifier.analysis.knowledge.gazetteer import shipped_gazetteer
from verifier.analysis.languages.lexicon import TOKEN, Lexicon, phrase_key
from verifier.linguistics.language_names import LANGUAGES
from verifier.linguistics.sounds import Sound, has_case, sound_of
from verifier.linguistics.words import FUNCTION_WORDS, fold
from verifier.readers import Record, read_inputs
from verifier.settings import Settings

_RECIPES = Path(__file__).parent / "languages"
_WORDS, _UNTRANSLATED_WORDS = 25_000, 8000
_WORDS_THAT_MAY_BE_PLACES = 150_000
# Ranks by frequency.
_NEVER_CONTENT, _SELDOM_CONTENT, _VAGUE, _COMMON = 45, 100, 400, 4000
_TOO_COMMON_FOR_A_PLACE, _HOUSEHOLD = 500, 6000
_COMMONER_AT_HOME = 150
_ONE_NAME = 80
_SURE_OF_A_COMMON_WORD = 0.68
_SURE = 0.74
_VERY_SURE = 0.88


def compile_lexicon(language: str, spellings: Spellings, translator: Translator) -> Lexicon:
    lexicon = locales.lexicon_from_libraries(language)
    if not (path := _RECIPES / f"{language}.toml").exists():
        return _without_translations(lexicon, language)
    recipe = tomllib.loads(path.read_text("utf-8"))
    lexicon = replace(
        lexicon,
        capitalizes_nouns=recipe.get("capitalizes_nouns", False),
        inflects_names=recipe.get("inflects_names", False),
        noun_endings=tuple(recipe.get("noun_endings", ())),
        name_endings=recipe.get("name_endings", {}),
        articles=frozenset(recipe.get("articles", ())),
    )
    vocabulary = _vocabulary(language, spellings)
    found = translator.counterparts(list(map(spellings.as_written, vocabulary)), recipe["cue"])
    counterparts = dict(zip(vocabulary, found, strict=True))
    lexicon = _with_words(language, lexicon, counterparts, spellings)
    in_use = {*wordfreq.top_n_list(language, _WORDS_THAT_MAY_BE_PLACES), *vocabulary}
    places = {
        key: place
        for key, place in _places(language, in_use).items()
        if not lexicon.words.get(key)
        or _is_only_a_place(key, counterparts.get(key), lexicon, spellings)
    }
    places |= {
        fold(key): place for key, place in places.items() if _lacks_only_accents(key, in_use)
    }
    own = locales.lexicon_from_libraries(language).names | _inverted(recipe.get("names", {}))
    # Headlines often leave the accent off a capital.
    names = {_without_first_accent(key): name for key, name in own.items()} | own
    phrases = lexicon.phrases | _inverted(recipe.get("phrases", {}))
    return replace(lexicon, names=lexicon.names | places | names, phrases=phrases)


def _without_translations(lexicon: Lexicon, language: str) -> Lexicon:
    """It knows places, and which words have a capital only because they open a sentence."""
    if language not in wordfreq.available_languages():
        return lexicon
    ranked = wordfreq.top_n_list(language, _WORDS_THAT_MAY_BE_PLACES)
    places = _places(language, set(ranked) - set(ranked[:_TOO_COMMON_FOR_A_PLACE]))
    words = [
        key
        for key in map(phrase_key, ranked[:_UNTRANSLATED_WORDS])
        if key.isalpha() and has_case(key) and key not in places and not _may_be_a_name(key)
    ]
    return replace(
        lexicon,
        names=places | lexicon.names,
        words=dict.fromkeys(words, ""),
        # In Latin letters, a place's stem would be found in too many foreign names.
        inflects_names=has_case(ranked[0]) and not fold(ranked[0]).isascii(),
    )


def _places(language: str, in_use: set[str]) -> dict[str, str]:
    return {
        key: place
        for key, place in _places_of(language).items()
        if _is_in_use(key, in_use) and not _is_a_persons_name(key)
    }


@cache
def _places_of(language: str) -> dict[str, str]:
    """A region that is named after its city is taken for the city."""
    cities = locales.cities_at_home() | locales.cities_abroad()
    return cities | {
        key: region
        for key, region in locales.regions_abroad(language).items()
        if fuzz.ratio(fold(region), fold(cities.get(key, ""))) < _ONE_NAME
    }


def _is_only_a_place(
    key: str, counterpart: Counterpart | None, lexicon: Lexicon, spellings: Spellings
) -> bool:
    """The model finds a word for anything: "disputes" for Parigi, and "cologne" for Köln."""
    if not (counterpart and has_case(key)) or spellings.is_ordinary(key, lexicon.articles):
        return False
    return counterpart.sureness < _VERY_SURE or spellings.upper[key] > 3 * spellings.lower[key]


def _lacks_only_accents(key: str, in_use: set[str]) -> bool:
    return fold(key) != key and fold(key).isascii() and fold(key) not in in_use


def _may_be_a_name(word: str) -> bool:
    sound = sound_of(word)
    return locales.is_a_name_in_english(word) or any(
        map(sound.is_like, _surnames_by_frame().get(sound.frame, ()))
    )


@cache
def _surnames_by_frame() -> dict[str, list[Sound]]:
    found = defaultdict(list)
    for sound in map(sound_of, shipped_background().surnames):
        found[sound.frame].append(sound)
    return found


def _without_first_accent(key: str) -> str:
    return fold(key[0]) + key[1:] if fold(key[0]).isascii() else key


def _vocabulary(language: str, spellings: Spellings) -> list[str]:
    """The commonest first."""
    words = dict.fromkeys([*wordfreq.top_n_list(language, _WORDS), *spellings.common()])
    return [w for w in words if w.isalpha() and "".join(t[0] for t in TOKEN.finditer(w)) == w]


def _with_words(
    language: str, lexicon: Lexicon, found: dict[str, Counterpart], spellings: Spellings
) -> Lexicon:
    stop_words, words, names = set(lexicon.stop_words), {}, {}
    for rank, (word, counterpart) in enumerate(found.items()):
        key, english = phrase_key(word), _translation(word, counterpart, rank, spellings)
        is_lower_case = spellings.as_written(word) == word
        says_little = english in FUNCTION_WORDS or (rank < _VAGUE and not english)
        if is_lower_case and (says_little or rank < _NEVER_CONTENT):
            stop_words.add(key)
        elif rank >= _SELDOM_CONTENT and counterpart.sureness >= _VERY_SURE:
            stop_words.discard(key)  # Published lists also have words such as "government".
        if key in stop_words:
            continue
        is_noun = spellings.is_a_noun(word, lexicon.articles) if lexicon.articles else None
        is_ordinary = spellings.is_ordinary(word, lexicon.articles) or (
            lexicon.capitalizes_nouns and rank < _HOUSEHOLD and _stays_at_home(word, language)
        )
        if not is_ordinary and _is_written_alike(word, counterpart, is_noun):
            names[key] = ""
        elif english.istitle() and not is_ordinary:
            names[key] = english
        if english.islower() or is_ordinary or locales.is_of_a_country(english):
            words[key] = english
        elif counterpart.english.islower() and not lexicon.capitalizes_nouns:
            words[key] = ""
    return replace(lexicon, stop_words=frozenset(stop_words), words=words, names=names)


def _translation(word: str, counterpart: Counterpart, rank: int, spellings: Spellings) -> str:
    """The model takes any rare name for another, so a name must also sound right."""
    english, sureness = counterpart
    if sureness < (_SURE_OF_A_COMMON_WORD if rank < _COMMON else _SURE):
        return ""
    if english.islower() or (locales.is_of_a_country(english) and sureness >= _VERY_SURE):
        return english
    ours, theirs = sound_of(word), sound_of(english)
    if fold(word).isascii():
        is_a_name = spellings.upper[word] > spellings.lower[word]
        is_derived = locales.is_of_a_country(english)
        is_right = (
            ours.spoken[:3] == theirs.spoken[:3]
            if is_derived
            else is_a_name and ours.is_like(theirs)
        )
    else:
        # Characters say little of how a foreign name sounds.
        starts_alike = " " in phrase_key(word) or ours.frame[:1] == theirs.frame[:1]
        is_right = ours.is_like(theirs, has_vowels=has_case(word)) or (
            starts_alike and sureness >= _VERY_SURE
        )
    return english if is_right else ""


def _stays_at_home(word: str, language: str) -> bool:
    """A well-known name is written abroad too, and a noun is not."""
    abroad = max(wordfreq.word_frequency(form, "en") for form in (word, fold(word)))
    is_native = wordfreq.word_frequency(word, language) > _COMMONER_AT_HOME * abroad
    return is_native and not shipped_gazetteer().named(word) and word not in _places_of(language)


def _is_written_alike(word: str, counterpart: Counterpart, is_noun: bool | None) -> bool:
    """Whether, with a capital, it is a name that English does not translate."""
    english, sureness = counterpart
    is_translated = sureness >= _VERY_SURE and (
        english.islower() or locales.is_of_a_country(english)
    )
    is_unclear = is_noun is False and sureness < _SURE
    is_a_name = (locales.is_a_name_in_english(word) or is_unclear) and not is_translated
    return fold(word).isascii() and (is_a_name or _is_a_persons_name(word))


def _is_a_persons_name(word: str) -> bool:
    background = shipped_background()
    return fold(word) in background.given_names or fold(word) in background.surnames


def _is_in_use(key: str, words: set[str]) -> bool:
    parts = key.split()
    return "".join(parts) in words or (len(max(parts, key=len)) > 3 and words.issuperset(parts))


def _inverted(by_english: dict[str, Any]) -> dict[str, str]:
    return {phrase_key(form): english for english, forms in by_english.items() for form in forms}


def main(corpus: str, languages: Iterable[str]) -> None:
    spellings = spellings_in(r.item for r in read_inputs([corpus]) if isinstance(r, Record))
    translator = Translator(
        Embedder.multilingual(downloads.multilingual_folder(Settings().models), is_bridged=False)
    )
    for language in languages:
        compile_lexicon(language, spellings[language], translator).save(language)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:] or sorted(LANGUAGES.keys() - {"en"}))
