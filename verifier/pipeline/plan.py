"""Everything that a batch will change, worked out from reads alone."""

from collections.abc import Iterator, Sequence
from itertools import count

from msgspec.structs import replace

from verifier.decision import Decision, pair_id
from verifier.events import Event, ItemChange, StoryMerge, StoryMove, Verdict
from verifier.index.index import Entry
from verifier.item import Item
from verifier.pipeline.batch import PairRequest, Release, Request, Result, VerdictRequest
from verifier.pipeline.bench import Bench
from verifier.pipeline.docket import Docket
from verifier.pipeline.pairing import pair_up
from verifier.pipeline.revisions import Revisions
from verifier.profile import Profile
from verifier.readers import Record, Refusal
from verifier.store import Session
from verifier.store.items import Shelf, Standing
from verifier.stories.book import Merge, StoryBook
from verifier.stories.placement import place


class Plan:
    def __init__(
        self, session: Session, bench: Bench, requests: Sequence[Request], shelf: Shelf
    ) -> None:
        self._session = session
        self._bench = bench
        self._revisions = _revise(session, requests, shelf)
        self._refusals = list(self._revisions.refusals)
        self._verdicts: dict[str, VerdictRequest] = {}
        self._numbers = count(bench.window.seq + 1)
        self._changed: dict[str, Standing] = {}
        self._item_seq: dict[str, int] = {}
        self._entering: list[str] = []
        self._leaving: list[str] = []
        self._number_items()
        self.profiles = self._analyze()
        self._docket = Docket(session, bench, self._revisions.standings | self._changed)
        self._book = StoryBook(self._stored_story, session.stories.ends)

        self._retract()
        self._pair()
        for request in requests:
            if isinstance(request, PairRequest):
                self._judge_given(request)
            elif isinstance(request, VerdictRequest):
                self._take_verdict(request)

    @property
    def is_empty(self) -> bool:
        return not (self._changed or self._docket.decisions)

    @property
    def refusals(self) -> list[Refusal]:
        return self._refusals

    def _number_items(self) -> None:
        for key in self._revisions.changed():
            old, new = (
                self._revisions.before.get(key, Standing(id=key)),
                self._revisions.standings[key],
            )
            seq = self._item_seq[key] = next(self._numbers)
            if new.content_digest != old.content_digest:
                new = replace(new, revised=seq, copy_of=None)
            is_same = (old.is_live, old.content_digest, old.shelf) == (
                True,
                new.content_digest,
                new.shelf,
            )
            if new.is_live and not is_same:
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
        entries = [Entry.of(profiles[key], self._changed[key].recency) for key in listed]
        window.stage(self._session, entries, self._leaving)
        return profiles

    def _stored_story(self, item_id: str) -> str | None:
        standing = self._docket.standings([item_id]).get(item_id)
        return standing.story if standing else None

    def _retract(self) -> None:
        links = self._session.decisions.links_of(self._leaving, only_passed=True)
        for decision in self._session.decisions.stored(link.seq for link in links).values():
            self._docket.record(decision.withdrawn())
        for key in self._leaving:
            self._book.move(key, None)

    def _pair(self) -> None:
        docket, entering = self._docket, [key for key in self._entering if key in self.profiles]
        known = [key for key in entering if key in self._revisions.before]
        docket.decide(
            [(link.seed, link.candidate) for link in self._session.decisions.links_of(known)]
        )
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
            self._mark_as_copy(key, copies)
            self._place(key)

    def _mark_as_copy(self, key: str, same_text: Sequence[str]) -> None:
        """The same words a year on are another item, so the chain has to agree."""
        ours, decisions = self._changed[key], self._docket.by_item[key]
        for other in (
            self._changed.get(k) or s for k, s in self._docket.standings(same_text).items()
        ):
            is_earlier = (other.arrival or 0) < (ours.arrival or 0) and other.original != key
            if is_earlier and other.id in decisions and decisions[other.id].passed:
                self._changed[key] = replace(ours, copy_of=other.original)
                return

    def _place(self, key: str) -> None:
        standing, docket = self._changed[key], self._docket

        def judge(pairs: Sequence[tuple[str, str]]) -> list[Decision]:
            is_about_the_seed = all(key in pair for pair in pairs)
            return docket.decide(pairs) if is_about_the_seed else docket.weigh(pairs)

        if not standing.kind.is_seed:
            self._book.move(key, None)
        elif standing.copy_of and (story := self._book.story_of(standing.copy_of)):
            self._book.move(key, story)
        else:
            place(key, dict(docket.by_item[key]), self._book, judge, f"s{self._item_seq[key]}")

    def _usable(self, origin: str, ids: Sequence[str]) -> bool:
        standings = self._docket.standings(ids)
        for key in ids:
            if key not in standings or not standings[key].is_live:
                state = "withdrawn or embargoed" if key in standings else "unknown"
                self._refusals.append(Refusal(origin, f"the item {key!r} is {state}"))
                return False
        if len(set(ids)) < len(ids):
            self._refusals.append(Refusal(origin, "an item cannot be paired with itself"))
        return len(set(ids)) == len(ids)

    def _judge_given(self, request: PairRequest) -> None:
        if not self._usable(request.origin, [request.seed]):
            return
        pairs = [(request.seed, key) for key in request.candidates]
        pairs = [pair for pair in pairs if self._usable(request.origin, pair)]
        links = self._docket.links(pairs)
        self._docket.decide(
            [p for p, link in zip(pairs, links, strict=True) if not link], as_given=True
        )

    def _take_verdict(self, request: VerdictRequest) -> None:
        pair = request.seed, request.candidate
        if not self._usable(request.origin, pair):
            return
        key, (link,) = pair_id(*pair), self._docket.links([pair])
        latest = (
            self._verdicts[key].at if key in self._verdicts else link.verdict_at if link else None
        )
        if latest is None or request.at > latest:
            self._verdicts[key] = request
            self._docket.verdicts[key] = request.verdict
            for decision in self._docket.weigh([pair], as_given=True):
                self._docket.record(decision)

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
        session.stories.open(self._book.opened)
        for merge in self._book.changes:
            if isinstance(merge, Merge):
                session.stories.merge(merge.merged, merge.story)
        session.log.append(events, quiet=quiet)
        for key, request in self._verdicts.items():
            session.decisions.set_verdict(key, request.verdict, request.at)
        return Result(changed, events, self._refusals)

    def _events(self) -> Iterator[Event]:
        yield from (ItemChange(seq, key) for key, seq in self._item_seq.items())
        for change in self._book.changes:
            if isinstance(change, Merge):
                yield StoryMerge(next(self._numbers), change.story, change.merged)
            else:
                yield StoryMove(next(self._numbers), change.item, change.story, change.previous)
        for key, decision in self._docket.decisions.items():
            if request := self._verdicts.get(key):
                pair = decision.seed, decision.candidate
                yield Verdict(
                    next(self._numbers), *pair, request.verdict, request.editor, request.at
                )
            yield replace(
                decision, seq=next(self._numbers), story=self._book.story_of(decision.seed)
            )


def _revise(session: Session, requests: Sequence[Request], shelf: Shelf) -> Revisions:
    records = [(r, shelf) for r in requests if isinstance(r, Record)]
    records += [
        (r, Shelf.UNLISTED) for q in requests if isinstance(q, PairRequest) for r in q.inline
    ]
    ids = [record.item.id for record, _ in records] + [
        r.id for r in requests if isinstance(r, Release)
    ]
    touched = session.items.get(ids)
    below = {*ids}
    while children := [child for child in session.items.children(below) if child.id not in touched]:
        touched |= {child.id: child for child in children}
        below = {child.id for child in children}
    ancestors: dict[str, Standing] = {}
    above = {record.item.parent for record, _ in records} | {s.parent for s in touched.values()}
    while parents := session.items.get(
        k for k in above if k and k not in touched and k not in ancestors
    ):
        ancestors |= parents
        above = {parent.parent for parent in parents.values()}
    revisions = Revisions(touched, ancestors, session.items.seen(touched))
    for record, onto in records:
        revisions.take(record, onto)
    revisions.settle()
    return revisions
