"""The verifier from Python."""

from collections.abc import Iterable, Mapping
from contextlib import closing, suppress
from datetime import datetime
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any, Self

from threadpoolctl import ThreadpoolController

from verifier.audit.audits import update_frame
from verifier.engine import Engine
from verifier.errors import VerifierError
from verifier.front.top import FrontPage, TopStory
from verifier.ingest import Ingest
from verifier.lifecycle.editions import edition_of
from verifier.model.decision import Decision, pair_id
from verifier.model.item import Item, kinds_named
from verifier.readers import ItemError, Outcome, Record, Refusal, Skip, parse_item, read_inputs
from verifier.readers.batches import in_batches
from verifier.readers.unfinished import as_draft
from verifier.requests import Result
from verifier.retrieval.collection import Collection
from verifier.serving.box import Wanted, related_decisions
from verifier.serving.opening import open_store
from verifier.settings import Settings
from verifier.store import StoreUnavailableError
from verifier.suggestions import Suggestion, suggest

ItemLike = Item | Mapping[str, object]


class Verifier:
    """A store and the ingest that fills it. Keyword arguments are settings."""

    def __init__(self, db: str | Path | None = None, **settings: Any) -> None:
        self._settings = Settings.load(db=db and str(db), **settings)
        self._store = open_store(self._settings.db)
        self._front_page = FrontPage()

    @cached_property
    def _ingest(self) -> Ingest:
        """Reading needs neither the models nor the index."""
        return Ingest(self._store, Engine.load(self._settings), self._settings.index_size)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        with closing(self._store), suppress(StoreUnavailableError):
            if "_ingest" in vars(self):  # So that a first report need not read all that was added.
                update_frame(self._store)

    def add(self, items: Iterable[ItemLike]) -> Result:
        """Store, pair and judge items. Bad ones end up in the result's `refusals`."""
        return self._process(_read(item, number) for number, item in enumerate(items, 1))

    def run(self, *inputs: str | Path) -> Result:
        """The same for files and folders, in any input format."""
        outcomes = read_inputs(list(map(str, inputs)), partial(edition_of, self._store))
        return self._process(outcomes)

    def related(
        self,
        item_id: str,
        language: str | None = None,
        *,
        kind: Iterable[str] | None = None,
        source: Iterable[str] = (),
        not_source: Iterable[str] = (),
        days: float | None = None,
        min_score: float | None = None,
        limit: int | None = None,
    ) -> list[Decision]:
        """The item's related box, as PASSED decisions, best first. Name one source, or several."""
        sources = (
            [each] if isinstance(each, str) else list(each or ()) for each in (source, not_source)
        )
        wanted = Wanted(kinds_named(kind), language, next(sources), next(sources), days, min_score)
        with self._store.reading() as session:
            return related_decisions(session, item_id, wanted, limit)

    def suggest(
        self,
        draft: ItemLike | str,
        kind: str | None = None,
        limit: int = 10,
        archive: bool = False,
    ) -> list[Suggestion]:
        """What would go with an item that is not stored, or with bare text. Nothing is kept."""
        return suggest(self._ingest, as_draft(draft), kinds_named(kind), limit, archive)

    def explain(self, seed: str, candidate: str) -> Decision:
        """The decision in force or, for a pair never judged, a fresh one, which has no `seq`."""
        with self._store.reading() as session:
            history = session.decisions.history(pair_id(seed, candidate))
        return history[-1] if history else self._ingest.judge(seed, candidate)

    def stories(self) -> dict[str, list[str]]:
        """Each story's seeds, in order of arrival."""
        members: dict[str, list[str]] = {}
        with self._store.reading() as session:
            for item_id, story in session.stories.membership():
                members.setdefault(story, []).append(item_id)
        return members

    def top(
        self,
        at: str | datetime | None = None,
        hours: float = 24,
        limit: int = 10,
        category: str | None = None,
        language: str | None = None,
    ) -> list[TopStory]:
        """The top stories' cards, best first, as of `at` or of the newest report."""
        with self._store.reading() as session:
            return self._front_page.top(
                session, at=at, hours=hours, limit=limit, category=category, language=language
            )

    def _process(self, outcomes: Iterable[Outcome]) -> Result:
        result = Result()
        for batch in in_batches(outcomes, self._settings.bulk_batch_size):
            result.refusals += [outcome for outcome in batch if isinstance(outcome, Refusal)]
            result.skips += [outcome for outcome in batch if isinstance(outcome, Skip)]
            ingest = self._ingest
            # The work is many small products, which threads only slow down.
            with _thread_pools().limit(limits=1, user_api="blas"):
                result.extend(ingest.process([o for o in batch if isinstance(o, Record)]))
        result.extend(self._ingest.tend(fully=True))
        return result


def verify(seed: ItemLike, candidate: ItemLike, **settings: Any) -> Decision:
    """Judge one pair without a store, against the shipped background statistics."""
    items = [item if isinstance(item, Item) else parse_item(item) for item in (seed, candidate)]
    if items[0].id == items[1].id:
        raise VerifierError("The two items need different ids.")
    engine = Engine.load(Settings.load(**settings))
    collection = Collection((Record(item.id, item) for item in items), engine.analyzer)
    return engine.chain.judge(collection.pair(items[0].id, items[1].id))


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


def _read(item: ItemLike, number: int) -> Record | Refusal:
    try:
        return Record(f"item {number}", item if isinstance(item, Item) else parse_item(item))
    except ItemError as error:
        return Refusal(f"item {number}", str(error))
