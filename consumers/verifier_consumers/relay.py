"""Publishes the log, in order, from whichever worker holds the lease."""

import logging
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from functools import partial

import msgspec

from verifier.model.decision import Decision
from verifier.model.events import (
    CopyChange,
    Event,
    ReviewDue,
    Ruling,
    StoryMerge,
    StoryMove,
    ThreadMove,
    Verdict,
)
from verifier.serving.turns import Turn
from verifier.store import Store
from verifier.store.progress import RELAY
from verifier_consumers.broker import LARGEST_VALUE, Outgoing, Publisher
from verifier_consumers.health import OUTAGES, Health, StoppedError
from verifier_consumers.metrics import Metrics
from verifier_consumers.settings import KafkaSettings

_PAGE = 500
# How soon the leader sees what other processes have logged, and the others a free lease.
_LEADER_PAUSE, _FOLLOWER_PAUSE = 0.1, 0.5
_LAST_PAGES_SECONDS = 10

log = logging.getLogger(__name__)


def publications(events: Iterable[Event], settings: KafkaSettings) -> Iterator[Outgoing]:
    encode = msgspec.json.encode
    for event in events:
        if isinstance(event, Decision):
            if len(value := encode(event)) > LARGEST_VALUE:
                value = encode(event.unquoted())
            bare = partial(_without, event, "breakdown")
            yield Outgoing(settings.decisions_topic, event.seed.encode(), value, shortened=bare)
        elif isinstance(event, StoryMove | CopyChange):
            yield Outgoing(settings.stories_topic, event.item.encode(), encode(event))
        elif isinstance(event, ThreadMove):
            yield Outgoing(settings.stories_topic, event.story.encode(), encode(event))
        elif isinstance(event, StoryMerge):
            yield Outgoing(settings.stories_topic, event.merged.encode(), encode(event))
        elif isinstance(event, Verdict | ReviewDue):
            yield Outgoing(settings.stories_topic, event.seed.encode(), encode(event))
        elif isinstance(event, Ruling):
            key = event.item or event.story or ""
            bare = partial(_without, event, "moved")  # each move has a message of its own
            yield Outgoing(settings.stories_topic, key.encode(), encode(event), shortened=bare)


def _without(event: Event, part: str) -> bytes:
    return msgspec.json.encode(msgspec.structs.replace(event, **{part: ()}))


class Relay:
    def __init__(
        self, settings: KafkaSettings, store: Store, health: Health, metrics: Metrics
    ) -> None:
        self._settings = settings
        self._store = store
        self._health = health
        self._metrics = metrics
        self._publisher = Publisher(settings)
        self._turn = Turn(RELAY, settings.session_timeout)
        self._was_ours = False
        self._page = _PAGE

    def run(self, worker_done: threading.Event) -> None:
        with closing(self._publisher), suppress(StoppedError, *OUTAGES):
            while not worker_done.is_set():
                if not self._health.patiently("relay", self.step):
                    worker_done.wait(_LEADER_PAUSE if self._turn.lease else _FOLLOWER_PAUSE)
            deadline = time.monotonic() + _LAST_PAGES_SECONDS
            while self.step() and time.monotonic() < deadline:
                pass
            with self._store.bookkeeping() as session:
                self._turn.give_up(session)

    def step(self) -> bool:
        """Publish a page if it is our turn. Returns whether the cursor moved."""
        with self._store.bookkeeping() as session:
            lease = self._turn.claim(session)
            self._report()
            if not lease:
                return False
            events, seq = session.log.page(lease.seq, self._page, with_quiet=False)
        if seq == lease.seq:
            return False
        outgoing = list(publications(events, self._settings))
        self._publisher.deliver(outgoing)
        for message in outgoing:
            self._metrics.published.labels(message.topic).inc()
        with self._store.bookkeeping() as session:
            self._turn.advance(session, seq)
        # A page that outlasts the lease would otherwise pass from worker to worker for ever.
        self._page = min(_PAGE, 2 * self._page) if self._turn.lease else max(1, self._page // 4)
        return True

    def _report(self) -> None:
        if bool(self._turn.lease) != self._was_ours:
            self._was_ours = not self._was_ours
            log.info("This worker %s the relay", "is now" if self._was_ours else "is no longer")
            self._metrics.is_relay.set(self._was_ours)
