"""Puts a text into English word for word, so that one analysis reads every language.

The result is no translation: "Au moins 1.200 morts à Munich" gives "at least 1200 dead in Munich".
"""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

import numpy as np
from anyascii import anyascii

from verifier.analysis.english.quantities import SMALL_NUMBERS
from verifier.analysis.knowledge.background import shipped_background
from verifier.analysis.knowledge.gazetteer import shipped_gazetteer
from verifier.analysis.languages.lexicon import TOKEN, Lexicon, lexicon_of, phrase_key, plain
from verifier.linguistics.calendar import MONTH_NAMES
from verifier.linguistics.language_names import LANGUAGES
from verifier.linguistics.sounds import has_case
from verifier.linguistics.words import fold, stem
from verifier.model.gloss import PIECE, Gloss

_CURRENCIES = {"€": "euros", "$": "dollars", "£": "pounds"}
_WITHIN_NAMES = frozenset(("bin", "da", "de", "del", "der", "van", "von"))
_WITHIN_PHRASES = re.compile(r"[-–'’.]? ?")
_SENTENCE_BREAK = re.compile(r"[.…!?:;\n«»“”„\"¿¡|–—(]| [- ]")
_PUNCTUATION = re.compile(r"[,.:;!?]|(?P<aside>[()|]| --? )")
_LATIN = re.compile("[a-zß-ɏ]")
_TIGHT = re.compile(r"[-–:]")
_FRACTION = re.compile(r"([.,٫])(\d+)$")
_MOST_DIGITS = 15
_LONGEST_ACRONYM = 6


class _Sort(Enum):
    WORD = auto()
    NAME = auto()
    NUMBER = auto()
    STOP_WORD = auto()
    CHARACTER = auto()


class _Piece(NamedTuple):
    english: str
    sort: _Sort
    start: int
    end: int


def gloss(text: str, language: str) -> Gloss:
    parts: list[str] = []
    rows: list[tuple[int, int, int, int]] = []
    length, last = 0, None
    for piece in _without_stop_words(
        text, _paired(list(_Reader(text, lexicon_of(language)).pieces()))
    ):
        gap = _gap(text[last.end if last else 0 : piece.start], last, piece)
        if gap == " " and last and _is_beside_a_name(text, last, piece):
            gap = " and "
        parts += gap, piece.english
        length += len(gap) + len(piece.english)
        rows.append((length - len(piece.english), length, piece.start, piece.end))
        last = piece
    return Gloss("".join(parts), np.array(rows, PIECE).tobytes())


def in_english(text: str, language: str | None) -> str:
    return gloss(text, language).text if language != "en" and language in LANGUAGES else text


class _Reader:
    def __init__(self, text: str, lexicon: Lexicon) -> None:
        self._text = text
        self._lexicon = lexicon
        self._tokens = list(TOKEN.finditer(text))
        self._keys = [plain(token[0]) for token in self._tokens]
        self._keys = [lexicon.characters.get(key, key) for key in self._keys]

    def pieces(self) -> Iterator[_Piece]:
        at = 0
        while at < len(self._tokens):
            found = self._spelt_number(at) or self._double_name(at) or self._entry(at)
            english, sort, after = found or self._alone(at)
            yield _Piece(english, sort, self._tokens[at].start(), self._tokens[after - 1].end())
            at = after

    def _phrases(self, at: int) -> list[tuple[str, int]]:
        """The keys that start at a token, longest first, each with the token after it."""
        found = [(self._keys[at], at + 1)] if at < len(self._keys) else []
        while found and found[-1][0] in self._lexicon.beginnings:
            key, after = found[-1]
            if after == len(self._keys) or not _WITHIN_PHRASES.fullmatch(self._before(after)):
                break
            found.append((f"{key} {self._keys[after]}", after + 1))
        return found[::-1]

    def _double_name(self, at: int) -> tuple[str, _Sort, int] | None:
        """A place such as Sachsen-Anhalt, whose parts mean something else."""
        if at + 1 == len(self._tokens) or self._before(at + 1) != "-":
            return None
        whole = self._text[self._tokens[at].start() : self._tokens[at + 1].end()]
        for name in (whole, whole.removesuffix("s")) if whole.istitle() else ():
            if shipped_gazetteer().named(name) and not self._lexicon.names.get(phrase_key(name)):
                return name, _Sort.NAME, at + 2
        return None

    def _entry(self, at: int) -> tuple[str, _Sort, int] | None:
        lexicon, token = self._lexicon, self._tokens[at]
        for key, after in self._phrases(at):
            is_a_name = (token[0].isupper() and key in lexicon.names) or self._is_in_a_name(at)
            if key in lexicon.phrases and not is_a_name:
                return lexicon.phrases[key], _Sort.WORD, after
            is_one_word = after == at + 1
            if key in lexicon.stop_words and not (is_one_word and self._stands_out(at)):
                return token[0], _Sort.STOP_WORD, after
            if key in lexicon.names and not token[0].islower() and not self._is_a_homonym(key):
                return lexicon.names[key] or token[0], _Sort.NAME, after
            if key in lexicon.words and not is_one_word:
                return lexicon.words[key] or _latin(key), _Sort.WORD, after
        return None

    def _alone(self, at: int) -> tuple[str, _Sort, int]:
        token, key = self._tokens[at], self._keys[at]
        if token["date"]:
            day, month, year = map(int, token[0].split(token["mark"]))
            return f"{day} {MONTH_NAMES[month - 1].title()} {year}", _Sort.NUMBER, at + 1
        if token["number"]:
            return self._number(at)
        if token["character"]:
            return _latin(key), _Sort.CHARACTER, at + 1
        if currency := _CURRENCIES.get(key.strip()):
            return currency, _Sort.WORD, at + 1
        if not token[0][0].isupper():
            is_an_ending = self._before(at) in ("'", "’") and not self._is_elided(at - 1)
            return self._ordinary(key), _Sort.STOP_WORD if is_an_ending else _Sort.WORD, at + 1
        if english := self._capitalized_word(at):
            return english, _Sort.WORD, at + 1
        name = token[0] if _LATIN.match(key) else _latin(self._lexicon.uninflected(key)).title()
        return self._lexicon.name(key) or name, _Sort.NAME, at + 1

    def _ordinary(self, key: str) -> str:
        lexicon = self._lexicon
        name = "" if has_case(key) else lexicon.name(key)
        english = lexicon.translate(key) or (name if _is_in_the_news(name) else "")
        return english or _latin(lexicon.stem(key)) or _latin(key)

    def _is_a_homonym(self, key: str) -> bool:
        """In a script without capitals, a common word is seldom meant as some little-known town."""
        lexicon = self._lexicon
        is_a_word = not has_case(key) and lexicon.translate(key).islower()
        return is_a_word and not _is_in_the_news(lexicon.names[key])

    def _capitalized_word(self, at: int) -> str:
        """Its gloss, unless it is a name."""
        lexicon, word, key = self._lexicon, self._tokens[at][0], self._keys[at]
        follows = self._keys[at - 1] if self._before(at) == " " else ""
        if self._is_an_acronym(at) or key in self._surnames:
            return ""
        if (key in lexicon.phrases or key in lexicon.numbers) and self._is_in_a_name(at):
            return ""
        if not lexicon.capitalizes_nouns:
            if not follows and self._opens_a_sentence(at) and self._is_a_first_word(at):
                return self._ordinary(key)
            return lexicon.words.get(key, "").capitalize()
        if key in lexicon.words or key.endswith(lexicon.noun_endings):
            return " ".join(map(self._ordinary, self._as_known_parts(key)))
        if lexicon.name(key) or shipped_gazetteer().named(word):
            return ""
        if (parts := lexicon.parts(key)) or (follows in lexicon.articles and word.istitle()):
            return " ".join(map(self._ordinary, parts or [key]))
        return ""

    def _is_a_first_word(self, at: int) -> bool:
        """A known word, or a form of one that neither begins a name nor has a capital elsewhere."""
        key, lexicon = self._keys[at], self._lexicon
        if key in lexicon.words or not lexicon.translate(key).islower():
            return key in lexicon.words
        others = (n for n, other in enumerate(self._keys) if n == at + 1 or other == key)
        return not any(self._tokens[n][0].istitle() and self._before(n) == " " for n in others)

    @cached_property
    def _surnames(self) -> set[str]:
        """A word that follows a given name once is that person's name throughout."""
        return {
            self._keys[at]
            for at in range(1, len(self._tokens))
            if self._before(at) == " " and self._is_a_given_name(at - 1)
        }

    def _as_known_parts(self, key: str) -> tuple[str, ...]:
        return (key,) if self._lexicon.translate(key) else self._lexicon.parts(key) or (key,)

    def _number(self, at: int) -> tuple[str, _Sort, int]:
        """Three digits after a mark are thousands, unless it can only be the decimal mark."""
        written = self._tokens[at][0]
        fraction = _FRACTION.search(written)
        if fraction and len(fraction[2]) == 3 and not written.startswith("0"):
            is_decimal = self._lexicon.decimal_marks == fraction[1]
            fraction = fraction if is_decimal and written.count(fraction[1]) == 1 else None
        whole = anyascii("".join(filter(str.isdecimal, written[: fraction and fraction.start()])))
        digits = f"{whole}.{anyascii(fraction[2])}" if fraction else whole
        scale, after = self._value(self._lexicon.scales, at + 1)
        if scale and len(digits) < _MOST_DIGITS:
            return f"{float(digits) * scale:.0f}", _Sort.NUMBER, after
        return digits, _Sort.NUMBER, at + 1

    def _spelt_number(self, at: int) -> tuple[str, _Sort, int] | None:
        """As in "dos mil quinientos". Small ones stay words, as English writes them."""
        value, after = self._value(self._lexicon.numbers, at)
        if not value or self._is_in_a_name(at) or ((entry := self._entry(at)) and entry[2] > after):
            return None
        scale, after = self._value(self._lexicon.scales, after)
        value *= scale or 1
        if value >= 1000 and self._before(min(after, len(self._tokens) - 1)) == " ":
            rest, end = self._value(self._lexicon.numbers, after)
            value, after = (value + rest, end) if rest < 1000 else (value, after)
        if value <= len(SMALL_NUMBERS):
            return SMALL_NUMBERS[value - 1], _Sort.WORD, after
        return str(value), _Sort.NUMBER, after

    def _value(self, values: dict[str, int], at: int) -> tuple[int, int]:
        """That of the longest key at a token, or 0, and the token after it."""
        return next(
            ((values[key], end) for key, end in self._phrases(at) if key in values), (0, at)
        )

    def _is_in_a_name(self, at: int) -> bool:
        """As the months and days of "Julio Iglesias" and "Plácido Domingo" are."""
        if self._lexicon.capitalizes_nouns or not self._tokens[at][0].istitle():
            return False
        is_first = self._opens_a_sentence(at)
        if is_first and fold(self._keys[at]) not in shipped_background().given_names:
            return False
        return any(
            self._before(max(at, other)) == " "
            and self._tokens[other][0].istitle()
            and self._keys[other] not in self._lexicon.stop_words
            for other in (at - 1, at + 1)
            if 0 <= other < len(self._tokens)
        )

    def _before(self, at: int) -> str:
        return self._text[self._tokens[at - 1].end() : self._tokens[at].start()] if at else "\n"

    def _opens_a_sentence(self, at: int) -> bool:
        return bool(_SENTENCE_BREAK.search(self._before(at)))

    def _is_an_acronym(self, at: int) -> bool:
        word = self._tokens[at][0]
        return word.isupper() and 1 < len(word) <= _LONGEST_ACRONYM

    def _stands_out(self, at: int) -> bool:
        """A stop word that is none, such as the Le of "Marine Le Pen"."""
        if self._is_an_acronym(at):
            return True
        word = self._tokens[at][0]
        is_capitalized = len(word) > 1 and word.istitle() and not self._opens_a_sentence(at)
        return is_capitalized and not self._lexicon.capitalizes_nouns

    def _is_elided(self, at: int) -> bool:
        """As in "l'usine". After a name, as in the Turkish "Paris'te", comes only an ending."""
        return self._keys[at] in self._lexicon.stop_words or not self._tokens[at][0].istitle()

    def _is_a_given_name(self, at: int) -> bool:
        key, lexicon = self._keys[at], self._lexicon
        is_a_word = key in lexicon.stop_words or (key in lexicon.words and key not in lexicon.names)
        if is_a_word or not self._tokens[at][0].istitle():
            return False
        if fold(key) in shipped_background().given_names:
            return True
        # Where all nouns have capitals, a word that is no noun, place or genitive will be one.
        return lexicon.capitalizes_nouns and not (
            key.endswith(("s", "er", *lexicon.noun_endings))
            or fold(key) in shipped_background().surnames
            or self._keys[at - 1] in lexicon.articles
            or lexicon.names.get(key)
            or lexicon.parts(key)
            or shipped_gazetteer().named(key)
        )


def _is_in_the_news(name: str) -> bool:
    """Whether English reports are known to use it."""
    return all(stem(word) in shipped_background().frequencies for word in name.split())


def _latin(word: str) -> str:
    return "".join(filter(str.isalpha, anyascii(word).lower()))


def _paired(pieces: list[_Piece]) -> list[_Piece]:
    """Where no word is known in a script without spaces, each two characters stand for one."""
    found = []
    for at, piece in enumerate(pieces):
        if piece.sort is not _Sort.CHARACTER:
            found.append(piece)
        for other in pieces[at + 1 : at + 2] if piece.sort is _Sort.CHARACTER else ():
            if other.sort is _Sort.CHARACTER and other.start == piece.end:
                found.append(
                    _Piece(piece.english + other.english, _Sort.WORD, piece.start, other.end)
                )
    return [piece for piece in found if piece.english]


def _without_stop_words(text: str, pieces: list[_Piece]) -> Iterator[_Piece]:
    """Less those within a name, such as "Ursula von der Leyen"."""
    last: _Piece | None = None
    skipped: list[_Piece] = []
    for piece in pieces:
        if piece.sort is _Sort.STOP_WORD:
            skipped.append(piece)
            continue
        if last and skipped and all(each.english in _WITHIN_NAMES for each in skipped):
            whole = [each.english for each in (last, *skipped, piece)]
            if (
                last.sort is piece.sort is _Sort.NAME
                and text[last.start : piece.end].split() == whole
            ):
                yield from skipped
        yield piece
        last, skipped = piece, []


def _is_beside_a_name(text: str, *neighbours: _Piece) -> bool:
    """English gives "italiano" a capital, which must not make it part of the next name."""
    is_either_a_word = any(text[piece.start].islower() for piece in neighbours)
    sorts = {piece.sort for piece in neighbours if piece.english[0].isupper()}
    return is_either_a_word and sorts == {_Sort.WORD, _Sort.NAME}


def _gap(source: str, last: _Piece | None, piece: _Piece) -> str:
    """What stands between two pieces of the gloss: the marks that English analysis looks for."""
    currency = source.rstrip()[-1:] if piece.sort is _Sort.NUMBER else ""
    currency = currency if currency in _CURRENCIES else ""
    if last is None:
        return currency
    are_alike = last.sort is piece.sort is _Sort.NUMBER or (
        last.english[0].isupper() and piece.english[0].isupper()
    )
    is_an_ordinal = last.sort is _Sort.NUMBER and source == ". " and piece.sort is _Sort.WORD
    if _TIGHT.fullmatch(source):
        return source
    if "\n" in source:
        return f"\n{currency}"
    if (mark := _PUNCTUATION.search(anyascii(source))) and not is_an_ordinal:
        return f"{',' if mark['aside'] else mark[0]} {currency}"
    # Two names or numbers must not run into one where the words between them are left out.
    return f" and {currency}" if are_alike and any(map(str.isalpha, source)) else f" {currency}"
