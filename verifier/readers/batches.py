"""Cuts records into batches that are bounded in number, in bytes and in waiting."""

import queue
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise
from typing import TypeVar

from verifier.readers.outcome import Outcome, Record, Refusal

# Of items as JSON. Storing them takes several times as much memory.
MAX_BATCH_BYTES = 32 * 2**20
_MOST_PHOTOS = 64
_PATIENCE_SECONDS = 1.0
_QUIET_SECONDS = 0.2
_READ_AHEAD = 8
_MOST_AFTER_STOP = 2000

AnyOutcome = TypeVar("AnyOutcome", bound=Outcome)


def in_batches(outcomes: Iterable[AnyOutcome | None], size: int) -> Iterator[list[AnyOutcome]]:
    """None stands for a pause in the input, and ends the batch, even an empty one."""
    batch: list[AnyOutcome] = []
    weight = 0
    for outcome in outcomes:
        if outcome is not None:
            batch.append(outcome)
        if isinstance(outcome, Record):
            weight += len(outcome.item.model_dump_json().encode())
            weight += MAX_BATCH_BYTES // _MOST_PHOTOS if outcome.look else 0
        if outcome is None or len(batch) >= size or weight >= MAX_BATCH_BYTES:
            yield batch
            batch, weight = [], 0
    if batch:
        yield batch


def with_next(
    batches: Iterable[Sequence[Outcome]], reads_ahead: bool
) -> Iterator[tuple[Sequence[Outcome], Sequence[Outcome]]]:
    """Each batch and, if it `reads_ahead`, the one after. A pipe would keep it waiting for that."""
    return pairwise(chain(batches, [[]])) if reads_ahead else ((batch, []) for batch in batches)


def with_pauses(outcomes: Iterable[Outcome], stop: threading.Event) -> Iterator[Outcome | None]:
    """A pipe's outcomes, with None for each second of waiting. After `stop`, what has come."""
    arrivals: queue.Queue[Outcome | Exception | None] = queue.Queue(_READ_AHEAD)

    def read() -> None:
        try:
            for outcome in outcomes:
                arrivals.put(outcome)
            arrivals.put(None)
        except Exception as error:
            arrivals.put(error)

    threading.Thread(target=read, daemon=True).start()
    waited, after_stop, was_stopping = 0.0, 0, False
    while after_stop < _MOST_AFTER_STOP:
        started, is_stopping = time.monotonic(), stop.is_set()
        try:
            arrival = arrivals.get(timeout=_QUIET_SECONDS)
        except queue.Empty:
            if is_stopping:
                return
            waited += _QUIET_SECONDS
        else:
            waited += time.monotonic() - started
            if isinstance(arrival, Exception):
                raise arrival
            if arrival is None:
                return
            after_stop += is_stopping
            yield arrival
        if waited >= _PATIENCE_SECONDS:
            if was_stopping:  # a trickle that never falls quiet
                break
            waited, was_stopping = 0.0, is_stopping
            yield None
    yield Refusal("the input", "it was still coming when the run was stopped; the rest is unread")
