"""Every decision ever made, and for each pair the one in force."""

import zlib
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import msgspec
from msgspec.structs import replace
from sqlalchemy import ColumnElement, or_, select

from verifier.model.decision import Decision, Outcome
from verifier.store.items import Items
from verifier.store.review import ReviewQueue
from verifier.store.schema import decisions, pairs
from verifier.store.table import Gateway, chunked

_COMPRESSION = 3
_decode = msgspec.json.Decoder(Decision).decode


class Link(NamedTuple):
    """A pair as it stands, without its breakdown."""

    id: str
    seed: str
    candidate: str
    seq: int
    passed: bool
    score: float
    verdict_at: float | None
    verdict: Outcome | None

    def other_than(self, item_id: str) -> str:
        return self.candidate if item_id == self.seed else self.seed


class Decisions(Gateway):
    def save(self, made: Sequence[Decision]) -> None:
        self._insert(decisions, [_row(decision) for decision in made])
        latest = {
            d.id: {
                "id": d.id,
                "seed": d.seed,
                "candidate": d.candidate,
                "seq": d.seq,
                "passed": d.passed,
                "score": d.score,
            }
            for d in made
        }
        self._upsert(pairs, list(latest.values()))
        ReviewQueue(self._connection).note(made)

    def set_verdict(self, pair: str, verdict: Outcome | None, at: float) -> None:
        self._connection.execute(
            pairs.update().where(pairs.c.id == pair).values(verdict=verdict, verdict_at=at)
        )

    def links(self, pair_ids: Iterable[str]) -> dict[str, Link]:
        return {
            link.id: link
            for part in chunked(pair_ids)
            for link in self._links(pairs.c.id.in_(part))
        }

    def links_of(self, item_ids: Iterable[str], *, only_passed: bool = False) -> list[Link]:
        conditions = [pairs.c.passed] if only_passed else []
        found = {
            link
            for part in chunked(item_ids)
            for link in self._links(
                or_(pairs.c.seed.in_(part), pairs.c.candidate.in_(part)), *conditions
            )
        }
        return sorted(found, key=lambda link: link.seq)

    def history(self, pair: str) -> list[Decision]:
        """Oldest first; the last is in force."""
        made = self.served(
            self._connection.scalars(select(decisions.c.seq).where(decisions.c.pair == pair))
        )
        return [made[seq] for seq in sorted(made)]

    def served(self, seqs: Iterable[int]) -> dict[int, Decision]:
        """Decisions as they may be shown now: none quotes a hidden item or corrected text."""
        stored = self.stored(seqs)
        standing = Items(self._connection).get(
            i for d in stored.values() for i in (d.seed, d.candidate)
        )
        shown = {}
        for seq, decision in stored.items():
            seed, candidate = standing[decision.seed], standing[decision.candidate]
            if not (seed.is_live and candidate.is_live):
                decision = decision.withdrawn()
            elif seq < max(seed.revised, candidate.revised):
                decision = decision.unquoted()
            shown[seq] = replace(decision, story=seed.story)
        return shown

    def stored(self, seqs: Iterable[int]) -> dict[int, Decision]:
        return {
            d.seq: d
            for part in chunked(seqs)
            for d in self._stored(decisions.c.seq.in_(part))
            if d.seq
        }

    def erase_quotes(self, pair_ids: Iterable[str]) -> None:
        for part in chunked(pair_ids):
            self._upsert(
                decisions, [_row(d.unquoted()) for d in self._stored(decisions.c.pair.in_(part))]
            )

    def _stored(self, condition: ColumnElement[bool]) -> list[Decision]:
        blobs = self._connection.scalars(select(decisions.c.decision).where(condition))
        return [_decode(zlib.decompress(blob)) for blob in blobs]

    def _links(self, *conditions: ColumnElement[bool]) -> list[Link]:
        rows = self._connection.execute(select(pairs).where(*conditions))
        return [Link(*row)._replace(verdict=row.verdict and Outcome(row.verdict)) for row in rows]


def _row(decision: Decision) -> dict[str, object]:
    packed = zlib.compress(
        msgspec.json.encode(replace(decision, story=msgspec.UNSET)), _COMPRESSION
    )
    return {"seq": decision.seq, "pair": decision.id, "decision": packed}
