"""How far Kafka's workers, their relay and webhooks have come, without the write lock."""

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
    """The log has been sent to `name` up to `seq`. `token` changes with every renewal."""

    name: str
    seq: int = 0
    token: int = _FREE

    @property
    def is_free(self) -> bool:
        return self.token == _FREE


class Progress(Gateway):
    def lease(self, name: str = RELAY) -> Lease:
        return Lease(name, *Cursors(self._connection).get(name) or ())

    def renew(self, lease: Lease, seq: int) -> Lease | None:
        """Take the lease and move it to `seq`, unless someone has touched it since it was read."""
        if lease == Lease(lease.name):
            self._upsert(
                cursors, [{"name": lease.name, "seq": 0, "position": _FREE}], overwrite=False
            )
        renewed = Lease(lease.name, seq, secrets.randbits(62) + 1)
        return renewed if self._swap(lease, renewed) else None

    def release(self, lease: Lease) -> None:
        self._swap(lease, lease._replace(token=_FREE))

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
        update = cursors.update().where(cursors.c.name == old.name, *is_untouched)
        changed = self._connection.execute(update.values(seq=new.seq, position=new.token))
        return bool(changed.rowcount)
