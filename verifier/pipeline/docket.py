"""The decisions of one batch: which item is the seed, and what verdicts make of them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from verifier.decision import Decision, Outcome, pair_id
from verifier.pipeline.bench import Bench
from verifier.store import Session
from verifier.store.decisions import Link
from verifier.store.items import Standing


class Docket:
    def __init__(self, session: Session, bench: Bench, standings: Mapping[str, Standing]) -> None:
        """`standings` are the batch's own, as they will be once it is committed."""
        self.decisions: dict[str, Decision] = {}
        self.verdicts: dict[str, Outcome | None] = {}
        self.by_item: dict[str, dict[str, Decision]] = defaultdict(dict)
        self._session = session
        self._bench = bench
        self._standings: dict[str, Standing | None] = dict(standings)
        self._links: dict[str, Link | None] = {}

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
            verdicts.append(self.verdicts.get(key, link.verdict if link else None))
        decisions = self._bench.judge(self._session, ordered)
        return [
            d.under_verdict(verdict) for d, verdict in zip(decisions, verdicts, strict=True) if d
        ]

    def decide(self, pairs: Sequence[tuple[str, str]], *, as_given: bool = False) -> list[Decision]:
        decisions = self.weigh(pairs, as_given=as_given)
        for decision in decisions:
            link = self._links[decision.id]
            is_retraction = link and link.passed and not decision.passed
            self.record(decision.unquoted() if is_retraction and not decision.gate else decision)
        return decisions

    def record(self, decision: Decision) -> None:
        self.decisions[decision.id] = decision
        self.by_item[decision.seed][decision.candidate] = decision
        self.by_item[decision.candidate][decision.seed] = decision


def _seniority(standing: Standing, as_given: bool) -> tuple[bool, int]:
    """A seed kind goes before media; between two seeds, the later arrival is the seed."""
    return standing.kind.is_seed, 0 if as_given else standing.arrival or 0
