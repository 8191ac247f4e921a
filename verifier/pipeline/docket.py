"""The decisions of one batch: which item is the seed, and what editors make of them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from verifier.model.decision import Decision, Outcome, pair_id
from verifier.model.events import Ruling
from verifier.model.profile import Gate
from verifier.pipeline.bench import Bench
from verifier.pipeline.restraints import Restraints, reason_of
from verifier.store import Session
from verifier.store.decisions import Link
from verifier.store.items import Standing
from verifier.store.rulings import Rulings
from verifier.stories.book import StoryBook


class Docket:
    """Keeps decisions unrestrained: which rulings hold is known only once stories have settled."""

    def __init__(self, session: Session, bench: Bench, standings: Mapping[str, Standing]) -> None:
        """`standings` are the batch's own, as they will be once it is committed."""
        self.decisions: dict[str, Decision] = {}
        self._verdicts: dict[str, Outcome | None] = {}
        self.by_item: dict[str, dict[str, Decision]] = defaultdict(dict)
        self._session = session
        self._bench = bench
        self._standings: dict[str, Standing | None] = dict(standings)
        self._links: dict[str, Link | None] = {}
        self.book = StoryBook(self._stored_story, session.stories.ends)
        self.restraints = Restraints(session.of(Rulings).restraining(), self.book, self.copies)

    def restate(self, standing: Standing) -> None:
        self._standings[standing.id] = standing

    def fault(self, ids: Sequence[str]) -> str | None:
        """Why these items cannot be judged together, if they cannot."""
        standings = self.standings(ids)
        for key in ids:
            if key not in standings or not standings[key].is_live:
                state = "withdrawn or embargoed" if key in standings else "unknown"
                return f"the item {key!r} is {state}"
        return "an item cannot be paired with itself" if len(set(ids)) < len(ids) else None

    def _stored_story(self, item_id: str) -> str | None:
        standing = self.standings([item_id]).get(item_id)
        return standing.story if standing else None

    def members(self, story: str) -> list[Standing]:
        """A story's seeds as they stand in this batch."""
        stored = [s for part in self.book.parts(story) for s in self._session.stories.members(part)]
        self._standings = {standing.id: standing for standing in stored} | self._standings
        known = self.standings([*(standing.id for standing in stored), *self.book.moved])
        return [standing for key, standing in known.items() if self.book.story_of(key) == story]

    def copies(self, original: str) -> list[str]:
        return self._session.items.copies(original)

    def partners(self, item_id: str) -> list[str]:
        """The items that this one is attached to in the store, or has met in this batch."""
        links = self._session.decisions.links_of([item_id], only_passed=True)
        return list(
            dict.fromkeys([*(k.other_than(item_id) for k in links), *self.by_item[item_id]])
        )

    def standings(self, ids: Iterable[str]) -> dict[str, Standing]:
        ids = list(ids)
        if missing := [key for key in ids if key not in self._standings]:
            self._standings |= dict.fromkeys(missing) | self._session.items.get(missing)
        return {key: standing for key in ids if (standing := self._standings[key])}

    def links(self, pairs: Iterable[tuple[str, str]]) -> list[Link | None]:
        ids = [pair_id(*pair) for pair in pairs]
        if missing := [key for key in ids if key not in self._links]:
            self._links |= dict.fromkeys(missing) | self._session.decisions.links(missing)
        return [self._links[key] for key in ids]

    def weigh(self, pairs: Sequence[tuple[str, str]], *, as_given: bool = False) -> list[Decision]:
        """Judge those pairs whose items are both live, without putting them on record."""
        return [self.restrained(decision) for decision in self._judge(pairs, as_given)]

    def restrained(self, decision: Decision) -> Decision:
        """As editors' exclusions and splits have it, with the stories as they stand now."""
        if not self.restraints or decision.gate is Gate.WITHDRAWN:
            return decision
        has_verdict = decision.gate is Gate.EDITOR
        ruling = self.restraint_on(decision.seed, decision.candidate, has_verdict=has_verdict)
        return decision.kept_apart(reason_of(ruling)) if ruling else decision

    def restraint_on(self, one: str, other: str, *, has_verdict: bool) -> Ruling | None:
        standing = self.standings([one, other])
        return self.restraints.between(standing[one], standing[other], has_verdict=has_verdict)

    def _judge(self, pairs: Sequence[tuple[str, str]], as_given: bool) -> list[Decision]:
        standing = self.standings(key for pair in pairs for key in pair)
        ordered, verdicts = [], []
        for (a, b), link in zip(pairs, self.links(pairs), strict=True):
            if not all(key in standing and standing[key].is_live for key in (a, b)):
                continue
            key = pair_id(a, b)
            if settled := link or self.decisions.get(key):
                a, b = settled.seed, settled.candidate
            elif _seniority(standing[b], as_given) > _seniority(standing[a], as_given):
                a, b = b, a
            ordered.append((a, b))
            verdicts.append(self._verdicts.get(key, link.verdict if link else None))
        decisions = self._bench.judge(self._session, ordered)
        return [
            d.under_verdict(verdict) for d, verdict in zip(decisions, verdicts, strict=True) if d
        ]

    def decide(self, pairs: Sequence[tuple[str, str]], *, as_given: bool = False) -> list[Decision]:
        decisions = self._judge(pairs, as_given)
        for decision in decisions:
            link = self._links[decision.id]
            is_retraction = link and link.passed and not decision.passed
            self.record(decision.unquoted() if is_retraction and not decision.gate else decision)
        return decisions

    def give_verdict(self, pair: tuple[str, str], verdict: Outcome | None) -> None:
        self._verdicts[pair_id(*pair)] = verdict
        for decision in self._judge([pair], as_given=True):
            self.record(decision)

    def record(self, decision: Decision) -> None:
        self.decisions[decision.id] = decision
        self.by_item[decision.seed][decision.candidate] = decision
        self.by_item[decision.candidate][decision.seed] = decision


def _seniority(standing: Standing, as_given: bool) -> tuple[bool, int]:
    """A seed kind goes before media; between two seeds, the later arrival is the seed."""
    return standing.kind.is_seed, 0 if as_given else standing.arrival or 0
