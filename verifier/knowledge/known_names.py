"""Names that a newsroom has accepted, with their aliases."""

import hashlib
from collections.abc import Iterator, Sequence
from enum import StrEnum

import msgspec

from verifier.linguistics.words import WORD, Span, fold


class NameKind(StrEnum):
    PERSON = "person"
    PLACE = "place"
    ORGANIZATION = "organization"


class KnownName(msgspec.Struct, frozen=True):
    kind: NameKind
    name: str
    aliases: tuple[str, ...] = ()


def name_words(name: str) -> tuple[str, ...]:
    return tuple(map(fold, WORD.findall(name)))


class KnownNames:
    def __init__(self, names: Sequence[KnownName] = ()) -> None:
        self.names = tuple(names)
        self.digest = hashlib.sha256(self.to_bytes()).hexdigest()[:8]
        self._by_words = {
            words: known
            for known in self.names
            for form in (known.name, *known.aliases)
            if (words := name_words(form))
        }
        self._sizes = sorted({len(words) for words in self._by_words}, reverse=True)
        self._first_words = {words[0] for words in self._by_words}

    def mentions(self, text: str) -> Iterator[tuple[KnownName, Span]]:
        """In reading order, longest first. A name is written with at least one capital."""
        words = list(WORD.finditer(text)) if self.names else []
        plain = [fold(word[0]) for word in words]
        for first in (at for at, word in enumerate(plain) if word in self._first_words):
            for size in (size for size in self._sizes if first + size <= len(words)):
                start, end = words[first].start(), words[first + size - 1].end()
                known = self._by_words.get(tuple(plain[first : first + size]))
                if known and not text[start:end].islower():
                    yield known, (start, end)

    @classmethod
    def from_bytes(cls, content: bytes) -> "KnownNames":
        return cls(msgspec.json.decode(content, type=list[KnownName]))

    def to_bytes(self) -> bytes:
        return msgspec.json.encode(self.names)
