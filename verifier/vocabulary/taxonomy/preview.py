"""Which decisions would come out otherwise under a changed taxonomy."""

import dataclasses
from itertools import islice
from typing import NamedTuple

import msgspec

from verifier.analysis.knowledge.taxonomy import Taxonomy
from verifier.analysis.page import lay_out
from verifier.analysis.wording import Wording
from verifier.ingest import Ingest
from verifier.model.decision import Decision
from verifier.retrieval.search import Finder
from verifier.rule import Pair, Side
from verifier.store import Session
from verifier.store.decisions import Link

MOST_PAIRS = 150

_MOST_WORDINGS = 100
_MOST_ITEMS = 1000


class Change(NamedTuple):
    before: Decision
    after: Decision

    @property
    def is_reversal(self) -> bool:
        return self.before.passed != self.after.passed


class Preview(NamedTuple):
    """`changes` are the judged pairs whose score moves: reversals first, then by how far."""

    touched: int
    judged: int
    changes: list[Change]


def preview(ingest: Ingest, finder: Finder, before: Taxonomy, after: Taxonomy) -> Preview:
    """Judge, both ways, the closest calls among the pairs of items that have a changed term."""
    with ingest.store.reading() as session:
        pairing = ingest.pairing(session)
        chain = pairing.chain
        links = _touched(session, finder, before, after)
        states = session.items.get(key for k in links for key in (k.seed, k.candidate))
        links = [k for k in links if states[k.seed].is_live and states[k.candidate].is_live]
        thresholds = {key: chain.weights.kinds[s.kind].threshold for key, s in states.items()}
        closest = sorted(links, key=lambda k: abs(k.score - thresholds[k.candidate]))[:MOST_PAIRS]
        ids = {key for link in closest for key in (link.seed, link.candidate)}
        sides = {
            k: _read_with(side, ingest, before, after) for k, side in pairing.sides(ids).items()
        }

    judged = [
        Change(*(chain.judge(Pair(*both)) for both in zip(sides[a], sides[b], strict=True)))
        for a, b in ((link.seed, link.candidate) for link in closest)
        if a in sides and b in sides
    ]
    changes = [change for change in judged if change.before.score != change.after.score]
    changes.sort(key=lambda c: (not c.is_reversal, -abs(c.after.score - c.before.score)))
    return Preview(len(links), len(judged), changes)


def _touched(session: Session, finder: Finder, before: Taxonomy, after: Taxonomy) -> list[Link]:
    """An editor's verdict stands whatever the taxonomy, so such pairs are left out."""
    old, new = (
        {(path, wording) for path, node in taxonomy.in_force.items() for wording in node.terms}
        for taxonomy in (before, after)
    )
    wordings = list(islice(dict.fromkeys(w for _, w in sorted(old ^ new)), _MOST_WORDINGS))
    ids = {
        found.item.id
        for wording in wordings
        for found in finder.find(
            session, wording, limit=_MOST_ITEMS // len(wordings), every_word=True
        )
    }
    return [link for link in session.decisions.links_of(ids) if link.measured and not link.override]


def _read_with(side: Side, ingest: Ingest, *taxonomies: Taxonomy) -> list[Side]:
    """Only the topics depend on the taxonomy, and finding them takes no model."""
    item = side.profile.item
    vocabulary = Wording(lay_out(item, ingest.recent.furniture.within(item)))
    profiles = (
        msgspec.structs.replace(side.profile, topics=vocabulary.topics(taxonomy))
        for taxonomy in taxonomies
    )
    return [dataclasses.replace(side, profile=profile) for profile in profiles]
