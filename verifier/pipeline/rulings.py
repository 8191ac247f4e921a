"""Takes editors' pins, exclusions, merges and splits, and brings decisions into line with them."""

from collections.abc import Sequence

from msgspec.structs import replace

from verifier.errors import VerifierError
from verifier.model.events import Action, Event, Ruling
from verifier.pipeline.batch import RulingRequest
from verifier.pipeline.docket import Docket
from verifier.pipeline.placing import Placer
from verifier.store import Session
from verifier.store.items import Standing
from verifier.store.rulings import Rulings
from verifier.stories.book import Merge


class RulingDesk:
    """A request that cannot be met raises, and the pipeline then refuses it alone."""

    def __init__(self, session: Session, docket: Docket, placer: Placer) -> None:
        self.made: list[Ruling] = []
        self._session = session
        self._stored = session.of(Rulings)
        self._docket = docket
        self._book = docket.book
        self._restraints = docket.restraints
        self._placer = placer

    def take(self, request: RulingRequest) -> None:
        blank = Ruling(0, request.action, request.editor, request.at)
        match request.action:
            case Action.PIN:
                self._pin(blank, self._item(request.item), self._story(request.story))
            case Action.EXCLUDE:
                story = None if request.story is None else self._story(request.story)
                self._exclude(blank, self._item(request.item), story)
            case Action.MERGE:
                self._merge(blank, self._story(request.story), self._story(request.other))
            case Action.SPLIT:
                self._split(blank, self._story(request.story), request.items)
            case Action.UNDO:
                self._undo(blank, request.undoes or 0)

    def _item(self, key: str | None) -> Standing:
        if key is None or (fault := self._docket.fault([key])):
            raise VerifierError("no item was named" if key is None else fault)
        return self._docket.standings([key])[key]

    def _story(self, key: str | None) -> str:
        if key is None:
            raise VerifierError("no story was named")
        stored = self._session.stories.resolve(key)
        if not (stored and self._book.sample(story := self._book.resolve(stored))):
            raise VerifierError(f"there is no story {key!r}")
        return story

    def _make(self, ruling: Ruling) -> None:
        self.made.append(ruling)
        if ruling.action is not Action.PIN:
            self._restraints.add(ruling)

    def _pin(self, blank: Ruling, item: Standing, story: str) -> None:
        if ruling := self._restraints.exclusion(item, story):
            raise VerifierError(f"{ruling.editor} keeps {ruling.item!r} out; undo that first")
        pins = (r for r in (*self._stored.about(story), *self.made) if r.action is Action.PIN)
        if not any((pin.story, pin.original) == (story, item.original) for pin in pins):
            self._make(replace(blank, story=story, item=item.id, original=item.original))

    def _exclude(self, blank: Ruling, item: Standing, story: str | None) -> None:
        if self._restraints.exclusion(item, story):
            return
        ruling = replace(blank, story=story, item=item.id, original=item.original)
        home = self._book.story_of(item.id)
        if home and story in (None, home):
            members = self._docket.members(home)
            leaving = tuple(member.id for member in members if member.original == item.original)
            if len(leaving) < len(members):
                ruling = replace(ruling, previous=home, moved=leaving)
                self._placer.set_apart(leaving)
            elif story:
                raise VerifierError("a story cannot lose its only article")
        self._make(ruling)

    def _merge(self, blank: Ruling, one: str, other: str) -> None:
        if one == other:
            raise VerifierError("these are one story already")
        self._check_merge(one, other)
        # The older id survives, as it does when the pipeline merges.
        story, merged = sorted((one, other), key=lambda key: (len(key), key))
        moved = tuple(member.id for member in self._docket.members(merged))
        self._book.merge(merged, story)
        self._make(replace(blank, story=story, previous=merged, moved=moved))

    def _check_merge(self, one: str, other: str) -> None:
        if ruling := self._restraints.outcast(one, other):
            raise VerifierError(
                f"{ruling.editor} keeps {ruling.item!r} out of the other story; undo that first"
            )

    def _split(self, blank: Ruling, story: str, ids: Sequence[str]) -> None:
        members = {member.id: member for member in self._docket.members(story)}
        if strangers := [key for key in ids if key not in members]:
            raise VerifierError(f"the item {strangers[0]!r} is not in the story {story}")
        texts = {members[key].original for key in ids}
        moved = tuple(key for key, member in members.items() if member.original in texts)
        if not 0 < len(moved) < len(members):
            raise VerifierError("a split must move some of a story's articles, and leave some")
        self._make(replace(blank, story=self._branch(story, moved), previous=story, moved=moved))

    def _branch(self, story: str, seeds: Sequence[str]) -> str:
        """What was kept out of the whole stays out of both parts."""
        branch = self._placer.set_apart(seeds)
        for exclusion in self._restraints.on_story(story, Action.EXCLUDE):
            self._make(replace(exclusion, seq=0, story=branch, previous=None, moved=()))
        return branch

    def _undo(self, blank: Ruling, seq: int) -> None:
        ruling = self._stored.in_force(seq)
        if not ruling or any(made.undoes == seq for made in self.made):
            raise VerifierError(f"no ruling {seq} is in force")
        self.made.append(
            replace(ruling, action=Action.UNDO, editor=blank.editor, at=blank.at, undoes=seq)
        )
        if ruling.action is not Action.PIN:
            self._restraints.remove(ruling)
        if not ruling.previous:
            return
        previous = self._book.resolve(ruling.previous)
        story = self._book.resolve(ruling.story or previous)
        if ruling.action is Action.EXCLUDE:
            self._bring_back(ruling.moved, previous)
        elif ruling.action is Action.MERGE:
            self._part_again(ruling.moved, story)
        elif story != previous:
            self._check_merge(story, previous)
            self._book.merge(story, previous)

    def _bring_back(self, seeds: Sequence[str], story: str) -> None:
        for seed in self._docket.standings(seeds).values():
            home = self._book.story_of(seed.id)
            if not home or home == story or self._restraints.exclusion(seed, story):
                continue
            members = self._docket.members(home)
            copies = [member.id for member in members if member.original == seed.original]
            if len(copies) == len(members) and not self._restraints.against_merging(home, story):
                self._book.merge(home, story)
            else:
                for copy in copies:
                    self._book.move(copy, story)

    def _part_again(self, seeds: Sequence[str], story: str) -> None:
        """They get a new id, since the old one has been published as part of `story`."""
        texts = {seed.original for seed in self._docket.standings(seeds).values()}
        members = self._docket.members(story)
        leaving = [member.id for member in members if member.original in texts]
        if 0 < len(leaving) < len(members):
            self._branch(story, leaving)

    def enforce(self) -> None:
        """Judge again each stored pair that the batch has put under a ruling, or freed from one."""
        docket = self._docket
        if not (self._restraints or self.made):
            return
        links = self._session.decisions.links_of(self._affected())
        links = [link for link in links if link.id not in docket.decisions]
        docket.standings(key for link in links for key in (link.seed, link.candidate))
        stored = self._session.decisions.stored(link.seq for link in links)
        outdated = []
        for link in links:
            ruling = docket.restraint_on(link.seed, link.candidate, has_verdict=bool(link.verdict))
            if link.seq in stored and stored[link.seq].is_kept_apart != bool(ruling):
                outdated.append((link.seed, link.candidate))
        docket.decide(outdated)

    def _affected(self) -> set[str]:
        items: set[str] = set()
        rulings = {ruling for ruling in self.made if ruling.action is not Action.PIN}
        for change in self._book.changes:
            ends = [change.story] if isinstance(change, Merge) else [change.story, change.previous]
            for story in (self._book.resolve(end) for end in ends if end):
                rulings.update(self._restraints.on_story(story, Action.EXCLUDE))
                if not (self.made or self._restraints.on_story(story, Action.SPLIT)):
                    continue
                if isinstance(change, Merge):
                    items.update(member.id for member in self._docket.members(story))
                else:
                    items.add(change.item)
        return items.union(*map(self._restraints.covered_by, rulings))

    def write(self, session: Session, events: Sequence[Event]) -> None:
        session.of(Rulings).save([event for event in events if isinstance(event, Ruling)])
