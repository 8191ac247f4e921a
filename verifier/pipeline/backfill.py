"""Puts an archive in order of publication, so that neighbours in time meet in the index."""

import math
import tempfile
from collections.abc import Iterable, Iterator

from verifier.model.item import Item
from verifier.readers import Record


def in_order_of_publication(records: Iterable[Record]) -> Iterator[Record]:
    """An item's revisions keep their order, and what came inside an item follows it."""
    dates: dict[str, float] = {}
    places: list[tuple[str, int, str, str | None]] = []
    with tempfile.TemporaryFile() as spool:
        for record in records:
            item = record.item
            family = item.parent or item.id
            if item.published and not item.parent:
                dates.setdefault(family, item.published.timestamp())
            places.append((family, spool.tell(), record.origin, record.receipt))
            spool.write(item.model_dump_json().encode() + b"\n")
        for _, offset, origin, receipt in sorted(
            places, key=lambda place: dates.get(place[0], math.inf)
        ):
            spool.seek(offset)
            yield Record(origin, Item.model_validate_json(spool.readline()), receipt)
