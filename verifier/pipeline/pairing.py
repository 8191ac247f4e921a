"""Judges each item's hits, best first, for as long as they keep passing."""

from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from verifier.pipeline.docket import Docket
from verifier.retrieval.index import Hit

_FAILURES_ALLOWED = {"seed": 2, "copy": 10}
_MEDIA_FAILURES_ALLOWED = 2
_MOST_JUDGED = 24


@dataclass
class _Walk:
    item: str
    allowed: int
    waiting: deque[str] = field(default_factory=deque)
    failures: int = 0

    def next_pairs(self) -> list[tuple[str, str]]:
        count = min(self.allowed - self.failures, len(self.waiting))
        return [(self.item, self.waiting.popleft()) for _ in range(count)]


def pair_up(hits: Mapping[str, Sequence[Hit]], docket: Docket) -> None:
    """All walks advance together, so that profiles are fetched and weighed in bulk."""
    walks: dict[tuple[str, str], _Walk] = {}
    for item, found in hits.items():
        for hit in found:
            allowed = _FAILURES_ALLOWED.get(hit.group, _MEDIA_FAILURES_ALLOWED)
            walk = walks.setdefault((item, hit.group), _Walk(item, allowed))
            if len(walk.waiting) < _MOST_JUDGED:
                walk.waiting.append(hit.id)
    while steps := [(walk, pair) for walk in walks.values() for pair in walk.next_pairs()]:
        docket.decide([pair for _, pair in steps])
        for walk, (item, other) in steps:
            decision = docket.by_item[item].get(other)
            walk.failures = 0 if decision and decision.passed else walk.failures + 1
