"""Writes what editors ruled. Only `verifier.editorial` may."""

import msgspec

from verifier.model.events import Ruling, Verdict
from verifier.store.rulings import rulings
from verifier.store.table import Gateway
from verifier.store.verdicts import verdicts


class Ruled(Gateway):
    def save_ruling(self, ruling: Ruling) -> None:
        row = {
            "seq": ruling.seq,
            "action": ruling.action,
            "story": ruling.home,
            "previous": ruling.previous,
            "event": msgspec.json.encode(ruling).decode(),
            "is_in_force": not ruling.undoes,
        }
        self._insert(rulings, [row])

    def set_in_force(self, seq: int | None, is_in_force: bool) -> None:
        self._connection.execute(
            rulings.update().filter_by(seq=seq).values(is_in_force=is_in_force)
        )

    def save_verdict(self, verdict: Verdict) -> None:
        self._insert(verdicts, [msgspec.structs.asdict(verdict)])
