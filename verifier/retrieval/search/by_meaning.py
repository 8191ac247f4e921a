"""Search by learned senses: keywords find the candidates, and summary vectors weigh them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from verifier.analysis.knowledge.packing import Floats, unit
from verifier.analysis.knowledge.senses import SenseChoice, Senses
from verifier.analysis.knowledge.word_space import spaced_words, word_spans
from verifier.analysis.languages.glossing import in_english
from verifier.errors import VerifierError
from verifier.linguistics.words import stem
from verifier.model.item import Item, Kind
from verifier.model.profile import FIELD_SEPARATOR
from verifier.retrieval.search.addresses import is_address
from verifier.retrieval.search.finder import LONGEST_QUERY, Finder, Found
from verifier.serving.items import live_items
from verifier.store import Session
from verifier.store.groups import Groups

MOST_EXAMPLES = 20
EVEN = 0.5

_CANDIDATES = 50  # at least, by the query's words, and as many by words close to its meaning
_CLOSE_WORDS = 10
_AVERSION = 0.5


@dataclass(frozen=True)
class Intent:
    """`senses` narrows words to a concept each. `meaning` weighs it against keywords, 0 to 1."""

    words: str = ""
    senses: Mapping[str, int] = field(default_factory=dict)
    more_like: Sequence[str] = ()
    less_like: Sequence[str] = ()
    group: str = ""
    meaning: float = EVEN

    def __post_init__(self) -> None:
        if len(self.words) > LONGEST_QUERY:
            raise VerifierError(f"A query may have at most {LONGEST_QUERY} characters.")
        if len(self.more_like) + len(self.less_like) + len(self.senses) > MOST_EXAMPLES:
            raise VerifierError(f"A search takes at most {MOST_EXAMPLES} items and senses.")
        if not 0 <= self.meaning <= 1:
            raise VerifierError("The weight of meaning is a number from 0 to 1.")

    def after(self, words: str) -> "Intent":
        """Examples and senses were chosen for the last query, which had these words."""
        if not words.strip() or words.lower().split() == self.words.lower().split():
            return self
        kept = set(map(stem, spaced_words(self.words)))
        senses = {word: sense for word, sense in self.senses.items() if stem(word) in kept}
        return Intent(self.words, senses, [], [], "", self.meaning)


def parse_senses(choices: Sequence[str]) -> dict[str, int]:
    """From `bank=12`."""
    senses = {}
    for word, _, concept in (choice.partition("=") for choice in choices):
        if not (concept.isdecimal() and len(concept) < 9):
            raise VerifierError("A sense is a word and its concept's number, as in bank=12.")
        senses[word.strip().lower()] = int(concept)
    return senses


def text_of(item: Item) -> str:
    return FIELD_SEPARATOR.join(filter(None, (item.title, item.text, ", ".join(item.tags))))


class MeaningSearch:
    """One intent. An example that is not live says nothing, and is passed over."""

    def __init__(self, session: Session, senses: Senses, intent: Intent) -> None:
        self._session, self._senses, self._intent = session, senses, intent
        self._narrowed = dict(self._entry(*choice) for choice in intent.senses.items())
        members = session.of(Groups).members(intent.group) if intent.group else []
        if intent.group and not members:
            raise VerifierError(f"There is no saved group named “{intent.group}”.")
        self._examples = {*intent.more_like, *intent.less_like, *members}
        reading = self._read(intent.words)
        is_open = ~np.isin(reading.rows, list(self._narrowed))
        said = senses.meanings(reading)[is_open].sum(axis=0)
        chosen = senses.sense_vectors[list(self._narrowed.values())].sum(axis=0)
        liked = self._summary([*intent.more_like, *members])
        self.vector = unit(
            unit(said + chosen) + liked - _AVERSION * self._summary(intent.less_like)
        )

    def find(self, finder: Finder, kinds: Collection[Kind] = (), limit: int = 20) -> list[Found]:
        """Scores run up to 1. The examples themselves are left out."""
        most = max(limit, _CANDIDATES) + len(self._examples)
        by_words = finder.find(self._session, self._intent.words, kinds=kinds, limit=most)
        best = max((found.score for found in by_words), default=0) or 1
        keywords = {found.state.original: found.score / best for found in by_words}
        # Without words there is only meaning to go by.
        weight = self._intent.meaning if self._intent.words.strip() else 1
        if "://" in self._intent.words and is_address(self._intent.words.strip()):
            return by_words
        nearby = []
        if weight and self.vector.any():
            nearby = finder.find(self._session, self._close_words(), kinds=kinds, limit=most)
        results = []
        for key, found in {f.state.original: f for f in (*nearby, *by_words)}.items():
            reading = self._read(in_english(text_of(found.item), found.state.language))
            if self._examples.isdisjoint((key, found.item.id)) and not self._contradicts(reading):
                likeness = float(unit(self._senses.meanings(reading).sum(axis=0)) @ self.vector)
                score = (1 - weight) * keywords.get(key, 0) + weight * likeness
                results.append(found._replace(score=score))
        kept = [found for found in results if found.score > 0 or found.state.original in keywords]
        return sorted(kept, key=lambda found: -found.score)[:limit]

    def _entry(self, word: str, concept: int) -> tuple[int, int]:
        row = self._senses.row_of(word)
        concepts = [sense.exemplar for sense in self._senses.semantic.of(row)]
        if concept not in concepts:
            raise VerifierError(f"“{word[:50]}” has no sense {concept} in the active senses.")
        return row, int(self._senses.semantic.starts[row]) + concepts.index(concept)

    def _read(self, text: str) -> SenseChoice:
        """Keywords find every form of a narrowed word, so each is read as that word."""
        narrowed = {stem(word): word for word in self._intent.senses}
        parts, done = list[str](), 0
        for start, end in word_spans(text) if narrowed else ():
            if word := narrowed.get(stem(text[start:end])):
                parts += text[done:start], word
                done = end
        return self._senses.read("".join(parts) + text[done:])

    def _summary(self, ids: Sequence[str]) -> Floats:
        items = live_items(self._session, ids)
        summaries = (self._senses.summary(text_of(item)) for item in items.values())
        return unit(sum(summaries, np.zeros_like(self._senses.space.usual)))

    def _close_words(self) -> str:
        """Common words near the vector, so that an item need not use the query's own."""
        space = self._senses.space
        closeness = space.vectors @ self.vector * space.weights * np.log1p(space.counts) ** 0.5
        close = [space.words[row] for row in np.argsort(-closeness)[:_CLOSE_WORDS]]
        return " ".join([*close, *(space.words[row] for row in self._narrowed)])[:LONGEST_QUERY]

    def _contradicts(self, reading: SenseChoice) -> bool:
        """Whether the text uses a narrowed word, and never in the sense that is wanted."""
        chosen = reading.chosen
        return any(row in reading.rows and at not in chosen for row, at in self._narrowed.items())
