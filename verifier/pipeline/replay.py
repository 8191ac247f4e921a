"""Judges stored pairs again with the weights in force, and publishes the outcomes that change."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import count

from msgspec.structs import replace

from verifier.errors import VerifierError
from verifier.model.decision import Decision, Outcome, Row, pair_id
from verifier.model.events import Event, StoryMerge, StoryMove
from verifier.model.profile import Gate
from verifier.pipeline.bench import Bench
from verifier.pipeline.docket import Docket
from verifier.pipeline.pipeline import Pipeline
from verifier.pipeline.placing import Placer
from verifier.pipeline.restraints import Restraints
from verifier.pipeline.rulings import RulingDesk
from verifier.scoring.chain import Chain, probability
from verifier.scoring.weights import Weights
from verifier.store import Session
from verifier.store.items import Standing
from verifier.store.rulings import Rulings
from verifier.store.tuning import Tuning
from verifier.stories.book import Merge, StoryBook


def open_decisions(session: Session, seeds: Collection[str]) -> list[Decision]:
    """The seeds' decisions in force, less those with a hidden item or that editors have settled."""
    ours = set(seeds)
    links = [k for k in session.decisions.links_of(ours) if k.seed in ours and not k.verdict]
    standing = session.items.get(key for link in links for key in (link.seed, link.candidate))
    book = StoryBook(
        lambda key: standing[key].story if key in standing else None, session.stories.ends
    )
    restraints = Restraints(session.of(Rulings).restraining(), book, session.items.copies)

    def is_open(one: Standing, other: Standing) -> bool:
        is_barred = restraints and restraints.between(one, other, has_verdict=False)
        return one.is_live and other.is_live and not is_barred

    seqs = [link.seq for link in links if is_open(standing[link.seed], standing[link.candidate])]
    stored = session.decisions.stored(seqs)
    return [stored[seq] for seq in seqs if seq in stored and stored[seq].gate is not Gate.EDITOR]


def rescored(decision: Decision, weights: Weights, chain: str) -> Decision:
    """What the chain would make of the same findings under other weights."""
    ours = weights.kinds[decision.kind]

    def points(row: Row) -> float:
        if row.rule == "prior":
            return ours.prior
        curve = ours.curves.get(f"{row.rule}.{row.signal}")
        return round(curve.at(row.value), 3) + 0.0 if curve and row.value is not None else 0.0

    rows = tuple(replace(row, score=points(row)) for row in decision.breakdown)
    score = round(math.fsum(row.score for row in rows), 3)
    return replace(
        decision,
        decision=Outcome.PASSED
        if score >= ours.threshold and not decision.gate
        else Outcome.FAILED,
        score=score,
        threshold=ours.threshold,
        probability=probability(score),
        chain=chain,
        breakdown=rows,
    )


class Replay:
    """A decision that names the chain in force is done, so a replay resumes by running again."""

    def __init__(self, pipeline: Pipeline, earlier: Iterable[tuple[str, Weights]]) -> None:
        """`earlier` are the names and contents of the weights that may have made the decisions."""
        with pipeline.store.reading() as session:
            self.chain = pipeline.bench(session).chain
        self.counts = Counter[str]()
        self._pipeline = pipeline
        analysis = pipeline.engine.analyzer.version
        self._same_rules = {self.chain.version} | {
            Chain(self.chain.rules, weights, name, analysis).version for name, weights in earlier
        }
        self._moved: set[str] = set()

    def judge_again(self, seeds: Sequence[str]) -> None:
        """One transaction, planned outside the write lock as the pipeline's are."""
        store, window = self._pipeline.store, self._pipeline.window
        with store.reading() as reader:
            bench = _Rescoring(self._pipeline.bench(reader), self._same_rules)
            self._check_in_force(bench.chain.version == self.chain.version)
            done = _Round(reader, bench, seeds, self._moved)
            if not (done.flipped or done.unchanged):
                return
            with store.writing() as writer:
                if writer.log.head() != window.seq:
                    self._check_in_force(writer.versions.active() == self._pipeline.engine.versions)
                    bench.forget(window.catch_up(writer))
                    done = _Round(writer, bench, seeds, self._moved)
                done.write(writer)
                head = writer.log.head()
        window.committed(head, [], [])
        self._moved.update(done.book.moved)
        self.counts.update(judged=len(done.flipped + done.unchanged), moved=len(done.book.moved))
        self.counts.update(decision.decision.value for decision in done.flipped)

    @staticmethod
    def _check_in_force(is_unchanged: bool) -> None:
        if not is_unchanged:
            raise VerifierError("Another version was activated, so the replay has stopped.")


class _Rescoring(Bench):
    """Reuses stored findings where today's rules and analysis made them from today's text."""

    def __init__(self, bench: Bench, same_rules: Collection[str]) -> None:
        super().__init__(bench.window, bench.chain)
        self._same_rules = same_rules

    def judge(self, session: Session, pairs: Sequence[tuple[str, str]]) -> list[Decision | None]:
        links = session.decisions.links(pair_id(*pair) for pair in pairs).values()
        # As served, a decision on corrected text is unquoted, as is a retraction.
        reused = {
            (old.seed, old.candidate): rescored(old, self.chain.weights, self.chain.version)
            for old in session.decisions.served(link.seq for link in links).values()
            if old.chain in self._same_rules and not old.gate and old != old.unquoted()
        }
        others = [pair for pair in pairs if pair not in reused]
        fresh = dict(zip(others, super().judge(session, others), strict=True))
        return [reused.get(pair) or fresh[pair] for pair in pairs]


class _Hindsight(Docket):
    """While a seed is `arriving` again, a story speaks through the members that came before it.

    Otherwise the seeds that followed it into a wrong story would hold it there.
    """

    arriving: Standing | None = None

    def decide(self, pairs: Sequence[tuple[str, str]], *, as_given: bool = False) -> list[Decision]:
        made = super().decide(pairs, as_given=as_given)
        if not (seed := self.arriving):
            return made
        others = self.standings(new.other_than(seed.id) for new in made)
        earlier = {key for key, s in others.items() if (s.arrival or 0) < (seed.arrival or 0)}
        heard = [d for d in made if d.other_than(seed.id) in earlier or d.gate is Gate.EDITOR]
        return heard if earlier else made


class _Round:
    """What replaying some seeds will change, worked out from reads alone."""

    def __init__(
        self, session: Session, bench: Bench, seeds: Sequence[str], moved: set[str]
    ) -> None:
        self._bench = bench
        self._docket = docket = _Hindsight(session, bench, {})
        self.book = docket.book
        stale = [d for d in open_decisions(session, seeds) if d.chain != bench.chain.version]
        docket.decide([(old.seed, old.candidate) for old in stale])
        unsettled = {new.seed for new in self._flipped() if new.kind.is_seed}
        placer = Placer(docket, self._unused_story_id)
        for seed in seeds:
            partners = {key for key, new in docket.by_item[seed].items() if new.passed}
            if seed in unsettled or partners & moved or partners.intersection(self.book.moved):
                self._place(placer, seed)
        RulingDesk(session, docket, placer).enforce()
        self.flipped = self._flipped()
        unchanged = {old.id for old in stale} - {new.id for new in self.flipped}
        self.unchanged = [
            docket.restrained(d) for d in docket.decisions.values() if d.id in unchanged
        ]

    def _flipped(self) -> list[Decision]:
        made = list(map(self._docket.restrained, self._docket.decisions.values()))
        links = self._docket.links((new.seed, new.candidate) for new in made)
        return [new for new, k in zip(made, links, strict=True) if k and k.passed != new.passed]

    def _unused_story_id(self) -> str:
        """Story ids are places in the log, and every change to the book will take one."""
        return f"s{self._bench.window.seq + len(self.book.changes) + 1}"

    def _place(self, placer: Placer, seed: str) -> None:
        """As on its arrival, and its copies go with it."""
        docket, book = self._docket, self.book
        if book.story_of(seed):
            docket.decide([(seed, partner) for partner in docket.partners(seed)])
            docket.arriving = docket.standings([seed])[seed]
            placer.place_arrival(docket.arriving, self._unused_story_id())
            docket.arriving = None
            for copy in filter(book.story_of, docket.copies(seed)):
                book.move(copy, book.story_of(seed))

    def write(self, session: Session) -> None:
        """Flips are published, unless their pair never was, as in a quiet backfill."""
        book, numbers = self.book, count(session.log.head() + 1)
        session.documents.save(self._bench.window.rebuilt().values())
        session.stories.open(book.opened)
        session.stories.assign({key: book.story_of(key) for key in book.moved})
        changes: list[Event] = []
        for change in book.changes:
            if isinstance(change, Merge):
                session.stories.merge(change.merged, change.story)
                changes.append(StoryMerge(0, change.story, change.merged))
            else:
                changes.append(StoryMove(0, change.item, change.story, change.previous))
        public = session.of(Tuning).published(self._docket.decisions)
        for events, quiet in (
            (changes, not public),
            ([new for new in self.flipped if new.id in public], False),
            ([new for new in self.flipped if new.id not in public] + self.unchanged, True),
        ):
            session.log.append([replace(e, seq=next(numbers)) for e in events], quiet=quiet)
