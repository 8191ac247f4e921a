"""What editors' exclusions, splits and merges forbid."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache

from verifier.model.events import Action, Ruling
from verifier.store.items import Standing
from verifier.stories.book import StoryBook


class Restraints:
    def __init__(
        self, rulings: Iterable[Ruling], book: StoryBook, copies: Callable[[str], list[str]]
    ) -> None:
        """`rulings` name their stories by the ids that those have in the store now."""
        self._book = book
        self._copies = cache(copies)
        self._by_item: dict[str, list[Ruling]] = defaultdict(list)
        self._by_story: dict[str, list[Ruling]] = defaultdict(list)
        for ruling in rulings:
            self.add(ruling)

    def __bool__(self) -> bool:
        return bool(self._by_item or self._by_story)

    def add(self, ruling: Ruling) -> None:
        for shelf in self._shelves(ruling):
            shelf.append(ruling)

    def remove(self, ruling: Ruling) -> None:
        for shelf in self._shelves(ruling):
            shelf.remove(ruling)

    def _shelves(self, ruling: Ruling) -> list[list[Ruling]]:
        stories = {ruling.story, ruling.previous if ruling.action is Action.SPLIT else None}
        return [self._by_item[key] for key in {ruling.item, ruling.original} if key] + [
            self._by_story[story] for story in stories if story
        ]

    def on_story(self, story: str | None, action: Action) -> list[Ruling]:
        parts = self._book.parts(story) if story and self._by_story else []
        return [r for part in parts for r in self._by_story.get(part, ()) if r.action is action]

    def exclusion(self, item: Standing, story: str | None) -> Ruling | None:
        """The ruling that keeps an item out of this story, or out of everything."""
        for key in {item.id, item.original}:
            for ruling in self._by_item.get(key, ()):
                if ruling.story is None or self._book.resolve(ruling.story) == story:
                    return ruling
        return None

    def between(self, one: Standing, other: Standing, *, has_verdict: bool) -> Ruling | None:
        """What fails this pair. A verdict on the pair outranks a split, but no exclusion."""
        if one.original == other.original:
            return None
        ours, theirs = self._book.story_of(one.id), self._book.story_of(other.id)
        exclusion = self.exclusion(one, theirs) or self.exclusion(other, ours)
        return exclusion or (None if has_verdict else self._split(ours, theirs))

    def _split(self, one: str | None, other: str | None) -> Ruling | None:
        for ruling in self.on_story(one, Action.SPLIT) if one != other else ():
            if {self._book.resolve(s) for s in (ruling.story, ruling.previous) if s} == {
                one,
                other,
            }:
                return ruling
        return None

    def outcast(self, one: str | None, other: str | None) -> Ruling | None:
        """An exclusion that a merge would break: of a seed in one story, from the other."""
        for story, home in ((one, other), (other, one)) if one and other else ():
            for ruling in self.on_story(story, Action.EXCLUDE):
                if home in map(self._book.story_of, self.covered_by(ruling)):
                    return ruling
        return None

    def has_ruling_on(self, original: str) -> bool:
        return bool(self._by_item.get(original))

    def covered_by(self, ruling: Ruling) -> set[str]:
        """The live items that an exclusion holds for."""
        return {copy for key in {ruling.item, ruling.original} if key for copy in self._copies(key)}

    def against_merging(self, one: str | None, other: str | None) -> Ruling | None:
        return None if one == other else self._split(one, other) or self.outcast(one, other)

    def is_curated(self, story: str | None) -> bool:
        """Whether an editor has drawn this story's bounds."""
        return bool(self.on_story(story, Action.MERGE) or self.on_story(story, Action.SPLIT))


def reason_of(ruling: Ruling) -> str:
    if ruling.action is Action.SPLIT:
        return "An editor split their stories apart"
    scope = "the other's story" if ruling.story else "everything"
    return f"An editor keeps one of them out of {scope}"
