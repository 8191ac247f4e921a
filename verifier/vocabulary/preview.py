"""Which decisions would come out otherwise after a change to the taxonomy, names or senses."""

from collections.abc import Callable
from itertools import islice
from typing import NamedTuple

from verifier.engine import Engine
from verifier.ingest import Ingest
from verifier.model.decision import Decision, pair_id
from verifier.retrieval.search import Finder
from verifier.settings import Settings
from verifier.store import Session
from verifier.store.decisions import Link
from verifier.store.review import ReviewQueue
from verifier.store.versions import Asset
from verifier.vocabulary.names.accepted import accepted_names
from verifier.vocabulary.taxonomy.edits import in_force

MOST_PAIRS = 150

_MOST_WORDINGS = 100
_MOST_ITEMS = 1000
_LEAST_SHIFT = 0.01  # as scores are shown


class Change(NamedTuple):
    """`now` is in force. The others are fresh: `unchanged` without the change, `after` with it."""

    now: Link
    unchanged: Decision
    after: Decision

    @property
    def is_reversal(self) -> bool:
        """One that would flip anyway, were it judged again today, is not the change's doing."""
        return self.now.passed == self.unchanged.passed != self.after.passed

    @property
    def shift(self) -> float:
        return self.after.score - self.unchanged.score

    @property
    def reasons(self) -> list[str]:
        """What the rules would say that they do not now or, failing that, would no longer say."""
        old, new = (
            [r.reason for r in d.breakdown if r.score] for d in (self.unchanged, self.after)
        )
        gained = [reason for reason in new if reason not in old]
        return gained or [f"No longer: {reason}" for reason in old if reason not in new]


class Preview(NamedTuple):
    """`changes` are the judged pairs whose score moves: reversals first, then by how far."""

    touched: int
    judged: int
    changes: list[Change]


def preview(ingest: Ingest, finder: Finder, change: Callable[[Session], object]) -> Preview:
    """Make the change and take it back; then judge the closest calls that it touches both ways."""
    settings = ingest.engine.settings
    with ingest.store.rehearsing() as session:
        known, senses = _wordings(session, settings), session.versions.active().get(Asset.SENSES)
        change(session)
        wordings = [wording for _, wording in sorted(known ^ _wordings(session, settings))]
        changed = Engine.load(settings, session, ingest.engine.chain.rules)

    with ingest.store.reading() as session:
        pairing = ingest.pairing(session)
        if changed.versions.get(Asset.SENSES) == senses:
            links = _links_with(session, finder, wordings)
        else:
            close = session.of(ReviewQueue).waiting(_MOST_ITEMS)
            links = [*session.decisions.links(pair_id(*pair[:2]) for pair in close).values()]
        # An editor's word stands whatever is known, and a hidden item is judged by nobody.
        states = session.items.get(key for k in links for key in (k.seed, k.candidate))
        links = [
            k
            for k in links
            if k.measured
            and not k.override
            and states[k.seed].is_live
            and states[k.candidate].is_live
        ]
        closest = sorted(links, key=lambda link: abs(link.margin or 0))[:MOST_PAIRS]
        sides = pairing.sides({key for link in closest for key in (link.seed, link.candidate)})

    before, after = (
        {k: engine.analyzer.reread(s.profile, ingest.recent.furniture) for k, s in sides.items()}
        for engine in (ingest.engine, changed)
    )
    judged = [
        Change(
            k, *(pairing.judge_alone(read[k.seed], read[k.candidate]) for read in (before, after))
        )
        for k in closest
        if k.seed in sides and k.candidate in sides
    ]
    changes = [
        change for change in judged if change.is_reversal or abs(change.shift) >= _LEAST_SHIFT
    ]
    changes.sort(key=lambda c: (not c.is_reversal, -abs(c.shift)))
    return Preview(len(links), len(judged), changes)


def _wordings(session: Session, settings: Settings) -> set[tuple[tuple[str, ...], str]]:
    """Each term and each form of a name, after what it stands for."""
    nodes, names = in_force(session, settings).in_force, accepted_names(session).names
    wordings = {(path, term) for path, node in nodes.items() for term in node.terms}
    return wordings | {((n.kind, n.name), form) for n in names for form in (n.name, *n.aliases)}


def _links_with(session: Session, finder: Finder, wordings: list[str]) -> list[Link]:
    wordings = list(islice(dict.fromkeys(wordings), _MOST_WORDINGS))
    ids = {
        found.item.id
        for wording in wordings
        for found in finder.find(
            session, wording, limit=_MOST_ITEMS // len(wordings), every_word=True
        )
    }
    return session.decisions.links_of(ids)
