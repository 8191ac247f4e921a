"""Judges the pairs that one batch asks about, each once, and outside any lock."""

import logging
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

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

log = logging.getLogger(__name__)


class Pairing:
    """`decisions` are the new ones, by pair. `margins` has every pair asked for, from both ends.

    `rebuilt` are profiles that were stored by another analysis, and had to be made again.
    """

    def __init__(self, session: Session, recent: RecentItems, chain: Chain) -> None:
        self.decisions: dict[str, Decision] = {}
        self.margins: Margins = defaultdict(dict)
        self.same_text: dict[str, list[str]] = {}
        self.states: dict[str, ItemState] = {}
        self.failures: dict[str, str] = {}
        self.chain = chain
        self.session = session
        self.recent = recent
        self.rebuilt: dict[str, Profile] = {}
        self._sides: dict[str, Side] = {}

    def judge(self, pairs: Iterable[tuple[str, str]], *, as_given: bool = False) -> None:
        """Stored findings are used where they still hold. A pair with a hidden item is left out."""
        wanted = {pair_id(a, b): (a, b) for a, b in pairs if b not in self.margins[a]}
        self.read(key for pair in wanted.values() for key in pair)
        stored = self.session.decisions.links(wanted)
        links = []
        for key, pair in wanted.items():
            ends = [self.states[end] for end in pair if end in self.states]
            if len(ends) == 2 and all(end.is_live for end in ends):
                is_given = as_given and ends[0].kind.is_seed >= ends[1].kind.is_seed
                links.append(
                    stored.get(key) or (Link(key, *pair) if is_given else Link.between(*ends))
                )
        current = self.session.decisions.findings(k for k in links if k.is_current(self.states))
        reused = {key: old for key, old in current.items() if self.chain.measures_like(old)}
        self.sides(end for k in links if k.id not in reused for end in (k.seed, k.candidate))
        for link in links:
            old = reused.get(link.id)
            new = weigh(old, self.chain.weights, self.chain.version) if old else self.fresh(link)
            if not new:
                continue
            self.note(link, new.margin)
            if new != old:
                is_corrected_away = link.passed and not new.passed and link.id not in current
                self.decisions[link.id] = new.unquoted() if is_corrected_away else new

    def judge_alone(self, seed: Profile, candidate: Profile) -> Decision:
        """Any two profiles against the items at hand. Nothing is kept."""
        seeds_first = sorted((seed, candidate), key=lambda profile: not profile.item.kind.is_seed)
        return self.chain.judge(Pair(*self._corpus.sides(seeds_first)))

    def side_of(self, profile: Profile) -> Side:
        """Of a profile that is not stored."""
        return self._corpus.sides([profile])[0]

    def sides(self, ids: Iterable[str]) -> dict[str, Side]:
        """Those of the items that still have their text."""
        self.read(ids := list(ids))
        if missing := [self.states[key] for key in dict.fromkeys(ids) if key not in self._sides]:
            profiles, rebuilt = self.recent.profiles(self.session, missing)
            self.rebuilt |= {profile.item.id: profile for profile in rebuilt}
            self._sides |= zip(profiles, self._corpus.sides(list(profiles.values())), strict=True)
        return {key: self._sides[key] for key in ids if key in self._sides}

    def note(self, link: Link, margin: float) -> None:
        self.margins[link.seed][link.candidate] = self.margins[link.candidate][link.seed] = margin

    def read(self, ids: Iterable[str]) -> None:
        self.states |= self.session.items.get(key for key in ids if key not in self.states)

    def fresh(self, link: Link, earlier: Decision | None = None) -> Decision | None:
        """None if an item has lost its text, or a rule raises."""
        if link.seed not in self._sides or link.candidate not in self._sides:
            return None
        try:
            return self.chain.judge(
                Pair(self._sides[link.seed], self._sides[link.candidate]), earlier
            )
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
        return self.recent.index.corpus()
