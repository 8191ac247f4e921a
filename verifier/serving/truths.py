"""What was said, measured and ruled about some items, and what follows from it."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property

from verifier.errors import VerifierError
from verifier.model.decision import Outcome, Override
from verifier.model.events import Action, Ruling, first_story, own_thread, story_age
from verifier.store import Session
from verifier.store.decisions import Link
from verifier.store.items import ItemState
from verifier.store.rulings import Cover
from verifier.store.stories import Redirect


class Truths:
    """`story_of`, `thread_of` and `override` are the whole of what is served. It only reads."""

    def __init__(
        self, session: Session, items: Collection[ItemState], stories: Iterable[str] = ()
    ) -> None:
        """Fetch the rulings that bear on these items and stories, however indirectly."""
        self.stories = {*stories, *(s for item in items for s in (item.formed, item.story) if s)}
        self._session = session
        self._items = list(items)
        self._covers: dict[str, list[Cover]] = defaultdict(list)
        self._redirects: dict[str, Redirect] = {}
        rulings: set[Ruling] = set()
        if session.rulings.exist():
            reached = (*self._items, *(p for found in self._by_address.values() for p in found))
            for cover in session.rulings.covers(k for i in reached for k in (i.id, i.original)):
                self._covers[cover.item].append(cover)
                self.stories.update(filter(None, [cover.formed]))
                rulings.add(cover.ruling)
            unread = self.stories = self.stories | _stories_in(rulings)
            while unread:
                rulings |= session.rulings.naming(unread)
                self._redirects |= session.stories.redirects(unread)
                linked = (s for old, new in self._redirects.items() for s in (old, new.to))
                unread = {*linked, *_stories_in(rulings)} - self.stories
                self.stories = self.stories | unread
        self.rulings = sorted(rulings, key=lambda ruling: ruling.seq)

    def story_of(self, item: ItemState) -> str | None:
        part = self.part_of(item)
        return part and self._whole(part)

    def part_of(self, item: ItemState) -> str | None:
        """The item's story after splits, moves and exclusions, but before editors' merges."""
        if not (item.is_live and item.formed):
            return None
        covers = sorted(self._covers_of(item), key=lambda cover: cover.ruling.seq)
        part = self._renamed(next((c.formed for c in covers if c.formed), item.formed))
        for ruling in (cover.ruling for cover in covers if cover.is_named):
            match ruling.action:
                case Action.SPLIT | Action.MOVE | Action.ATTACH:
                    part = self._renamed(ruling.home or part)
                case Action.EXCLUDE if self._bars(ruling, part):
                    part = self._renamed(f"s{ruling.seq}")
        return part

    def thread_of(self, story: str, before: float = math.inf) -> str:
        """An editor's choice, else that of the story that it was split from, else the chain's."""
        if chosen := self.on_story(story, Action.THREAD):
            thread = chosen[-1].thread or f"t{chosen[-1].seq}"
            return self._formed_threads.get(first_story(thread), thread)
        for split in self.on_story(story, Action.SPLIT):
            if split.story == story and split.seq < before:
                return self.thread_of(self._now(split.previous) or story, split.seq)
        return self._formed_threads.get(story, own_thread(story))

    def override(self, one: ItemState, other: ItemState, passes: bool) -> Override | None:
        """What decides a pair in the chain's place. `passes` is the chain's own opinion."""
        if not (one.is_live and other.is_live):
            return Override.WITHDRAWN
        if self.exclusion_between(one, other):
            return Override.EXCLUDED
        if link := self.verdict_between(one, other):
            return Override.CONFIRMED if link.verdict is Outcome.PASSED else Override.OVERRULED
        if one.original == other.original:
            return None
        parting = self.parting_of(one, other)
        if passes and not parting:
            return None
        if self.pin(one, other.story) or self.pin(other, one.story):
            return Override.PINNED
        if self.attachment(one, other.story) or self.attachment(other, one.story):
            return Override.ATTACHED
        if parting:
            return Override.SPLIT if parting.action is Action.SPLIT else Override.MOVED
        merges = self.on_story(one.story, Action.MERGE) if one.story == other.story else ()
        if any(
            (merge in self.covering(one)) != (merge in self.covering(other)) for merge in merges
        ):
            return Override.MERGED
        is_inside = (
            not other.kind.is_seed and one.kind.is_seed and (other.id, one.id) in self._holdings
        )
        return Override.CAME_INSIDE if is_inside else None

    def verdict_between(self, one: ItemState, other: ItemState) -> Link | None:
        """The latest on any copies of the two. A no to the same picture under another id counts."""
        if not self._verdicts:
            return None
        own = self._verdicts.get(frozenset((one.original, other.original)))
        ends = (
            (a, same) for a, b in ((one, other), (other, one)) for same in self.same_pictures(b)
        )
        others = (self._verdicts.get(frozenset((a.original, b.original))) for a, b in ends)
        noes = (link for link in others if link and link.verdict is Outcome.FAILED)
        return max(filter(None, (own, *noes)), key=lambda k: k.verdict_seq or 0, default=None)

    def exclusion_between(self, one: ItemState, other: ItemState) -> Ruling | None:
        if one.original == other.original:
            return None
        return self.exclusion(one, other.story) or self.exclusion(other, one.story)

    def exclusion(self, item: ItemState, story: str | None) -> Ruling | None:
        """The ruling that keeps an item out of this story, or out of everything."""
        return next((r for r in self.exclusions(item) if self._bars(r, story)), None)

    def exclusions(self, item: ItemState) -> list[Ruling]:
        """Those that name it, a copy of it, or the same picture under another id."""
        named = (item, *self.same_pictures(item)) if self.rulings else ()
        rulings = dict.fromkeys(ruling for each in named for ruling in self.covering(each))
        return [ruling for ruling in rulings if ruling.action is Action.EXCLUDE]

    def refuse_if_excluded(self, items: Iterable[ItemState], story: str | None) -> None:
        for ruling in filter(None, (self.exclusion(item, story) for item in items)):
            raise VerifierError(f"{ruling.editor} keeps {ruling.item!r} out; undo that first.")

    def pin(self, item: ItemState, story: str | None) -> Ruling | None:
        return self._holding(item, story, Action.PIN)

    def attachment(self, item: ItemState, story: str | None) -> Ruling | None:
        """An article is attached to one story at most: the one that it is in."""
        has_left = item.kind.is_seed and item.story != story
        return None if has_left else self._holding(item, story, Action.ATTACH)

    def parting_of(self, one: ItemState, other: ItemState) -> Ruling | None:
        """The ruling that split their stories, or moved one of the two out of the other's."""
        if not (one.story and other.story) or one.story == other.story:
            return None
        for ours, theirs in ((one, other), (other, one)):
            splits = self.on_story(ours.story, Action.SPLIT)
            moves = (ruling for ruling in self.covering(ours) if ruling.action is Action.ATTACH)
            for ruling in (*(s for s in splits if self._now(s.story) == ours.story), *moves):
                if theirs.story in self._origins(ruling):
                    return ruling
        return None

    def on_story(self, story: str | None, *actions: Action) -> list[Ruling]:
        """The rulings of these kinds that hold in a story, oldest first."""
        return [r for r in self._by_story.get(story or "", ()) if r.action in actions]

    def covering(self, item: ItemState) -> Iterator[Ruling]:
        """The rulings that name it or have moved it."""
        return (cover.ruling for cover in self._covers_of(item) if cover.is_named)

    def _covers_of(self, item: ItemState) -> Iterator[Cover]:
        for key in dict.fromkeys((item.id, item.original)):
            yield from self._covers.get(key, ())

    def same_pictures(self, item: ItemState) -> list[ItemState]:
        """The items at any of a picture's addresses, itself among them."""
        return [same for key in item.addresses for same in self._by_address.get(key, ())]

    @cached_property
    def _by_address(self) -> dict[str, list[ItemState]]:
        found = defaultdict(list)
        for picture in self._session.items.pictures_at(k for i in self._items for k in i.addresses):
            for key in picture.addresses:
                found[key].append(picture)
        return found

    @cached_property
    def _holdings(self) -> set[tuple[str, str]]:
        """Each picture or comment with each item that it came in."""
        return self._session.items.holders(i.id for i in self._items if not i.kind.is_seed)

    @cached_property
    def _verdicts(self) -> dict[frozenset[str], Link]:
        return self._session.decisions.verdicts_on_texts({i.original for i in self._items})

    @cached_property
    def _formed_threads(self) -> dict[str, str]:
        chosen = (first_story(ruling.thread) for ruling in self.rulings if ruling.thread)
        return self._session.threads.formed([*self.stories, *chosen])

    @cached_property
    def _by_story(self) -> dict[str, list[Ruling]]:
        by_story: dict[str, list[Ruling]] = {}
        for ruling in self.rulings:
            for story in filter(None, self._parties(ruling)):
                by_story.setdefault(story, []).append(ruling)
        return by_story

    @cached_property
    def _wholes(self) -> dict[str, str]:
        """For each story that editors have merged, the oldest of all that it is one with."""
        wholes: dict[str, str] = {}
        for merge in (ruling for ruling in self.rulings if ruling.action is Action.MERGE):
            ends = {wholes.get(story, story) for story in map(self._renamed, merge.stories)}
            joined = [*ends, *(part for part, whole in wholes.items() if whole in ends)]
            wholes |= dict.fromkeys(joined, min(ends, key=story_age))
        return wholes

    def _holding(self, item: ItemState, story: str | None, action: Action) -> Ruling | None:
        rulings = (ruling for ruling in self.covering(item) if ruling.action is action)
        return next((ruling for ruling in rulings if story in self._parties(ruling)), None)

    def _bars(self, exclusion: Ruling, story: str | None) -> bool:
        return exclusion.story is None or self._now(story) in self._parties(exclusion)

    def _parties(self, ruling: Ruling) -> set[str | None]:
        """The stories that it holds in. What was kept out of a whole stays out of its parts."""
        if ruling.action is Action.SPLIT:
            return {self._now(ruling.story), *self._origins(ruling)}
        stories = set(map(self._now, ruling.parts or [ruling.story]))
        if ruling.action is Action.EXCLUDE:
            for later in self.rulings:
                is_later_split = later.action is Action.SPLIT and later.seq > ruling.seq
                if is_later_split and self._origins(later) & stories:
                    stories.add(self._now(later.story))
        return stories

    def _origins(self, ruling: Ruling) -> set[str | None]:
        """The stories that a split or an attachment took its articles from."""
        parts = ruling.parts if ruling.action is Action.SPLIT else ()
        return set(map(self._now, parts or [ruling.previous]))

    def _now(self, story: str | None) -> str | None:
        """Where a story's articles are now, since what is ruled on a story follows them."""
        trail = set()
        while story and (story := self._whole(story)) in self._redirects and story not in trail:
            trail.add(story)
            story = self._redirects[story].to
        return story

    def _whole(self, story: str) -> str:
        story = self._renamed(story)
        return self._wholes.get(story, story)

    def _renamed(self, story: str) -> str:
        """After the chain's own merges."""
        while story in self._redirects and self._redirects[story].is_retired:
            story = self._redirects[story].to
        return story


def _stories_in(rulings: Iterable[Ruling]) -> set[str]:
    """The stories that these rulings name, and those made for excluded articles."""
    return {
        story
        for ruling in rulings
        for story in (*ruling.stories, *[f"s{ruling.seq}"] * (ruling.action is Action.EXCLUDE))
    }
