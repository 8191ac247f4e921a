"""Everything that a batch will change, worked out from reads alone."""

from collections.abc import Iterator, Sequence
from itertools import count

from msgspec.structs import replace

from verifier.model.events import Event, ItemChange, StoryMerge, StoryMove
from verifier.model.item import Item
from verifier.model.profile import Profile
from verifier.pipeline.batch import PairRequest, Request, Result, RulingRequest, VerdictRequest
from verifier.pipeline.bench import Bench
from verifier.pipeline.docket import Docket
from verifier.pipeline.intake import revise
from verifier.pipeline.pairing import pair_up
from verifier.pipeline.placing import Placer
from verifier.pipeline.rulings import RulingDesk
from verifier.pipeline.verdicts import VerdictDesk
from verifier.readers import Refusal
from verifier.retrieval.index import IndexEntry
from verifier.store import Session
from verifier.store.decisions import Link
from verifier.store.items import Shelf, Standing
from verifier.stories.book import Merge


class Plan:
    def __init__(
        self, session: Session, bench: Bench, requests: Sequence[Request], shelf: Shelf
    ) -> None:
        self._session = session
        self._bench = bench
        self._revisions = revise(session, requests, shelf)
        self._refusals = list(self._revisions.refusals)
        self._numbers = count(bench.window.seq + 1)
        self._changed: dict[str, Standing] = {}
        self._item_seq: dict[str, int] = {}
        self._entering: list[str] = []
        self._leaving: list[str] = []
        self._heirs: dict[str, str] = {}
        self._number_items()
        self.profiles = self._analyze()
        self._docket = Docket(session, bench, self._revisions.standings | self._changed)
        self._book = self._docket.book
        self._placer = Placer(self._docket, self._unused_story_id)
        self._verdicts = VerdictDesk(self._docket, self._placer)
        self._rulings = RulingDesk(session, self._docket, self._placer)

        self._retract()
        self._pair()
        for request in requests:
            if isinstance(request, PairRequest):
                self._judge_given(request)
            elif isinstance(request, VerdictRequest):
                self._refuse(request.origin, self._verdicts.take(request))
            elif isinstance(request, RulingRequest):
                self._rulings.take(request)
        self._rulings.enforce()

    @property
    def is_empty(self) -> bool:
        return not (self._changed or self._docket.decisions or self._rulings.made)

    @property
    def refusals(self) -> list[Refusal]:
        return self._refusals

    def _number_items(self) -> None:
        for key in self._revisions.changed():
            old = self._revisions.before.get(key, Standing(id=key))
            new = self._revisions.standings[key]
            seq = self._item_seq[key] = next(self._numbers)
            if new.content_digest != old.content_digest:
                new = replace(new, revised=seq, copy_of=None)
            is_same = old.content_digest == new.content_digest and old.shelf is new.shelf
            if new.is_live and not (old.is_live and is_same):
                new = replace(new, arrival=new.arrival or seq)
                self._entering.append(key)
            elif old.is_live and not new.is_live:
                self._leaving.append(key)
            self._changed[key] = new

    def _analyze(self) -> dict[str, Profile]:
        """Hidden items are not analysed until they may be shown."""
        contents = self._revisions.contents
        wanted = [
            k
            for k, s in self._changed.items()
            if s.is_live and (k in contents or k in self._entering)
        ]
        items = self._session.documents.items(k for k in wanted if k not in contents) | contents
        profiles = self._bench.analyze([items[key] for key in wanted if key in items])
        window = self._bench.window
        listed = [
            key for key in self._entering if key in profiles and window.admits(self._changed[key])
        ]
        entries = [IndexEntry.of(profiles[key], self._changed[key].recency) for key in listed]
        window.stage(self._session, entries, self._leaving)
        return profiles

    def _unused_story_id(self) -> str:
        """Past the batch's items, which name the stories that they open, and short of its end."""
        return f"s{self._bench.window.seq + len(self._item_seq) + len(self._book.changes) + 1}"

    def _retract(self) -> None:
        links = self._session.decisions.links_of(self._leaving, only_passed=True)
        for decision in self._session.decisions.stored(link.seq for link in links).values():
            self._docket.record(decision.withdrawn())
        for key in self._leaving:
            self._book.move(key, None)
            self._bequeath(self._changed[key], links)

    def _bequeath(self, item: Standing, links: Sequence[Link]) -> str | None:
        """Copies share links, so the earliest one left is judged on those that an item loses."""
        copies = self._session.items.copies(item.original)
        heir = next((key for key in copies if key not in self._changed), None)
        if heir:
            ends = ((link.seed, link.candidate) for link in links if link.passed)
            partners = {a if b == item.id else b for a, b in ends if item.id in (a, b)} - {*copies}
            pairs = [(heir, partner) for partner in sorted(partners)]
            unjudged = zip(pairs, self._docket.links(pairs), strict=True)
            self._docket.decide([pair for pair, link in unjudged if not link])
        return heir

    def _pair(self) -> None:
        docket, entering = self._docket, [key for key in self._entering if key in self.profiles]
        known = [key for key in entering if key in self._revisions.before]
        links = self._session.decisions.links_of(known)
        docket.decide([(link.seed, link.candidate) for link in links])
        corrected = {key for key in known if self._changed[key].revised == self._item_seq[key]}
        self._verdicts.reopen(links, corrected)
        listed = [key for key in entering if self._changed[key].is_searchable]
        index = self._bench.window.index
        hits = self._bench.search(
            [key for key in listed if key in index and not self.profiles[key].gate]
        )
        pair_up(hits, docket)
        # An item that breaks a rule is to be refused now, not to break its later partners.
        docket.weigh([(key, key) for key in entering if not docket.by_item[key]])

        for key in listed:
            copies = [hit.id for hit in hits.get(key, ()) if hit.group == "copy"]
            # Where an editor has ruled on a text and its copies, they stay together.
            has_parted = (
                key in corrected and not copies and not docket.restraints.has_ruling_on(key)
            )
            if has_parted and (heir := self._bequeath(self._changed[key], links)):
                self._heirs[key] = heir
            self._mark_as_copy(key, copies)
            self._placer.place_arrival(self._changed[key], f"s{self._item_seq[key]}")

    def _mark_as_copy(self, key: str, same_text: Sequence[str]) -> None:
        """The same words a year on are another item, so the chain has to agree."""
        ours, decisions = self._changed[key], self._docket.by_item[key]
        for other in self._docket.standings(same_text).values():
            is_earlier = (other.arrival or 0) < (ours.arrival or 0) and other.original != key
            if is_earlier and other.id in decisions and decisions[other.id].passed:
                self._changed[key] = replace(ours, copy_of=other.original)
                self._docket.restate(self._changed[key])
                return

    def _refuse(self, origin: str, cause: str | None) -> bool:
        if cause:
            self._refusals.append(Refusal(origin, cause))
        return bool(cause)

    def _judge_given(self, request: PairRequest) -> None:
        docket = self._docket
        if self._refuse(request.origin, docket.fault([request.seed])):
            return
        pairs = [(request.seed, key) for key in request.candidates]
        pairs = [pair for pair in pairs if not self._refuse(request.origin, docket.fault(pair))]
        links = docket.links(pairs)
        docket.decide([p for p, link in zip(pairs, links, strict=True) if not link], as_given=True)

    def write(self, session: Session, *, quiet: bool) -> Result:
        """Only under the write lock, and only if the log has not moved since this was planned."""
        events = list(self._events())
        changed = [replace(s, story=self._book.story_of(key)) for key, s in self._changed.items()]
        contents: dict[str, Profile | Item] = {
            **self._bench.window.rebuilt(),
            **self._revisions.contents,
            **self.profiles,
        }
        session.documents.save(contents.values())
        session.items.remember(self._revisions.newly_seen)
        session.items.save(changed)
        for original, heir in self._heirs.items():
            session.items.hand_copies_over(original, heir)
        session.stories.open(self._book.opened)
        session.stories.assign(
            {key: self._book.story_of(key) for key in self._book.moved if key not in self._changed}
        )
        for merge in self._book.changes:
            if isinstance(merge, Merge):
                session.stories.merge(merge.merged, merge.story)
        session.log.append(events, quiet=quiet)
        self._verdicts.write(session, events)
        self._rulings.write(session, events)
        return Result(changed, events, self._refusals)

    def _events(self) -> Iterator[Event]:
        yield from (ItemChange(seq, key) for key, seq in self._item_seq.items())
        yield from (replace(ruling, seq=next(self._numbers)) for ruling in self._rulings.made)
        for change in self._book.changes:
            if isinstance(change, Merge):
                yield StoryMerge(next(self._numbers), change.story, change.merged)
            else:
                yield StoryMove(next(self._numbers), change.item, change.story, change.previous)
        for decision in map(self._docket.restrained, self._docket.decisions.values()):
            for event in self._verdicts.events_before(decision):
                yield replace(event, seq=next(self._numbers))
            yield replace(
                decision, seq=next(self._numbers), story=self._book.story_of(decision.seed)
            )
