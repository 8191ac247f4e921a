"""Pattern structures: the lattice that texts form under generalization.

After Strok et al. A text is described by its maximal phrases, two descriptions meet in the phrases
that both contain, and a concept is a set of texts together with all that they share.
"""

import math
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import combinations

Pattern = tuple[str, ...]


@dataclass(frozen=True)
class Description:
    """Phrases, held with all that is more general than them: any of their words, in order."""

    parts: frozenset[Pattern]

    @classmethod
    def of(cls, phrases: Iterable[Pattern]) -> "Description":
        """Phrases must be short, since one of n words has 2^n parts."""
        parts: set[Pattern] = set()
        for phrase in sorted(phrases, key=len, reverse=True):
            if phrase not in parts:
                for size in range(1, len(phrase) + 1):
                    parts.update(combinations(phrase, size))
        return cls(frozenset(parts))

    def __le__(self, other: "Description") -> bool:
        """More general: the other says all that this one does."""
        return self.parts <= other.parts

    def meet(self, *others: "Description") -> "Description":
        return Description(self.parts.intersection(*(other.parts for other in others)))

    def projected(self, longest: int) -> "Description":
        """The maximal phrases of at most so many words."""
        return Description(frozenset(part for part in self.parts if len(part) <= longest))

    def maximal(self) -> set[Pattern]:
        lesser = {less for part in self.parts for less in combinations(part, len(part) - 1)}
        return set(self.parts - lesser)


@dataclass
class Concept:
    """`members` are places in the list of texts. No other text has all of `shared`."""

    members: tuple[int, ...]
    shared: Description
    branches: list["Concept"] = field(default_factory=list)


def lattice(
    descriptions: Sequence[Description],
    most_concepts: int,
    most_branches: int,
    weight: Callable[[Pattern], float] = len,
) -> Concept:
    """The top concept, and below it those of two or more texts, each once, level by level.

    A lattice can have 2^n concepts. Where the bounds bite, the branches are those that say most
    about texts which no earlier branch has.
    """

    def concept(extent: int) -> Concept:
        members = tuple(place for place in range(len(descriptions)) if extent >> place & 1)
        return Concept(members, Description.meet(*(descriptions[place] for place in members)))

    # An extent is a set of texts, one bit each.
    having: dict[Pattern, int] = defaultdict(int)
    for place, description in enumerate(descriptions):
        bit = 1 << place
        for part in description.parts:
            having[part] |= bit
    weights: dict[int, float] = defaultdict(float)
    for part, extent in having.items():
        if extent.bit_count() > 1:
            weights[extent] += weight(part)

    everyone = (1 << len(descriptions)) - 1
    top = concept(everyone)
    seen = {everyone}
    waiting = deque([(top, everyone, dict(weights))])
    while waiting and len(seen) < most_concepts:
        parent, extent, above = waiting.popleft()
        below: dict[int, float] = defaultdict(float)
        for other, strength in above.items():
            if (part_of := other & extent) != extent and part_of.bit_count() > 1:
                below[part_of] += strength
        offers = {
            narrower: strength for narrower, strength in below.items() if narrower not in seen
        }
        for narrower in _telling(offers, extent, min(most_branches, most_concepts - len(seen))):
            seen.add(narrower)
            parent.branches.append(concept(narrower))
            waiting.append((parent.branches[-1], narrower, below))
    return top


def _telling(offers: dict[int, float], parent: int, count: int) -> list[int]:
    """Up to `count` extents, none inside another, that between them cover the parent."""
    # A branch tells nothing if it has nearly all of its parent.
    size = parent.bit_count() + 1
    worth = {e: math.log(2 + offers[e]) ** 0.5 * math.log(size / e.bit_count()) for e in offers}
    chosen: list[int] = []
    uncovered = parent

    def gain(extent: int) -> tuple[float, int]:
        """It takes two texts to begin to be a group, so the first hardly counts."""
        return worth[extent] * max((extent & uncovered).bit_count() - 1, 0.01), -extent

    while worth and len(chosen) < count:
        best = max(worth, key=gain)
        chosen = [extent for extent in chosen if extent & best != extent] + [best]
        uncovered &= ~best
        worth = {extent: value for extent, value in worth.items() if extent & best != extent}
    return sorted(chosen, key=lambda extent: -extent.bit_count())
