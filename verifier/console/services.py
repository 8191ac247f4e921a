"""What handlers work with: the settings, the store, word search and one shared pipeline."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated

from fastapi import Depends, Request

from verifier.console.lookup import not_shown
from verifier.console.settings import ConsoleSettings
from verifier.engine import Engine
from verifier.errors import VerifierError
from verifier.model.item import Item
from verifier.pipeline import batch, queries
from verifier.pipeline.pipeline import Pipeline
from verifier.retrieval.search import Finder
from verifier.store import Store


class Services:
    def __init__(
        self, settings: ConsoleSettings, store: Store, engine: Engine | None = None
    ) -> None:
        self.settings = settings
        self.store = store
        self.finder = Finder()
        self._engine = engine
        self._pipeline: Pipeline | None = None
        self._lock = threading.RLock()

    @contextmanager
    def pipeline(self) -> Iterator[Pipeline]:
        """One thread at a time. The first use loads the models and the index."""
        with self._lock:
            if self._pipeline is None:
                with self.store.reading() as session:
                    engine = self._engine or Engine.load(self.settings, session)
                self._pipeline = Pipeline(self.store, engine, self.settings.index_size)
            yield self._pipeline

    def carry_out(self, requests: Sequence[batch.Request]) -> batch.Result:
        """Commit an editor's requests, and raise the first refusal."""
        with self.pipeline() as pipeline:
            result = pipeline.process(requests)
        if result.refusals:
            cause = result.refusals[0].cause
            raise VerifierError(f"{cause[0].upper()}{cause[1:]}.")
        return result

    def live_item(self, item_id: str) -> Item:
        if item := self.live_items([item_id]).get(item_id):
            return item
        raise not_shown(item_id)

    def live_items(self, ids: Iterable[str]) -> dict[str, Item]:
        """Those of the items that may be shown now."""
        with self.store.reading() as session:
            return queries.live_items(session, ids)


async def _services(request: Request) -> Services:
    services: Services = request.app.state.services
    return services


Served = Annotated[Services, Depends(_services)]
