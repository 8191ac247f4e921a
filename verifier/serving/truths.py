"""What was said, measured and ruled about some items, and what follows from it."""

import math
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property

from verifier.errors import VerifierError
from verifier.model.decision import Outcome, Override
from verifier.model.events import Action, Ruling, first_story, own_thread
from verifier.model.item import PICTURES
from verifier.store import Session
from verifier.store.decisions import Link
from verifier.store.items import ItemState
from verifier.store.stories import Redirect


class Truths:
    """`story_of`, `thread_of` and `override` are the whole of what is served. It only reads."""

    def __init__(
        self, session: Session, items: Collection[ItemState], stories: Iterable[str] = ()
    ) -> None:
        """Fetch the rulings that bear on these items and stories, however indirectly."""
        self.stories = {*stories, *(s for item in items for s in (item.formed, item.story) if s)}
        self._session = session
        self._originals = {item.original for item in items}
        self._pictures = [item.id for item in items if item.kind in PICTURES]
        self._covering: dict[str, list[Ruling]] = {}
        self._redirects: dict[str, Redirect] = {}
        rulings: set[Ruling] = set()
        if session.rulings.exist():
            self._covering = session.rulings.covering({i.id for i in items} | self._originals)
            rulings = rulings.union(*self._covering.values())
            unread = self.stories = self.stories | _stories_in(rulings)
            while unread:
                rulings |= session.rulings.naming(unread)
                self._redirects |= session.stories.redirects(unread)
                linked = (s for old, new in self._redirects.items() for s in (old, new.to))
                unread = {*linked, *_stories_in(rulings)} - self.stories
                self.stories = self.stories | unread
        self.rulings = sorted(rulings, key=lambda ruling: ruling.seq)

    def story_of(self, item: ItemState) -> str | None:
        """The story that the chain formed, then each ruling in its turn."""
        if not (item.is_live and item.formed):
            return None
        story = item.formed
        merges = (ruling for ruling in self.rulings if ruling.action is Action.MERGE)
        for ruling in sorted({*merges, *self.covering(item)}, key=lambda ruling: ruling.seq):
            match ruling.action:
                case Action.MERGE if story == self._renamed(ruling.previous):
                    story = self._renamed(ruling.story) or story
                case Action.SPLIT | Action.MOVE | Action.ATTACH:
                    story = self._renamed(ruling.story) or story
                case Action.EXCLUDE if self._bars(ruling, story):
                    story = self._renamed(f"s{ruling.seq}") or story
        return story

    def thread_of(self, story: str, before: float = math.inf) -> str:
        """An editor's choice, else that of the story that it was split from, else the chain's."""
        if chosen := self.on_story(story, Action.THREAD):
            thread = chosen[-1].thread or f"t{chosen[-1].seq}"
            return self._sagas.get(first_story(thread), thread)
        for split in self.on_story(story, Action.SPLIT):
            if split.story == story and split.seq < before:
                return self.thread_of(self._now(split.previous) or story, split.seq)
        return self._sagas.get(story, own_thread(story))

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
        is_split = self.split_between(one.story, other.story)
        if passes and not is_split:
            return None
        if self.pin(one, other.story) or self.pin(other, one.story):
            return Override.PINNED
        if self._holds(one, other.story, Action.ATTACH) or self._holds(
            other, one.story, Action.ATTACH
        ):
            return Override.ATTACHED
        if is_split:
            return Override.SPLIT
        merges = self.on_story(one.story, Action.MERGE) if one.story == other.story else ()
        if any(
            (merge in self.covering(one)) != (merge in self.covering(other)) for merge in merges
        ):
            return Override.MERGED
        is_inside = (
            other.kind in PICTURES and one.kind.is_seed and (other.id, one.id) in self.holdings
        )
        return Override.CAME_INSIDE if is_inside else None

    def verdict_between(self, one: ItemState, other: ItemState) -> Link | None:
        """The latest verdict on any copies of the two holds for all of them."""
        return self._verdicts.get(frozenset((one.original, other.original)))

    def exclusion_between(self, one: ItemState, other: ItemState) -> Ruling | None:
        if one.original == other.original:
            return None
        return self.exclusion(one, other.story) or self.exclusion(other, one.story)

    def exclusion(self, item: ItemState, story: str | None) -> Ruling | None:
        """The ruling that keeps an item out of this story, or out of everything."""
        exclusions = (r for r in self.covering(item) if r.action is Action.EXCLUDE)
        return next((ruling for ruling in exclusions if self._bars(ruling, story)), None)

    def refuse_if_excluded(self, items: Iterable[ItemState], story: str | None) -> None:
        for ruling in filter(None, (self.exclusion(item, story) for item in items)):
            raise VerifierError(f"{ruling.editor} keeps {ruling.item!r} out; undo that first.")

    def pin(self, item: ItemState, story: str | None) -> Ruling | None:
        return self._holds(item, story, Action.PIN)

    def split_between(self, one: str | None, other: str | None) -> Ruling | None:
        splits = self.on_story(one, Action.SPLIT) if other and other != one else ()
        return next((split for split in splits if other in self._parties(split)), None)

    def on_story(self, story: str | None, *actions: Action) -> list[Ruling]:
        """The rulings of these kinds that hold in a story, oldest first."""
        return [r for r in self._by_story.get(story or "", ()) if r.action in actions]

    def is_curated(self, story: str | None, since: int = 0) -> bool:
        """Whether an editor has drawn this story's bounds."""
        drawn = self.on_story(self._now(story), Action.MERGE, Action.SPLIT)
        return any(ruling.seq > since for ruling in drawn)

    def covering(self, item: ItemState) -> Iterator[Ruling]:
        for key in dict.fromkeys((item.id, item.original)):
            yield from self._covering.get(key, ())

    @cached_property
    def holdings(self) -> set[tuple[str, str]]:
        """Each of the pictures with each item that it came in."""
        return self._session.items.holders(self._pictures)

    @cached_property
    def _verdicts(self) -> dict[frozenset[str], Link]:
        return self._session.decisions.verdicts_on_texts(self._originals)

    @cached_property
    def _sagas(self) -> dict[str, str]:
        chosen = (first_story(ruling.thread) for ruling in self.rulings if ruling.thread)
        return self._session.threads.formed([*self.stories, *chosen])

    @cached_property
    def _by_story(self) -> dict[str, list[Ruling]]:
        by_story: dict[str, list[Ruling]] = {}
        for ruling in self.rulings:
            for story in filter(None, self._parties(ruling)):
                by_story.setdefault(story, []).append(ruling)
        return by_story

    def _holds(self, item: ItemState, story: str | None, action: Action) -> Ruling | None:
        rulings = (ruling for ruling in self.covering(item) if ruling.action is action)
        return next((ruling for ruling in rulings if self._now(ruling.story) == story), None)

    def _bars(self, exclusion: Ruling, story: str | None) -> bool:
        return exclusion.story is None or self._now(story) in self._parties(exclusion)

    def _parties(self, ruling: Ruling) -> set[str | None]:
        """The stories that it holds in. What was kept out of a whole stays out of its parts."""
        stories = {self._now(ruling.story)}
        if ruling.action is Action.SPLIT:
            stories.add(self._now(ruling.previous))
        elif ruling.action is Action.EXCLUDE:
            for later in self.rulings:
                is_later_split = later.action is Action.SPLIT and later.seq > ruling.seq
                if is_later_split and self._now(later.previous) in stories:
                    stories.add(self._now(later.story))
        return stories

    def _now(self, story: str | None) -> str | None:
        """Where a story's articles are now, since what is ruled on a story follows them."""
        trail = set()
        while story in self._redirects and story not in trail:
            trail.add(story)
            story = self._redirects[story].to
        return story

    def _renamed(self, story: str | None) -> str | None:
        while story in self._redirects and self._redirects[story].is_retired:
            story = self._redirects[story].to
        return story


def _stories_in(rulings: Iterable[Ruling]) -> set[str]:
    """Those that they name, and those that exclusions have opened."""
    return {
        story
        for ruling in rulings
        for story in (*ruling.stories, *[f"s{ruling.seq}"] * (ruling.action is Action.EXCLUDE))
    }
