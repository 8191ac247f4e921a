"""Word statistics of general news, which stand in until a store has its own."""

import gzip
import hashlib
import re
from collections import Counter
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import msgspec

from verifier.linguistics.words import WORD, fold, stem, term

SHIPPED = Path(__file__).parent / "data" / "background.json.gz"

_FEWEST_DOCUMENTS = 4
_MID_SENTENCE_WORD = re.compile(r"(?<=[a-z,] )[^\W\d_]+")
_TWO_CAPITALS = re.compile(r"(?=\b([A-Z][a-z]+) ([A-Z][\w'’-]+)\b(?! [A-Z]))")
_SPEAKER = re.compile(r"[,.”\"] ([A-Z][\w'’-]+) (?:said|says|told|added|wrote)\b")


class Background(msgspec.Struct, frozen=True):
    """`ordinary_words` are mostly written in lower case; `frequencies` are documents by stem."""

    documents: int
    frequencies: dict[str, int]
    ordinary_words: frozenset[str]
    given_names: frozenset[str]
    surnames: frozenset[str]

    @classmethod
    def count(cls, texts: Iterable[str]) -> "Background":
        documents = 0
        frequencies: Counter[str] = Counter()
        spellings: Counter[str] = Counter()
        speaking: Counter[str] = Counter()
        full_names: Counter[tuple[str, str]] = Counter()
        before_a_name: Counter[str] = Counter()
        before_a_speaker: Counter[str] = Counter()
        for text in texts:
            documents += 1
            frequencies.update({stem(word) for word in set(WORD.findall(text)) if term(word)})
            spellings.update(set(_MID_SENTENCE_WORD.findall(text)))
            # Reporters give a full name once, then quote the surname alone.
            speakers = set(_SPEAKER.findall(text))
            speaking.update(speakers)
            names = set(_TWO_CAPITALS.findall(text))
            full_names.update(name for name in names if name[1] in speakers)
            before_a_name.update({first for first, _ in names})
            before_a_speaker.update({first for first, last in names if last in speakers})
        ordinary = {
            fold(word)
            for word, count in spellings.items()
            if word.islower() and count >= max(3, spellings[word.capitalize()] / 2)
        }
        given = {
            fold(word)
            for word, count in before_a_speaker.items()
            if count >= before_a_name[word] / 25
            and spellings[word.lower()] <= spellings[word] * (5 if count > 30 else 0.2)
        }
        # Firms speak too, but have no first name.
        introduced: Counter[str] = Counter()
        for (first, last), count in full_names.items():
            if fold(first) in given or fold(first) not in ordinary:
                introduced[last] += count
        surnames = {
            fold(word)
            for word, count in speaking.items()
            if count >= max(2, spellings[word] / 30) and introduced[word] >= count / 3
        }
        frequent = {word: n for word, n in frequencies.items() if n >= _FEWEST_DOCUMENTS}
        return cls(documents, frequent, *map(frozenset, (ordinary, given, surnames)))

    def save(self, path: Path) -> None:
        path.write_bytes(gzip.compress(msgspec.json.encode(self, order="sorted"), mtime=0))


@cache
def shipped_background() -> Background:
    return msgspec.json.decode(gzip.decompress(SHIPPED.read_bytes()), type=Background)


@cache
def background_digest() -> str:
    return hashlib.sha256(SHIPPED.read_bytes()).hexdigest()[:8]
