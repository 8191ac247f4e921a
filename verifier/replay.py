"""Weighs stored findings again with the weights in force, and forms stories to match."""

from collections import Counter
from collections.abc import Sequence

from verifier.errors import VerifierError
from verifier.ingest import Ingest
from verifier.ingest.committing import Judged, commit, still_good
from verifier.model.decision import Decision
from verifier.model.events import Event, StoryMove
from verifier.store import Session
from verifier.store.tuning import Tuning
from verifier.stories.draft import Hindsight
from verifier.stories.placement import Scores, place_all


class Replay:
    """A decision that names the chain in force is done, so a replay resumes by running again."""

    def __init__(self, ingest: Ingest) -> None:
        with ingest.store.reading() as session:
            self.chain = ingest.pairing(session).chain
        self.counts = Counter[str]()
        self._ingest = ingest
        self._moved: set[str] = set()

    def judge_again(self, ids: Sequence[str]) -> None:
        """One transaction for these seeds, which follow those of the last call in arrival."""
        ingest = self._ingest
        with ingest.store.reading() as session:
            pairing = ingest.pairing(session)
            self._check_in_force(pairing.chain.version == self.chain.version)
            links = [k for k in session.decisions.links_of(ids) if k.measured and k.seed in ids]
            pairing.judge((link.seed, link.candidate) for link in links)
            # Pairs that are judged from here on only help to place a seed, and are not kept.
            new = list(pairing.decisions.values())
            flipped = {
                k.seed
                for k in links
                if k.id in pairing.decisions
                and pairing.decisions[k.id].passed != ((k.margin or 0) >= 0)
            }
            self._place(
                session,
                ids,
                flipped,
                Scores(self.chain.weights.stories, pairing.margins, {}, pairing.judge),
            )
        ingest.recent.trim()

        with ingest.store.writing() as session:
            self._check_in_force(session.versions.active() == ingest.engine.versions)
            new = still_good(session, pairing, new)
            draft = self._place(
                session, ids, flipped, Scores(self.chain.weights.stories, pairing.margins, {})
            )
            served = session.decisions.links(decision.id for decision in new)
            public = session.of(Tuning).published(k.id for k in session.decisions.links_of(ids))

            def is_flip(event: Event) -> bool:
                link = served.get(event.id) if isinstance(event, Decision) else None
                return isinstance(event, Decision) and (not link or link.passed != event.passed)

            def is_quiet(event: Event) -> bool:
                """Flips are published, unless their pair never was, as in a quiet backfill."""
                if isinstance(event, Decision) and event.id in served:
                    return not (is_flip(event) and event.id in public)
                return bool(links) and not public

            events = commit(session, pairing, Judged((), new, draft), is_quiet)
        self._moved |= draft.displaced()
        self.counts.update(
            e.decision.value for e in events if isinstance(e, Decision) and is_flip(e)
        )
        self.counts.update(judged=len(new), moved=sum(isinstance(e, StoryMove) for e in events))

    def _place(
        self, session: Session, ids: Sequence[str], flipped: set[str], scores: Scores
    ) -> Hindsight:
        """Back where these weights once had it or, if its links have changed, as on its arrival."""
        seeds = [s for s in session.items.get(ids).values() if s.formed and s.is_live]
        draft = Hindsight(session, seeds)
        away = [seed.id for seed in seeds if seed.formed_by != self.chain.label]
        remembered = session.stories.remembered(away, self.chain.label)
        for seed in sorted(seeds, key=lambda seed: seed.arrival or 0):
            draft.arrive(seed)
            partners = set(scores.passing(seed.id))
            if former := remembered.get(seed.id):
                draft.move(seed.id, former)
            elif seed.id in flipped or partners & (self._moved | draft.displaced()):
                place_all([seed], scores, draft)
        return draft

    @staticmethod
    def _check_in_force(is_unchanged: bool) -> None:
        if not is_unchanged:
            raise VerifierError("Another version was activated, so the replay has stopped.")
