"""Finds a batch's candidates, and walks down each item's list for as long as they pass."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from verifier.retrieval.pairing import Pairing
from verifier.scoring.tuning import Search
from verifier.store.items import ItemState


@dataclass
class _Walk:
    """One item's candidates of one kind, best first."""

    item: str
    waiting: Iterator[str]
    passes: int = 0
    failures: int = 0

    def next_pairs(self, tuning: Search) -> list[tuple[str, str]]:
        patience = tuning.failures_in_a_row + self.passes // tuning.passes_that_excuse_a_failure
        others = islice(self.waiting, max(patience - self.failures, 0))
        return [(self.item, other) for other in others]


def pair_up(pairing: Pairing, items: Sequence[ItemState]) -> None:
    """Judge each item's old links again where its words have changed, and search for new."""
    session, index, tuning = pairing.session, pairing.recent.index, pairing.chain.weights.search
    pairing.states |= {item.id: item for item in items}
    pairing.recent.ensure_indexed(session, items)
    old = session.decisions.links_of(pairing.states)
    pairing.judge((link.seed, link.candidate) for link in old if link.measured)

    sides = pairing.sides(item.id for item in items)
    searched = [key for key, side in sides.items() if key in index and not side.profile.gate]
    walks = []
    for key, found in zip(searched, index.search(searched, tuning), strict=True):
        pairing.same_text[key] = found.copies
        lists = islice(found.seeds, tuning.most_seeds), *found.media
        walks += [_Walk(key, each) for each in lists]
    pairing.judge((key, copy) for key, copies in pairing.same_text.items() for copy in copies)

    # All walks advance together, so that profiles are fetched and weighed in bulk.
    while steps := [(walk, pair) for walk in walks for pair in walk.next_pairs(tuning)]:
        pairing.judge(pair for _, pair in steps)
        for walk, (item, other) in steps:
            passes = pairing.margins[item].get(other, -1) >= 0
            walk.passes += passes
            walk.failures = 0 if passes else walk.failures + 1
