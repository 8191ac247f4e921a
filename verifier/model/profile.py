"""What analysis found in an item: everything that rules may look at.

Spans count characters of `Profile.content`, the item's fields end to end.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from enum import StrEnum
from functools import cached_property
from itertools import accumulate
from typing import Any, TypeVar

import msgspec
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from verifier.linguistics.calendar import WEEKDAYS
from verifier.linguistics.generalization import Parse
from verifier.linguistics.sounds import has_case, sound_of
from verifier.linguistics.syntax import Phrase, Token
from verifier.linguistics.word_sense import WordSense
from verifier.linguistics.words import Span, term, terms
from verifier.model.gloss import Gloss
from verifier.model.item import Item
from verifier.model.mentions import DateMention, Name, PlaceMention, Quantity, Topic, Zone

Key = TypeVar("Key")

_WEEKDAY_TERMS = frozenset(map(term, WEEKDAYS))

FIELD_SEPARATOR = "\n\n"
DIMENSIONS = 384
NO_EMBEDDING = bytes(DIMENSIONS)
_LONGEST_EXTRA_KEPT = 4000
TERM = np.dtype(
    [("key", "<u4"), ("start", "<u4"), ("length", "u1"), ("count", "u1"), ("zone", "u1")]
)


def fields_of(item: Item) -> dict[str, str]:
    tags = {f"tags.{number}": tag for number, tag in enumerate(item.tags)}
    labels = {"location": item.location or "", "category": item.category or ""}
    return {"title": item.title, "text": item.text, **tags, **labels}


class Gate(StrEnum):
    """Why a pair is decided whatever its score."""

    TOO_LITTLE_TEXT = "too_little_text"
    UNSUPPORTED_LANGUAGE = "unsupported_language"
    AWAITING_MODEL = "awaiting_model"
    WITHDRAWN = "withdrawn"
    EDITOR = "editor"
    CAME_INSIDE = "came_inside"


# An item behind one of these is read again once its language can be judged.
LANGUAGE_GATES = Gate.UNSUPPORTED_LANGUAGE, Gate.AWAITING_MODEL


class Profile(Struct, frozen=True, dict=True, eq=False):
    item: Item
    version: str
    text_key: str
    gate: Gate | None
    headline: Span
    file_photo: Span | None
    packed_terms: bytes
    packed_word_pairs: bytes
    packed_embedding: bytes
    tokens: tuple[Token, ...]
    phrases: tuple[Phrase, ...]
    people: tuple[Name, ...]
    organizations: tuple[Name, ...]
    sites: tuple[Name, ...]
    places: tuple[PlaceMention, ...]
    quantities: tuple[Quantity, ...]
    dates: tuple[DateMention, ...]
    topics: tuple[Topic, ...]
    senses: tuple[WordSense, ...] = ()
    # Those of which the text does not show what kind of thing they name.
    other_names: tuple[Name, ...] = ()
    # In another language, names' words and terms' keys are those of the gloss. Spans never are.
    language: str = "en"
    gloss: Gloss | None = None

    @property
    def is_unread(self) -> bool:
        return self.gate in LANGUAGE_GATES

    @cached_property
    def content(self) -> str:
        return FIELD_SEPARATOR.join(fields_of(self.item).values())

    @cached_property
    def terms(self) -> NDArray[np.void]:
        """One `TERM` row for each distinct content word, sorted by key."""
        return np.frombuffer(self.packed_terms, TERM)

    @cached_property
    def word_pairs(self) -> NDArray[np.void]:
        """The same for each two content words that stand side by side."""
        return np.frombuffer(self.packed_word_pairs, TERM)

    @cached_property
    def embedding(self) -> NDArray[np.float32]:
        return unpack_embedding(self.packed_embedding)

    @cached_property
    def parse(self) -> Parse:
        return Parse(self.tokens, self.phrases)

    @cached_property
    def passages(self) -> tuple[list[Token], list[Token]]:
        """The words of the headline, and those of the lead."""
        words = [token for token in self.tokens if token.lemma[:1].isalnum()]
        cut = bisect_right(words, self.headline[1], key=lambda token: token.end)
        return words[:cut], words[cut:]

    @cached_property
    def names(self) -> tuple[Name, ...]:
        """Of every kind."""
        return *self.people, *self.organizations, *self.sites, *self.other_names

    @cached_property
    def names_by_term(self) -> dict[int, list[Name]]:
        return _grouped(self.names, lambda name: name.terms)

    @cached_property
    def place_terms(self) -> frozenset[int]:
        """Also of the wider place that may follow one, as in "Leeds, England"."""
        words = [self.in_english(mention.span) for mention in self.places]
        words += [
            wider
            for mention in self.places
            for wider in (mention.place.region, mention.place.country)
            if self.content.startswith(f", {wider}", mention.span[1])
        ]
        return frozenset(terms(" ".join(words)))

    @cached_property
    def setting_terms(self) -> frozenset[int]:
        """The words for where and when, which only the rules on places and time may count."""
        return self.place_terms | _WEEKDAY_TERMS

    @cached_property
    def subjects(self) -> dict[tuple[str, ...], Topic]:
        """The taxonomy paths spoken of: whoever mentions a node speaks of those above it too."""
        return {
            topic.path[:depth]: topic
            for topic in reversed(self.topics)
            for depth in range(1, len(topic.path) + 1)
        } | {topic.path: topic for topic in self.topics}

    @cached_property
    def nouns(self) -> frozenset[int]:
        """The term keys of the nouns in the headline and the lead."""
        return frozenset(term(token.lemma) for token in self.tokens if token.tag.startswith("NN"))

    @cached_property
    def people_by_initial(self) -> dict[str, list[Name]]:
        """By the first letter of the surname, which survives misspelling."""
        return _grouped(self.people, lambda name: [name.words[-1][0]])

    @cached_property
    def names_by_form(self) -> dict[str, list[Name]]:
        """Organizations and other names by their initials, or by their only word."""
        return _grouped((*self.organizations, *self.other_names), lambda name: name.aliases)

    @cached_property
    def _possible_names(self) -> dict[str, list[tuple[str, Span, Zone]]]:
        """By their consonants: the words of names, and the lead's where no capital shows a name."""
        words = [(word, name.span, name.zone) for name in self.names for word in name.words]
        if self.gloss and not has_case(
            self.quote(self.headline)[:1] + self.quote(self.headline)[-1:]
        ):
            for _, start, length, _, zone in self.terms[self.terms["zone"] < Zone.BODY].tolist():
                span = start, start + length
                words.append((self.quote(span), span, Zone(zone)))
        found: dict[str, list[tuple[str, Span, Zone]]] = {}
        for entry in words:
            found.setdefault(sound_of(entry[0]).frame, []).append(entry)
        return found

    @cached_property
    def _field_starts(self) -> tuple[list[str], list[int]]:
        fields = fields_of(self.item)
        lengths = (len(text) + len(FIELD_SEPARATOR) for text in fields.values())
        return list(fields), list(accumulate(lengths, initial=0))

    def sounding_like(self, word: str, written: str) -> Iterator[tuple[str, Span, Zone]]:
        """Its names that sound like `word`, which the other text has `written` so."""
        sound = sound_of(word)
        for ours, span, zone in self._possible_names.get(sound.frame, ()):
            has_vowels = has_case(written) and has_case(self.quote(span))
            if sound.is_like(sound_of(ours), has_vowels=has_vowels):
                yield ours, span, zone

    def quote(self, span: Span) -> str:
        return self.content[span[0] : span[1]]

    def in_english(self, span: Span) -> str:
        return self.gloss.of(span) if self.gloss else self.quote(span)

    def locate(self, span: Span) -> tuple[str, int, int, str]:
        """A span as a field of the item, offsets within that field, and the text there."""
        names, starts = self._field_starts
        number = bisect_right(starts, span[0]) - 1
        start, end = span[0], min(span[1], starts[number + 1] - len(FIELD_SEPARATOR))
        return names[number], start - starts[number], end - starts[number], self.content[start:end]

    def span_of(self, field: str) -> Span:
        names, starts = self._field_starts
        number = names.index(field)
        return starts[number], starts[number + 1] - len(FIELD_SEPARATOR)

    def without_large_extra(self) -> "Profile":
        """To keep in memory, never to save: `extra` may run to megabytes."""
        if len(repr(self.item.extra)) <= _LONGEST_EXTRA_KEPT:
            return self
        return msgspec.structs.replace(self, item=self.item.model_copy(update={"extra": None}))

    def pack(self) -> bytes:
        """The profile without its item, which is stored on its own."""
        return msgspec.msgpack.encode(self, enc_hook=lambda item: None)

    @staticmethod
    def unpack(packed: bytes, item: Item) -> "Profile":
        def restore_item(expected: type, stored: Any) -> Item:
            return item

        return msgspec.msgpack.decode(packed, type=Profile, dec_hook=restore_item)


def _grouped(names: Iterable[Name], keys: Callable[[Name], Iterable[Key]]) -> dict[Key, list[Name]]:
    groups: dict[Key, list[Name]] = {}
    for name in names:
        for key in keys(name):
            groups.setdefault(key, []).append(name)
    return groups


def pack_embedding(vector: NDArray[np.float32]) -> bytes:
    return np.round(vector * 127 / (np.abs(vector).max() or 1)).astype(np.int8).tobytes()


def unpack_embedding(packed: bytes) -> NDArray[np.float32]:
    vector = np.frombuffer(packed, np.int8).astype(np.float32)
    vector /= np.linalg.norm(vector) or 1
    return vector
