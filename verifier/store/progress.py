"""How far Kafka's workers and their relay have come. None of it needs the write lock."""

import secrets
from collections.abc import Mapping
from typing import NamedTuple

from sqlalchemy import select

from verifier.store.cursors import Cursors
from verifier.store.schema import cursors
from verifier.store.table import Gateway

RELAY = "relay"

_FREE = 0

Partition = tuple[str, int]


class Lease(NamedTuple):
    """The relay has published the log up to `seq`. `token` changes with every renewal."""

    seq: int
    token: int

    @property
    def is_free(self) -> bool:
        return self.token == _FREE


_UNTOUCHED = Lease(0, _FREE)


class Progress(Gateway):
    def lease(self) -> Lease:
        return Lease(*(Cursors(self._connection).get(RELAY) or _UNTOUCHED))

    def renew(self, lease: Lease, seq: int) -> Lease | None:
        """Take the lease and move it to `seq`, unless someone has touched it since it was read."""
        if lease == _UNTOUCHED:
            self._upsert(cursors, [{"name": RELAY, "seq": 0, "position": _FREE}], overwrite=False)
        renewed = Lease(seq, secrets.randbits(62) + 1)
        return renewed if self._swap(lease, renewed) else None

    def release(self, lease: Lease) -> None:
        self._swap(lease, Lease(lease.seq, _FREE))

    def offsets(self, group: str) -> dict[Partition, int]:
        """For each partition, the offset of the first message that the group has yet to store."""
        found = {}
        for row in self._connection.execute(select(cursors)):
            name, *partition = row.name.rsplit("/", 2)
            if name == f"group:{group}":
                found[partition[0], int(partition[1])] = row.position
        return found

    def set_offsets(self, group: str, offsets: Mapping[Partition, int]) -> None:
        rows = [
            {"name": f"group:{group}/{topic}/{number}", "seq": 0, "position": offset}
            for (topic, number), offset in sorted(offsets.items())
        ]
        self._upsert(cursors, rows)

    def _swap(self, old: Lease, new: Lease) -> bool:
        is_untouched = cursors.c.seq == old.seq, cursors.c.position == old.token
        update = cursors.update().where(cursors.c.name == RELAY, *is_untouched)
        changed = self._connection.execute(update.values(seq=new.seq, position=new.token))
        return bool(changed.rowcount)
