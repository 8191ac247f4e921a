"""Runs of capitalized words, and what their own words say that they name."""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from verifier.analysis.knowledge.background import shipped_background
from verifier.linguistics.calendar import MONTHS, WEEKDAYS
from verifier.linguistics.words import FUNCTION_WORDS, fold

_SHORT = "St|Mt|Ft|Mr|Mrs|Ms|Dr|Sen|Rep|Gov|Gen|Lt|Sgt|Col|Capt|Prof|Rev|Det|Cpl"
_CAPITALIZED = r"(?:al-|el-)?[A-ZÀ-ÖØ-ÞĀ-Ž]\w*(?:[-’'][A-ZÀ-Þ]\w*|-(?:un|il)\b)*"
_WORD = rf"(?:(?:[A-Z]\.)+|(?:{_SHORT})\.|{_CAPITALIZED})"
_LINK = "(?:of the|of|for|de la|de|da|del|van der|van|von der|von|bin|upon|&)"
RUN = re.compile(rf"(?=[A-ZÀ-Ž]|[ae]l-)\b{_WORD}(?: (?:{_LINK} )?{_WORD}){{0,7}}")

_TITLES = """
    adviser ambassador archbishop attorney bishop capt captain ceo chairman chairwoman chancellor
    chief coach col colonel commissioner congressman congresswoman constable coroner councillor
    councilman councilwoman cpl dame deputy det detective director dr gen general gov governor
    inspector judge justice lady leader lieutenant lord lt manager mayor minister miss mr mrs ms
    officer pope premier president prince princess prof professor prosecutor queen rep
    representative rev secretary sen senator sergeant sgt sheriff sir speaker spokesman
    spokeswoman superintendent trooper
"""
_BODIES = """
    academy administration agency airlines airways alliance army assembly association authority
    bank board bureau centers church club coalition college commission committee company congress
    corp corporation council court department fc federation force foundation fund group hospital
    house inc institute league ltd ministry nations navy network news office organisation
    organization parliament party plc police post school senate service services society times
    union university
"""
_SITES = """
    airport apartments arena ave avenue bay beach blvd boulevard bridge center centre circle
    county dr drive estate forest hall harbor harbour heights highway hotel island lake lane mall
    market motel museum parish park parkway place plaza rd river road square st stadium station
    street terrace theater theatre tower township trail valley village way
"""
TITLES, BODIES, SITES = (frozenset(words.split()) for words in (_TITLES, _BODIES, _SITES))
_NEVER_SURNAMES = SITES - {"hall", "lane", "park", "lake", "forest"}
_HONORIFICS = frozenset(("mr", "mrs", "ms", "dr", "sir"))
_SUFFIXES = frozenset(("jr", "sr", "ii", "iii", "iv"))
_COUNTS = frozenset(("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"))
_CALENDAR = frozenset((*WEEKDAYS, *MONTHS)) - {"april", "may", "june", "august", "jan"}


class Sort(Enum):
    PERSON = auto()
    ORGANIZATION = auto()
    SITE = auto()
    UNKNOWN = auto()


class Piece(NamedTuple):
    """One name within a run; offsets count from the run's start."""

    sort: Sort
    words: tuple[str, ...]
    start: int
    end: int


class _Word(NamedTuple):
    plain: str
    start: int
    end: int


@lru_cache(maxsize=20_000)
def pieces(run: str) -> tuple[Piece, ...]:
    """Split "Leeds Police Chief Ann Lee" into its names."""
    words = [_Word(fold(match[0]), *match.span()) for match in re.finditer(r"\S+", run)]
    for at, word in enumerate(words):
        if word.plain in ("us", "who") and run[word.start : word.end].isupper():
            return (*_split(words[:at]), _piece(Sort.UNKNOWN, [word]), *_split(words[at + 1 :]))
    return tuple(_split(words))


def _piece(sort: Sort, words: list[_Word]) -> Piece:
    return Piece(sort, tuple(word.plain for word in words), words[0].start, words[-1].end)


def _person(words: list[_Word]) -> Piece:
    kept = [word for word in words if word.plain not in _SUFFIXES] or words
    return _piece(Sort.PERSON, kept)


def _split(words: list[_Word]) -> list[Piece]:
    while words and (words[0].plain in FUNCTION_WORDS or words[0].plain in _COUNTS):
        words = words[1:]
    while words and words[-1].plain in FUNCTION_WORDS:
        words = words[:-1]
    if not words:
        return []
    plain = [word.plain for word in words]
    background = shipped_background()
    for at, word in enumerate(plain):
        if word in _CALENDAR:
            return _split(words[:at]) + _split(words[at + 1 :])

    def could_be_person(start: int) -> bool:
        rest = plain[start:]
        is_plain = not any(w in BODIES or w in TITLES or w in ("of", "for", "&") for w in rest)
        return 0 < len(rest) <= 4 and is_plain

    def is_a_name(start: int) -> bool:
        """ "Judge Brown" is a person; "Chief Executive" is not."""
        last = plain[-1]
        is_known = plain[start] in background.given_names or last in background.surnames
        return is_known or last not in background.ordinary_words or plain[start - 1] in _HONORIFICS

    for at in reversed(range(len(words) - 1)):
        if plain[at] in TITLES and could_be_person(at + 1) and is_a_name(at + 1):
            return [*_split(words[:at]), _person(words[at + 1 :])]
    has_a_surname = plain[-1] not in _NEVER_SURNAMES and (
        plain[-1] in background.surnames or plain[-1] not in background.ordinary_words
    )
    is_site = len(words) > 1 and plain[-1] in SITES
    for at in range(len(words) - 1):
        is_named = plain[at] in background.given_names and could_be_person(at)
        if is_named and (not is_site or len(words) - at == 2) and has_a_surname:
            return [*_split(words[:at]), _person(words[at:])]
    if is_site:
        return [_piece(Sort.SITE, words)]
    if len(words) > 1 and not BODIES.isdisjoint(plain):
        return [_piece(Sort.ORGANIZATION, words)]
    if plain[-1] in TITLES:
        return _split(words[:-1])
    return [_piece(Sort.UNKNOWN, words)]
