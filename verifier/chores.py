"""What every long-running process does beside its own work: webhooks and retention."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Thread

from verifier.lifecycle.retention import keep_applying_retention
from verifier.settings import Settings
from verifier.store import Store
from verifier.webhooks import WebhookSender

_SHUTDOWN_SECONDS = 20


@contextmanager
def doing_chores(store: Store, settings: Settings) -> Iterator[None]:
    stop = Event()
    senders = (WebhookSender(name, hook, store) for name, hook in settings.webhooks.items())
    threads = [Thread(target=sender.run, args=[stop], daemon=True) for sender in senders]
    threads.append(
        Thread(target=keep_applying_retention, args=[store, settings, stop], daemon=True)
    )
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stop.set()
        for thread in threads:
            thread.join(_SHUTDOWN_SECONDS)
