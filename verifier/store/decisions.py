"""Every decision ever made, and for each pair the one in force."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import msgspec
from msgspec.structs import replace
from sqlalchemy import Column, exists, func, select

from verifier.model.decision import Decision, Outcome, Override, pair_id
from verifier.model.item import PICTURES, Kind
from verifier.model.profile import Gate
from verifier.store.items import Items, ItemState
from verifier.store.packing import compress, decompress
from verifier.store.review import ReviewQueue
from verifier.store.schema import decisions, items, pairs
from verifier.store.table import Gateway, as_structs, chunked

_decode = msgspec.json.Decoder(Decision).decode

_LINKS = select(pairs)
_PASSED_LINKS = _LINKS.where(pairs.c.passed)
_BLOBS = select(decisions.c.decision)
_SEED, _CANDIDATE = items.alias(), items.alias()
_VERDICTS_WITH_TEXTS = (
    select(pairs, *(func.coalesce(end.c.copy_of, end.c.id) for end in (_SEED, _CANDIDATE)))
    .join(_SEED, _SEED.c.id == pairs.c.seed)
    .join(_CANDIDATE, _CANDIDATE.c.id == pairs.c.candidate)
    .where(pairs.c.verdict.is_not(None))
)
_OF_A_PICTURE = (
    pairs.c.seed == _SEED.c.id,
    exists().where(_CANDIDATE.c.id == pairs.c.candidate, _CANDIDATE.c.kind.in_(PICTURES)),
)
_FORMED_PICTURES = select(_SEED.c.formed, pairs.c.candidate, pairs.c.margin).where(
    *_OF_A_PICTURE, pairs.c.margin >= 0
)


class Link(msgspec.Struct, frozen=True, gc=False):
    """A pair as it stands, without its breakdown.

    Served: `seq` is the decision in force, or 0, and `override` what decided in the chain's place.
    Measured: `measured` is the decision that has the chain's findings, and `margin` its opinion.
    Ruled: `verdict` was given at `verdict_seq` in the log.
    """

    id: str
    seed: str
    candidate: str
    seq: int = 0
    passed: bool = False
    score: float = 0.0
    override: Override | None = None
    measured: int | None = None
    margin: float | None = None
    verdict: Outcome | None = None
    verdict_seq: int | None = None
    verdict_at: float | None = None

    @classmethod
    def between(cls, one: ItemState, other: ItemState) -> "Link":
        """A seed kind goes before media; between two seeds, the later arrival is the seed."""
        candidate, seed = sorted((one, other), key=lambda s: (s.kind.is_seed, s.arrival or 0))
        return cls(pair_id(seed.id, candidate.id), seed.id, candidate.id)

    def other_than(self, item_id: str) -> str:
        return self.candidate if item_id == self.seed else self.seed

    def is_current(self, states: Mapping[str, ItemState]) -> bool:
        """Whether it was measured on both items as they now read."""
        return (self.measured or 0) > max(states[self.seed].revised, states[self.candidate].revised)


class Opinion(msgspec.Struct, frozen=True, gc=False):
    """A measured decision less its breakdown. `decision` is the chain's, whatever the `gate`."""

    seq: int
    id: str
    seed: str
    candidate: str
    kind: Kind
    decision: Outcome
    score: float
    chain: str
    gate: Gate | None


class Decisions(Gateway):
    def save(self, made: Sequence[Decision]) -> None:
        self._insert(decisions, [_row(decision) for decision in made])
        ReviewQueue(self._connection).note(made)

    def link(self, one: str, other: str) -> Link | None:
        return self.links([key := pair_id(one, other)]).get(key)

    def links(self, pair_ids: Iterable[str]) -> dict[str, Link]:
        return {link.id: link for link in _links(self._rows(_LINKS, pairs.c.id, pair_ids))}

    def links_of(self, item_ids: Iterable[str], *, only_passed: bool = False) -> list[Link]:
        query = _PASSED_LINKS if only_passed else _LINKS
        rows = self._rows(query, (pairs.c.seed, pairs.c.candidate), item_ids)
        return sorted(set(_links(rows)), key=lambda link: (link.seq, link.id))

    def formed_pictures(self, stories: Iterable[str]) -> list[tuple[str, str, float]]:
        """The story, the picture and the margin of each link that the chain passed in these."""
        return list(map(tuple, self._rows(_FORMED_PICTURES, _SEED.c.formed, stories)))

    def links_with_verdicts(self, seq: int | None = None) -> list[Link]:
        """All, or those under one verdict: its own pair, and any copy's that inherited it."""
        query = select(pairs).where(pairs.c.verdict_seq.is_not(None))
        return _links(
            self._connection.execute(query.filter_by(verdict_seq=seq) if seq else query).all()
        )

    def verdicts_on_texts(self, originals: Iterable[str]) -> dict[frozenset[str], Link]:
        """For two texts, by their originals, the link with the latest verdict on any copies."""
        rows = self._rows(_VERDICTS_WITH_TEXTS, (_SEED.c.id, _SEED.c.copy_of), originals)
        rows.sort(key=lambda row: row.verdict_seq)
        return {frozenset(row[-2:]): link for row, link in zip(rows, _links(rows), strict=True)}

    def findings(self, links: Iterable[Link]) -> dict[str, Decision]:
        """The chain's own latest decisions on these pairs, by pair."""
        stored = self.stored(link.measured for link in links if link.measured)
        return {decision.id: decision.as_measured() for decision in stored.values()}

    def history(self, pair: str) -> list[Decision]:
        """Oldest first; the last is in force. Nothing, if neither chain nor editor has a say."""
        has_a_say = pairs.c.measured.is_not(None) | pairs.c.override.is_not(None)
        query = select(decisions.c.seq).where(decisions.c.pair == pairs.c.id, has_a_say)
        made = self.served(row.seq for row in self._rows(query, pairs.c.id, [pair]))
        return [made[seq] for seq in sorted(made)]

    def served(self, seqs: Iterable[int]) -> dict[int, Decision]:
        """Decisions as they may be shown now: none quotes a hidden item or corrected text."""
        stored = self.stored(seqs)
        state = Items(self._connection).get(
            i for d in stored.values() for i in (d.seed, d.candidate, *d.reports)
        )
        live = {key: "" for key, item in state.items() if item.is_live}
        shown = {}
        for seq, decision in stored.items():
            seed, candidate = state[decision.seed], state[decision.candidate]
            if not (seed.is_live and candidate.is_live):
                decision = decision.withdrawn()
            elif seq < max(seed.revised, candidate.revised):
                decision = decision.unquoted()
            elif not all(key in live for key in decision.reports):
                decision = decision.citing(live)
            shown[seq] = replace(decision, story=seed.story)
        return shown

    def stored(self, seqs: Iterable[int]) -> dict[int, Decision]:
        return {
            d.seq: d for part in chunked(seqs) for d in self._stored(decisions.c.seq, part) if d.seq
        }

    def opinions(self, after: int, until: int) -> Iterator[Opinion]:
        """The chain's own outcomes between two places in the log."""
        query = _BLOBS.where(decisions.c.seq > after, decisions.c.seq <= until)
        decode = msgspec.json.Decoder(Opinion).decode
        for blob in self._connection.scalars(query.order_by(decisions.c.seq)).all():
            opinion = decode(text := decompress(blob))
            if not opinion.gate:
                yield opinion
            elif (whole := _decode(text)).is_measured:
                yield replace(opinion, decision=whole.as_measured().decision)

    def erase_quotes(self, pair_ids: Iterable[str]) -> None:
        for part in chunked(pair_ids):
            self._upsert(
                decisions, [_row(d.unquoted()) for d in self._stored(decisions.c.pair, part)]
            )

    def _stored(self, column: Column[Any], among: Iterable[object]) -> list[Decision]:
        return [_decode(decompress(blob)) for (blob,) in self._rows(_BLOBS, column, among)]


def _links(rows: Sequence[object]) -> list[Link]:
    return as_structs(rows, Link)


def _row(decision: Decision) -> dict[str, object]:
    packed = compress(msgspec.json.encode(replace(decision, story=msgspec.UNSET)))
    return {"seq": decision.seq, "pair": decision.id, "decision": packed}
