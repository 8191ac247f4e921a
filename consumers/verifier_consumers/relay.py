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
    Verdict,
)
from verifier.store import Store
from verifier.store.progress import Lease, Progress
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
    """The cursor moves only after delivery, so a crash repeats a page and never skips one."""

    def __init__(
        self, settings: KafkaSettings, store: Store, health: Health, metrics: Metrics
    ) -> None:
        self._settings = settings
        self._store = store
        self._health = health
        self._metrics = metrics
        self._publisher = Publisher(settings)
        self._held: Lease | None = None
        self._seen: Lease | None = None
        self._seen_at = 0.0
        self._page = _PAGE

    def run(self, worker_done: threading.Event) -> None:
        with closing(self._publisher), suppress(StoppedError, *OUTAGES):
            while not worker_done.is_set():
                if not self._health.patiently("relay", self.step):
                    worker_done.wait(_LEADER_PAUSE if self._held else _FOLLOWER_PAUSE)
            deadline = time.monotonic() + _LAST_PAGES_SECONDS
            while self.step() and time.monotonic() < deadline:
                pass
            if self._held:
                with self._store.bookkeeping() as session:
                    session.of(Progress).release(self._held)

    def step(self) -> bool:
        """Publish a page if it is our turn. Returns whether the cursor moved."""
        with self._store.bookkeeping() as session:
            if not (lease := self._claim(session.of(Progress))):
                return False
            events, seq = session.log.page(lease.seq, self._page, with_quiet=False)
        if seq == lease.seq:
            return False
        outgoing = list(publications(events, self._settings))
        self._publisher.deliver(outgoing)
        for message in outgoing:
            self._metrics.published.labels(message.topic).inc()
        with self._store.bookkeeping() as session:
            self._hold(session.of(Progress).renew(lease, seq))
        # A page that outlasts the lease would otherwise pass from worker to worker for ever.
        self._page = min(_PAGE, 2 * self._page) if self._held else max(1, self._page // 4)
        return True

    def _claim(self, progress: Progress) -> Lease | None:
        """A lease has lapsed when we have watched it stand still, so clocks need not agree."""
        lease = progress.lease()
        if lease != self._seen:
            self._seen, self._seen_at = lease, time.monotonic()
        is_ours, age = lease == self._held, time.monotonic() - self._seen_at
        term = self._settings.session_timeout
        if lease.is_free or age > (term / 4 if is_ours else term):
            self._hold(progress.renew(lease, lease.seq))
        elif not is_ours:
            self._hold(None)
        return self._held

    def _hold(self, lease: Lease | None) -> None:
        if bool(lease) != bool(self._held):
            log.info("This worker %s the relay", "is now" if lease else "is no longer")
            self._metrics.is_relay.set(bool(lease))
        self._held = lease
