"""What is known of one language's words. Each language is a file, made by `tools/lexicons.py`."""

import gzip
import re
import unicodedata
from functools import cache, cached_property
from itertools import chain
from pathlib import Path

import msgspec
import Stemmer

from verifier.linguistics.words import fold

DATA = Path(__file__).parent / "data"

# Thai, Burmese, kana and Chinese characters, between whose words there are no spaces.
_UNSPACED = "\u0e00-\u0e7f\u1000-\u109f\u3040-\u30fa\u30fc-\u30ff\u3400-\u9fff"
# Accents and vowel signs, which `re` does not count as letters.
_MARKS = "\u0300-\u036f\u0591-\u05c7\u0610-\u061a\u064b-\u065f\u0670\u0900-\u0963\u0981-\u0dff"
TOKEN = re.compile(
    r"(?P<date>[0-3]?\d(?P<mark>[./])(?:0?[1-9]|1[012])(?P=mark)(?:19|20)\d\d(?!\d))"
    r"|(?P<number>\d{1,3}(?:[.,'’٬ \u00a0\u202f]\d{3}(?!\d))+(?:[.,٫]\d+)?|\d+(?:[.,٫]\d+)?)"
    rf"|(?P<character>[{_UNSPACED}])|(?:[^\W\d_{_UNSPACED}]|[{_MARKS}])+|(?<=\d) ?[€$£]"
)
_UNWRITTEN = re.compile("[\u0591-\u05c7\u0640\u064b-\u065f\u0307]")
_LETTERS_FOR_A_STEM = 6
_SHORTEST_PART = 4
_LONGER_THAN_NAMES = 11


def plain(word: str) -> str:
    """The form under which a word is looked up."""
    return _UNWRITTEN.sub("", unicodedata.normalize("NFKC", word).casefold())


def phrase_key(text: str) -> str:
    return " ".join(plain(token[0]) for token in TOKEN.finditer(text))


class Lexicon(msgspec.Struct, frozen=True, dict=True, kw_only=True):
    """Keys are `phrase_key`s, and values English.

    `words` are ordinary ones, the commonest first, with "" where no translation is sure. `names`
    hold only for words written as names, with "" for those that stay as they are. `phrases` hold
    however they are written. `characters` are other forms of those that the keys have.
    """

    stemmer: str | None = None
    decimal_marks: str = "."
    capitalizes_nouns: bool = False
    inflects_names: bool = False
    noun_endings: tuple[str, ...] = ()
    name_endings: dict[str, str] = {}
    articles: frozenset[str] = frozenset()
    stop_words: frozenset[str] = frozenset()
    characters: dict[str, str] = {}
    numbers: dict[str, int] = {}
    scales: dict[str, int] = {}
    phrases: dict[str, str] = {}
    names: dict[str, str] = {}
    words: dict[str, str] = {}

    def stem(self, word: str) -> str:
        return fold(self._snowball.stemWord(word) if self._snowball else word[:_LETTERS_FOR_A_STEM])

    def translate(self, word: str) -> str:
        """An ordinary word, by itself or by another of its forms; "" if neither is known."""
        return self.words.get(word) or self._words_by_stem.get(self.stem(word), "")

    def is_ordinary(self, word: str, *, has_a_capital: bool) -> bool:
        """Whether it is known as a word of this language, and not as a name of any."""
        if word in self.phrases or word in self.numbers:
            return True
        if has_a_capital and word in self.names:
            return bool(self.names[word])
        is_a_compound = self.capitalizes_nouns and bool(self.parts(word))
        return is_a_compound or (
            bool(self.words.get(word)) if has_a_capital else word in self.words
        )

    def name(self, word: str) -> str:
        """An inflected name, by another of its forms."""
        return self._names_by_stem.get(self.stem(word), "") if self.inflects_names else ""

    def uninflected(self, name: str) -> str:
        for ending, plain_ending in self.name_endings.items():
            if name.endswith(ending) and len(name) > len(ending) + _SHORTEST_PART:
                return name.removesuffix(ending) + plain_ending
        return name

    def parts(self, compound: str) -> tuple[str, ...]:
        """The two words that make up this one, or nothing."""
        for cut in range(_SHORTEST_PART - 1, len(compound) - _SHORTEST_PART + 1):
            first, last = compound[:cut], compound[cut:]
            if last in self.words and self._may_stand_before(first, last):
                return first, last
        return ()

    def _may_stand_before(self, first: str, last: str) -> bool:
        """Many names fall apart into short words, so a short first part needs a sure last one."""
        if len(first) >= _SHORTEST_PART:
            return len(first + last) >= _LONGER_THAN_NAMES or bool(self.translate(first))
        is_known = first in self.words or first in self.names
        return is_known and len(last) > _SHORTEST_PART + 1 and bool(self.words[last])

    @cached_property
    def translates(self) -> bool:
        """Otherwise a gloss has only names, places, dates and numbers in English."""
        return any(self.words.values())

    @cached_property
    def beginnings(self) -> frozenset[str]:
        """What some longer entry starts with."""
        keys = chain(
            self.numbers, self.scales, self.phrases, self.names, self.words, self.stop_words
        )
        return frozenset(key[: gap.start()] for key in keys for gap in re.finditer(" ", key))

    @cached_property
    def _words_by_stem(self) -> dict[str, str]:
        return self._by_stem(self.words)

    @cached_property
    def _names_by_stem(self) -> dict[str, str]:
        return self._by_stem({word: name or word.title() for word, name in self.names.items()})

    @cached_property
    def _snowball(self) -> Stemmer.Stemmer | None:
        return Stemmer.Stemmer(self.stemmer, 0) if self.stemmer else None

    def _by_stem(self, entries: dict[str, str]) -> dict[str, str]:
        return {self.stem(word): english for word, english in reversed(entries.items()) if english}

    def save(self, language: str) -> None:
        fields = msgspec.structs.asdict(self).items()
        ordered = {name: sorted(v) if isinstance(v, frozenset) else v for name, v in fields}
        _path(language).write_bytes(gzip.compress(msgspec.json.encode(ordered), mtime=0))


@cache
def lexicon_of(language: str) -> Lexicon:
    return msgspec.json.decode(gzip.decompress(_path(language).read_bytes()), type=Lexicon)


def _path(language: str) -> Path:
    return DATA / f"{language}.json.gz"
