"""What handlers work with: the settings, the store, word search and one shared ingest."""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Annotated, Concatenate, ParamSpec

from fastapi import Depends, Request

from verifier.console.replayer import Replayer
from verifier.console.settings import ConsoleSettings
from verifier.engine import Engine
from verifier.front.cards import StoryCard
from verifier.front.top import FrontPage
from verifier.ingest import Ingest
from verifier.model.events import Event
from verifier.model.item import Item
from verifier.retrieval.search import Finder
from verifier.serving.items import live_items, not_shown
from verifier.store import Session, Store

Asked = ParamSpec("Asked")


class Services:
    def __init__(
        self, settings: ConsoleSettings, store: Store, engine: Engine | None = None
    ) -> None:
        self.settings = settings
        self.store = store
        self.finder = Finder()
        self.replayer = Replayer(self.ingest)
        self.front_page = FrontPage()
        self._engine = engine
        self._ingest: Ingest | None = None
        self._lock = threading.RLock()

    @contextmanager
    def ingest(self) -> Iterator[Ingest]:
        """One thread at a time. The first use loads the models and the index."""
        with self._lock:
            if self._ingest is None:
                with self.store.reading() as session:
                    engine = self._engine or Engine.load(self.settings, session)
                self._ingest = Ingest(self.store, engine, self.settings.index_size)
            yield self._ingest

    def act(
        self,
        action: Callable[Concatenate[Session, Asked], list[Event]],
        *arguments: Asked.args,
        **keywords: Asked.kwargs,
    ) -> list[Event]:
        """Commit one of `verifier.editorial`'s actions."""
        with self.store.writing() as session:
            return action(session, *arguments, **keywords)

    def live_item(self, item_id: str) -> Item:
        if item := self.live_items([item_id]).get(item_id):
            return item
        raise not_shown(item_id)

    def live_items(self, ids: Iterable[str], story: str | None = None) -> dict[str, Item]:
        """Those of the items that may be shown now."""
        with self.store.reading() as session:
            return live_items(session, ids, story)

    def card_of(self, story: str) -> StoryCard | None:
        with self.store.reading() as session:
            story = session.stories.resolve(story) or story
            return self.front_page.cards(session, [story]).get(story)


async def _services(request: Request) -> Services:
    services: Services = request.app.state.services
    return services


Served = Annotated[Services, Depends(_services)]
