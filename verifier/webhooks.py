"""Pushes the log to an address that the operator has named, signed as Standard Webhooks."""

import hashlib
import logging
import threading
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from itertools import accumulate

import httpx2
import msgspec
from standardwebhooks import Webhook

from verifier.backoff import asked_pause, backoff, jittered
from verifier.model.events import Event
from verifier.serving.events import public_page
from verifier.serving.turns import Turn
from verifier.settings import WebhookSettings
from verifier.store import Session, Store, StoreUnavailableError
from verifier.store.cursors import Cursor

_EVENTS_A_CALL = 100
_MOST_BYTES = 19_900  # The scheme advises under 20 kB.
_TIMEOUT_SECONDS = 15
_LEASE_SECONDS = 60
_IDLE_PAUSE, _FIRST_PAUSE, _LONGEST_PAUSE = 0.5, 1.0, 600.0

log = logging.getLogger(__name__)


class WebhookSender:
    """In log order, at least once: no call is made until the one before has been accepted."""

    def __init__(self, name: str, settings: WebhookSettings, store: Store) -> None:
        self._name = name
        self._url = str(settings.url.get_secret_value())
        secrets = filter(None, (settings.secret, settings.previous_secret))
        self._signers = [Webhook(secret.get_secret_value()) for secret in secrets]
        self._store = store
        self._turn = Turn(f"webhook:{name}", _LEASE_SECONDS)
        self._attempt = f"webhook attempt:{name}"
        self._size = _EVENTS_A_CALL

    def run(self, stop: threading.Event) -> None:
        pause, failures = 0.0, 0
        with httpx2.Client(timeout=_TIMEOUT_SECONDS) as client:
            while not stop.wait(pause):
                try:
                    pause, failures = 0 if self.step(client) else _IDLE_PAUSE, 0
                except (httpx2.HTTPError, StoreUnavailableError) as error:
                    answer = error.response if isinstance(error, httpx2.HTTPStatusError) else None
                    if answer and answer.status_code == httpx2.codes.GONE:
                        log.error("The webhook %s is gone, and is called no more", self._name)
                        break
                    asked = asked_pause(answer.headers) if answer else 0
                    pause = jittered(backoff(failures, _FIRST_PAUSE, _LONGEST_PAUSE, asked))
                    failures += 1
                    log.warning(
                        "The webhook %s failed (%s); again in %d s",
                        self._name,
                        _cause(error),
                        pause,
                    )
        with suppress(StoreUnavailableError), self._store.bookkeeping() as session:
            self._turn.give_up(session)

    def step(self, client: httpx2.Client) -> bool:
        """Send a page if it is our turn. Returns whether the cursor moved."""
        with self._store.bookkeeping() as session:
            if not (lease := self._turn.claim(session)):
                return False
            events, end = self._page(session, lease.seq)
        if events:
            self._post(client, events)
        if end != lease.seq:
            with self._store.bookkeeping() as session:
                self._turn.advance(session, end)
        return end != lease.seq

    def _page(self, session: Session, after: int) -> tuple[Sequence[Event], int]:
        """A repeated call has the same events, and so the same id, though more have come."""
        events, end = public_page(session, after, self._size, with_quiet=False)
        sizes = accumulate(len(msgspec.json.encode(event)) + 1 for event in events)
        fitting = max(sum(size <= _MOST_BYTES for size in sizes), 1)
        tried = session.cursors.get(self._attempt)
        if tried and tried.seq == after:
            fitting = min(fitting, tried.position)
        if events:
            session.cursors.set(self._attempt, Cursor(after, min(fitting, len(events))))
        return (
            (events[:fitting], events[fitting - 1].seq or 0)
            if fitting < len(events)
            else (events, end)
        )

    def _post(self, client: httpx2.Client, events: Sequence[Event]) -> None:
        now, data = datetime.now(UTC), msgspec.json.encode(events)
        body = msgspec.json.encode({"type": "events", "timestamp": now, "data": msgspec.Raw(data)})
        # A repeat has the same id, unless it now says something else.
        message_id = f"msg_{hashlib.sha256(data).hexdigest()[:32]}"
        headers = {
            "content-type": "application/json",
            "webhook-id": message_id,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": " ".join(
                each.sign(message_id, now, body) for each in self._signers
            ),
        }
        with client.stream("POST", self._url, content=body, headers=headers) as response:
            if response.status_code == httpx2.codes.CONTENT_TOO_LARGE:
                self._size = max(len(events) // 2, 1)
            response.raise_for_status()


def _cause(error: Exception) -> str:
    """An address may hold a token, so no part of it is logged."""
    return (
        f"status {error.response.status_code}"
        if isinstance(error, httpx2.HTTPStatusError)
        else type(error).__name__
    )
