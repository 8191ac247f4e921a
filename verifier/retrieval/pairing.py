"""Finds a batch's candidates and judges them, outside any lock."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from heapq import nlargest
from itertools import islice

from verifier.model.decision import Decision, pair_id
from verifier.model.profile import Profile
from verifier.retrieval.corpus import Corpus
from verifier.retrieval.recent import RecentItems
from verifier.rule import Pair, Side
from verifier.scoring.chain import Chain, RuleError, weigh
from verifier.store import Session
from verifier.store.decisions import Link
from verifier.store.items import ItemState

Margins = dict[str, dict[str, float]]

_FAILURES_IN_A_ROW = 2
_PASSES_THAT_EXCUSE_A_FAILURE = 25
_MOST_SEEDS = 24
# A second look goes to a newcomer's best partners, and to their links nearest the threshold.
_PARTNERS_REVISITED = 8
_LINKS_REVISITED = 6
_WEAK_MARGINS = -1.5, 5.0
# A failed pair must now pass by this much, so that it does not turn back with the next item.
_CLEARLY = 1.0

log = logging.getLogger(__name__)


@dataclass
class _Walk:
    """An item's candidates of one kind are judged best first, for as long as they keep passing."""

    item: str
    waiting: Iterator[str]
    passes: int = 0
    failures: int = 0

    def next_pairs(self) -> list[tuple[str, str]]:
        patience = _FAILURES_IN_A_ROW + self.passes // _PASSES_THAT_EXCUSE_A_FAILURE
        return [
            (self.item, other) for other in islice(self.waiting, max(patience - self.failures, 0))
        ]


class Pairing:
    """`decisions` are the new ones, by pair. `margins` has every pair asked for, from both ends."""

    def __init__(self, session: Session, recent: RecentItems, chain: Chain) -> None:
        self.decisions: dict[str, Decision] = {}
        self.margins: Margins = defaultdict(dict)
        self.same_text: dict[str, list[str]] = {}
        self.states: dict[str, ItemState] = {}
        self.failures: dict[str, str] = {}
        self.chain = chain
        self._session = session
        self._recent = recent
        self._rebuilt: dict[str, Profile] = {}
        self._sides: dict[str, Side] = {}

    def reading(self, session: Session) -> "Pairing":
        """To go on in another session."""
        self._session = session
        return self

    def pair_up(self, items: Sequence[ItemState]) -> None:
        """Judge each item's old links again where its words have changed, and search for new."""
        self.states |= {item.id: item for item in items}
        self._recent.ensure_indexed(self._session, items)
        self.judge(
            (k.seed, k.candidate)
            for k in self._session.decisions.links_of(self.states)
            if k.measured
        )
        sides, index = self.sides(item.id for item in items), self._recent.index
        searched = [key for key, side in sides.items() if key in index and not side.profile.gate]
        walks = []
        for key, found in zip(searched, index.search(searched), strict=True):
            self.same_text[key] = found.copies
            walks += [_Walk(key, each) for each in (islice(found.seeds, _MOST_SEEDS), *found.media)]
        self.judge((key, copy) for key, copies in self.same_text.items() for copy in copies)
        # All walks advance together, so that profiles are fetched and weighed in bulk.
        while steps := [(walk, pair) for walk in walks for pair in walk.next_pairs()]:
            self.judge(pair for _, pair in steps)
            for walk, (item, other) in steps:
                passes = self.margins[item].get(other, -1) >= 0
                walk.passes += passes
                walk.failures = 0 if passes else walk.failures + 1

    def look_again(self, arrivals: Sequence[ItemState]) -> set[str]:
        """A new seed is a rival or a witness to its partners' weak links, so measure those afresh.

        Only a decision that turns is kept. Returns the items whose stories are now in doubt.
        """
        met = (self.margins[item.id] for item in arrivals if item.kind.is_seed)
        partners = {key for m in met for key in nlargest(_PARTNERS_REVISITED, m, m.__getitem__)}
        doubted: set[str] = set()
        weak = self._weak_links(partners - {item.id for item in arrivals})
        self.sides(end for link in weak for end in (link.seed, link.candidate))
        for link, margin in weak.items():
            ends = {link.seed, link.candidate}
            doubted |= ends & partners
            if not (now := self._fresh(link)) or (margin < 0 <= now.margin < _CLEARLY):
                continue
            self._note(link, now.margin)
            if now.passed != (margin >= 0):
                self.decisions[link.id] = now
                doubted |= ends
        for link, margin in self._settled_links(doubted).items():
            self._note(link, margin)
        return doubted

    def judge(self, pairs: Iterable[tuple[str, str]], *, as_given: bool = False) -> None:
        """Stored findings are used where they still hold. A pair with a hidden item is left out."""
        wanted = {pair_id(a, b): (a, b) for a, b in pairs if b not in self.margins[a]}
        self._read(key for pair in wanted.values() for key in pair)
        stored = self._session.decisions.links(wanted)
        links = []
        for key, pair in wanted.items():
            ends = [self.states[end] for end in pair if end in self.states]
            if len(ends) == 2 and all(end.is_live for end in ends):
                is_given = as_given and ends[0].kind.is_seed >= ends[1].kind.is_seed
                links.append(
                    stored.get(key) or (Link(key, *pair) if is_given else Link.between(*ends))
                )
        current = self._session.decisions.findings(k for k in links if k.is_current(self.states))
        reused = {key: old for key, old in current.items() if self.chain.measures_like(old)}
        self.sides(end for k in links if k.id not in reused for end in (k.seed, k.candidate))
        for link in links:
            old = reused.get(link.id)
            new = weigh(old, self.chain.weights, self.chain.version) if old else self._fresh(link)
            if not new:
                continue
            self._note(link, new.margin)
            if new != old:
                is_corrected_away = link.passed and not new.passed and link.id not in current
                self.decisions[link.id] = new.unquoted() if is_corrected_away else new

    def judge_alone(self, seed: Profile, candidate: Profile) -> Decision:
        """Any two profiles against the items at hand. Nothing is kept."""
        seeds_first = sorted((seed, candidate), key=lambda profile: not profile.item.kind.is_seed)
        return self.chain.judge(Pair(*self._corpus.sides(seeds_first)))

    def sides(self, ids: Iterable[str]) -> dict[str, Side]:
        """Those of the items that still have their text."""
        self._read(ids := list(ids))
        if missing := [self.states[key] for key in dict.fromkeys(ids) if key not in self._sides]:
            profiles, rebuilt = self._recent.profiles(self._session, missing)
            self._rebuilt |= {profile.item.id: profile for profile in rebuilt}
            self._sides |= zip(profiles, self._corpus.sides(list(profiles.values())), strict=True)
        return {key: self._sides[key] for key in ids if key in self._sides}

    def still_good(self, session: Session, decisions: Iterable[Decision]) -> list[Decision]:
        """Under the lock: less what was judged on text since changed, or since judged by others."""
        decisions = list(decisions)
        now = session.items.get(key for d in decisions for key in (d.seed, d.candidate))
        links = session.decisions.links(decision.id for decision in decisions)
        return [
            d
            for d in decisions
            if all(self.is_unchanged(now[key]) for key in (d.seed, d.candidate))
            and (d.id not in links or (links[d.id].measured or 0) <= self._recent.follower.seq)
        ]

    def margins_now(self, session: Session, items: Iterable[ItemState]) -> Margins:
        """Under the lock: with what others have measured meanwhile, less what they have changed."""
        now = session.items.get(self.states)
        if changed := {key for key, item in now.items() if not self.is_unchanged(item)}:
            for copies in self.same_text.values():
                copies[:] = (key for key in copies if key not in changed)
            for margins in self.margins.values():
                for key in changed & margins.keys():
                    del margins[key]
        for link in session.decisions.links_of(item.id for item in items):
            if link.margin is not None and (link.measured or 0) > self._recent.follower.seq:
                self._note(link, link.margin)
        return self.margins

    def save_rebuilt(self, session: Session) -> None:
        """Under the lock: profiles that were outdated, unless their items have changed since."""
        now = session.items.get(self._rebuilt)
        session.documents.save(
            profile
            for key, profile in self._rebuilt.items()
            if now[key].digest == self.states[key].digest
        )

    def is_unchanged(self, now: ItemState) -> bool:
        return now.is_live and now.revised == self.states[now.id].revised

    def _weak_links(self, ids: set[str]) -> dict[Link, float]:
        weak, taken = {}, Counter[str]()
        for link, margin in sorted(self._settled_links(ids).items(), key=lambda each: abs(each[1])):
            ends = ids & {link.seed, link.candidate}
            is_due = any(taken[end] < _LINKS_REVISITED for end in ends)
            if is_due and _WEAK_MARGINS[0] < margin < _WEAK_MARGINS[1]:
                weak[link] = margin
                taken.update(ends)
        return weak

    def _settled_links(self, ids: Iterable[str]) -> dict[Link, float]:
        """With their margins: those that earlier batches measured, and that still hold."""
        links = self._session.decisions.links_of(ids)
        self._read(end for link in links for end in (link.seed, link.candidate))
        return {
            link: link.margin
            for link in links
            if link.margin is not None
            and link.candidate not in self.margins[link.seed]
            and self.states[link.seed].is_live
            and self.states[link.candidate].is_live
            and link.is_current(self.states)
        }

    def _note(self, link: Link, margin: float) -> None:
        self.margins[link.seed][link.candidate] = self.margins[link.candidate][link.seed] = margin

    def _read(self, ids: Iterable[str]) -> None:
        self.states |= self._session.items.get(key for key in ids if key not in self.states)

    def _fresh(self, link: Link) -> Decision | None:
        if link.seed not in self._sides or link.candidate not in self._sides:
            return None
        try:
            return self.chain.judge(Pair(self._sides[link.seed], self._sides[link.candidate]))
        except RuleError as error:
            log.error("A pair is not judged: %s", error)
            if not any([self._breaks_a_rule(link.seed), self._breaks_a_rule(link.candidate)]):
                later = max(link.seed, link.candidate, key=lambda k: self.states[k].unjudged or 0)
                self.failures[later] = str(error)
            return None

    def _breaks_a_rule(self, key: str) -> bool:
        """Such an item is to blame itself, and not whichever comes to be paired with it."""
        try:
            self.chain.measure(Pair(self._sides[key], self._sides[key]))
        except RuleError as error:
            self.failures[key] = str(error)
        return key in self.failures

    @cached_property
    def _corpus(self) -> Corpus:
        return self._recent.index.corpus()
