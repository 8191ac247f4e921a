"""Finds live stored items by their words."""

import threading
from collections.abc import Collection
from itertools import islice
from typing import NamedTuple

from verifier.errors import VerifierError
from verifier.linguistics.words import terms, typed_terms
from verifier.model.item import Item, Kind
from verifier.retrieval.follower import Follower
from verifier.retrieval.search.addresses import at_address, is_address
from verifier.retrieval.search.postings import Postings, Readings
from verifier.retrieval.search.readings import readings
from verifier.serving.items import live_items
from verifier.store import Session
from verifier.store.items import ItemState

LONGEST_QUERY = 1000
SEARCHED_ITEMS = 200_000
_MOST_WORDS_FOR_THE_DATABASE = 100


class Found(NamedTuple):
    item: Item
    state: ItemState
    score: float


class Finder:
    """Keep one for each store: its first search builds an index, later ones catch up from the log.

    The index stays in memory, so a purge has nothing to erase. Threads may share a finder.
    """

    def __init__(self, capacity: int = SEARCHED_ITEMS) -> None:
        self._postings = Postings(capacity)
        self._follower = Follower(capacity)
        self._lock = threading.Lock()

    def find(
        self,
        session: Session,
        query: str,
        *,
        kinds: Collection[Kind] = (),
        limit: int = 20,
        every_word: bool = False,
    ) -> list[Found]:
        """The best matches, one for each text. An item whose id is the query comes first.

        A web address finds the item that has it, and nothing by its words.
        """
        if len(query) > LONGEST_QUERY:
            raise VerifierError(f"A query may have at most {LONGEST_QUERY} characters.")
        kinds, words, named = kinds or tuple(Kind), query, query.strip()
        if is_address(named):
            addressed = at_address(session, named)
            if addressed or "://" in named:
                words, named = "", addressed.id if addressed else named
        with self._lock:
            postings, asked = self._prepared(session, words)
            ranked = postings.ranked(asked, kinds, every_word=every_word)
        best: dict[str, tuple[ItemState, float]] = {}
        scores = {} if "\0" in query else {named: 0.0}
        scores |= islice(ranked, limit)
        while scores and len(best) < limit:
            states = session.items.get(scores)
            for state in filter(None, map(states.get, scores)):
                if state.is_searchable and state.kind in kinds and len(best) < limit:
                    best.setdefault(state.original, (state, scores[state.id]))
            scores = dict(islice(ranked, limit))
        items = live_items(session, (state.id for state, _ in best.values()))
        return [Found(items[s.id], s, score) for s, score in best.values() if s.id in items]

    def catch_up(self, session: Session) -> None:
        """Do ahead of time what the next search would have to do first."""
        with self._lock:
            self._catch_up(session)

    def _prepared(self, session: Session, query: str) -> tuple[Postings, Readings]:
        self._catch_up(session)
        return self._postings, _read(query, self._postings.languages)

    def _catch_up(self, session: Session) -> None:
        with self._follower.catching_up(session) as (changed, live):
            if changed or live:
                live.sort(key=lambda item: item.recency)
                self._postings.update(changed, session.gists.entries(live, as_spelt=True))


class OneOffFinder(Finder):
    """For a process that asks once: the database picks out the items that have any of the words."""

    def _prepared(self, session: Session, query: str) -> tuple[Postings, Readings]:
        sizes = session.gists.sizes()
        asked = _read(query, sizes)
        if len(keys := set[int]().union(*asked)) > _MOST_WORDS_FOR_THE_DATABASE:
            return super()._prepared(session, query)
        postings = Postings(SEARCHED_ITEMS, sum(sizes.values()), list(keys))
        found = session.gists.with_any(keys, self._follower.routes)
        postings.update((), sorted(found, key=lambda entry: entry.recency))
        return postings, asked


def _read(query: str, languages: Collection[str]) -> Readings:
    asked: Readings = {keys: ["en"]} if (keys := frozenset(typed_terms(query))) else {}
    for language in sorted({"en", *languages}):
        for keys in filter(None, (frozenset(terms(each)) for each in readings(query, language))):
            asked.setdefault(keys, []).append(language)
    return asked
