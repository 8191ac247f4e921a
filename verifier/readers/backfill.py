"""Puts an archive in order of publication, so that neighbours in time meet in the index."""

import math
import pickle
import tempfile
from collections.abc import Iterable, Iterator

from verifier.readers.outcome import Record


def in_order_of_publication(records: Iterable[Record]) -> Iterator[Record]:
    """An item's revisions keep their order, and what came inside an item follows it."""
    dates: dict[str, float] = {}
    places: list[tuple[str, int]] = []
    with tempfile.TemporaryFile() as spool:
        for record in records:
            item = record.item
            family = item.parent or item.id
            if item.published and not item.parent:
                dates.setdefault(family, item.published.timestamp())
            places.append((family, spool.tell()))
            pickle.dump(record, spool)
        for _, offset in sorted(places, key=lambda place: dates.get(place[0], math.inf)):
            spool.seek(offset)
            yield pickle.load(spool)
