"""Names that a newsroom has accepted, with their aliases."""

import hashlib
from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import Annotated

import msgspec

from verifier.errors import VerifierError
from verifier.linguistics.words import FUNCTION_WORDS, WORD, Span, fold


class NameKind(StrEnum):
    PERSON = "person"
    PLACE = "place"
    ORGANIZATION = "organization"


class KnownName(msgspec.Struct, frozen=True):
    kind: NameKind
    name: str
    aliases: tuple[str, ...] = ()


class _NamesFile(msgspec.Struct):
    format: Annotated[int, msgspec.Meta(ge=1, le=1)]
    names: tuple[KnownName, ...]


def name_words(name: str) -> tuple[str, ...]:
    return tuple(map(fold, WORD.findall(name)))


class KnownNames:
    def __init__(self, names: Sequence[KnownName] = ()) -> None:
        self.names = tuple(names)
        self.digest = hashlib.sha256(msgspec.json.encode(self.names)).hexdigest()[:8]
        self._by_words = {
            words: known
            for known in self.names
            for form in (known.name, *known.aliases)
            if (words := name_words(form))
        }
        self._sizes = sorted({len(words) for words in self._by_words}, reverse=True)
        self._first_words = {words[0] for words in self._by_words}

    def find(self, form: str) -> KnownName | None:
        """The name that this is, or is an alias of."""
        return self._by_words.get(name_words(form))

    def mentions(self, text: str) -> Iterator[tuple[KnownName, Span]]:
        """In reading order, longest first."""
        words = list(WORD.finditer(text)) if self.names else []
        plain = [fold(word[0]) for word in words]
        for first in (at for at, word in enumerate(plain) if word in self._first_words):
            for size in (size for size in self._sizes if first + size <= len(words)):
                start, end = words[first].start(), words[first + size - 1].end()
                known = self._by_words.get(tuple(plain[first : first + size]))
                if known and _is_written_as_a_name(text[start:end]):
                    yield known, (start, end)

    @classmethod
    def from_bytes(cls, content: bytes) -> "KnownNames":
        try:
            return cls(msgspec.json.decode(content, type=_NamesFile).names)
        except msgspec.DecodeError as error:
            raise VerifierError(f"Cannot use the names: {error}") from None

    def to_bytes(self) -> bytes:
        return msgspec.json.encode(_NamesFile(1, self.names))


def _is_written_as_a_name(words: str) -> bool:
    """With a capital and on one line. "WHO" is a name where "Who" is not."""
    if fold(words) in FUNCTION_WORDS:
        return words.isupper()
    return not words.islower() and "\n" not in words
