"""Deletes what has grown old, when asked to or as the settings say."""

import logging
import threading
import time

from verifier.errors import VerifierError
from verifier.lifecycle.purge import purge
from verifier.settings import Settings
from verifier.store import Store
from verifier.store.pruning import Pruning

DAY = 86_400

_PAIRS_A_TRANSACTION = 500
_PAUSE_SECONDS = 3600

log = logging.getLogger(__name__)


def prune(store: Store, days: float, *, dry_run: bool = False) -> int:
    """Delete old FAILED decisions that nothing rests on, and count them."""
    moment, count, page = time.time() - days * DAY, 0, [""]
    while page:
        with store.reading() as session:
            page = session.of(Pruning).failed_before(moment, page[-1], _PAIRS_A_TRANSACTION)
        with store.reading() if dry_run else store.writing() as session:
            pair_of = session.of(Pruning).dispensable(page, moment)
            if not dry_run:
                session.of(Pruning).delete(pair_of.keys(), pair_of.values())
        count += len(pair_of)
    return count


def apply_retention(store: Store, settings: Settings) -> None:
    if settings.keep_text_days:
        with store.reading() as session:
            old = session.items.with_text(
                source=None, before=time.time() - settings.keep_text_days * DAY
            )
        if old:
            log.info("Purged %d items past keep_text_days", purge(store, old, for_age=True))
    if settings.keep_failed_days and (count := prune(store, settings.keep_failed_days)):
        log.info("Pruned %d decisions past keep_failed_days", count)


def keep_applying_retention(store: Store, settings: Settings, stop: threading.Event) -> None:
    pause = 0
    while not stop.wait(pause):
        pause = _PAUSE_SECONDS
        try:
            apply_retention(store, settings)
        except VerifierError as error:
            log.warning("%s", error)
