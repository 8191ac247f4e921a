"""Polls the feeds that `verifier serve` was given."""

import logging
import threading
from collections.abc import Iterable, Sequence
from pathlib import Path

from verifier.console.services import Services
from verifier.errors import VerifierError
from verifier.readers import Outcome, Record, Refusal, Skip, polling
from verifier.readers.batches import in_batches

_RETRY_SECONDS = 5

log = logging.getLogger(__name__)


def feed_addresses(given: Sequence[str]) -> list[str]:
    """Each is an address, a folder to watch, or a file with one address a line."""
    addresses = []
    for name in given:
        if not polling.is_url(name) and Path(name).is_dir():
            addresses.append(name)
            continue
        try:
            lines = (
                [name] if polling.is_url(name) else Path(name).read_text("utf-8-sig").splitlines()
            )
        except (OSError, UnicodeError) as error:
            raise VerifierError(
                f"{name} is neither a feed's address nor a list of them: {error}"
            ) from None
        for number, line in enumerate(map(str.strip, lines), 1):
            if polling.is_url(line):
                addresses.append(line)
            elif line and not line.startswith("#"):
                raise VerifierError(f"{name}:{number} is not an http(s) address.")
    return list(dict.fromkeys(addresses))


def take_polls(services: Services, polls: Iterable[list[Outcome]], stop: threading.Event) -> None:
    for outcomes in polls:
        refusals = [outcome for outcome in outcomes if isinstance(outcome, Refusal)]
        records = (outcome for outcome in outcomes if isinstance(outcome, Record))
        for batch in in_batches(records, services.settings.batch_size):
            refusals += _take(services, batch, stop)
        for skip in (outcome for outcome in outcomes if isinstance(outcome, Skip)):
            log.info("%s: skipped: %s", skip.origin, skip.reason)
        for refusal in refusals:
            log.warning("%s: refused: %s", refusal.origin, refusal.cause)


def _take(services: Services, batch: list[Record], stop: threading.Event) -> list[Refusal]:
    """An unchanged feed is not read again, so an outage has to be waited out."""
    while not stop.is_set():
        try:
            with services.ingest() as ingest:
                result = ingest.process(batch)
        except VerifierError as error:
            log.error("%s", error)
            stop.wait(_RETRY_SECONDS)
        else:
            for skip in result.skips:
                log.warning("%s: skipped: %s", skip.origin, skip.reason)
            return result.refusals
    return []
