"""Stories as they will stand once the batch at hand is committed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

SAMPLE_FROM_EACH_END = 2
# More than are needed, since the batch at hand may take some of them away.
_FETCHED_FROM_EACH_END = 16


@dataclass(frozen=True)
class Move:
    item: str
    story: str | None
    previous: str | None


@dataclass(frozen=True)
class Merge:
    story: str
    merged: str


@dataclass
class StoryBook:
    """Pending changes, laid over what the store says."""

    stored_story: Callable[[str], str | None]
    stored_ends: Callable[[str, int], Sequence[str]]
    changes: list[Move | Merge] = field(default_factory=list)
    opened: list[str] = field(default_factory=list)
    _moved: dict[str, str | None] = field(default_factory=dict)
    _merged_into: dict[str, str] = field(default_factory=dict)
    _members: dict[str, list[str]] = field(default_factory=dict)

    def story_of(self, item: str) -> str | None:
        story = self._moved[item] if item in self._moved else self.stored_story(item)
        return story and self.resolve(story)

    def resolve(self, story: str) -> str:
        while story in self._merged_into:
            story = self._merged_into[story]
        return story

    def parts(self, story: str) -> list[str]:
        """The story, and those that this batch has merged into it."""
        return [story, *(part for part in self._merged_into if self.resolve(part) == story)]

    @property
    def moved(self) -> list[str]:
        return list(self._moved)

    def sample(self, story: str) -> list[str]:
        """A story's first and latest members: how it began, and what it has become."""
        members = [
            item for item in dict.fromkeys(self._known(story)) if self.story_of(item) == story
        ]
        return list(dict.fromkeys(members[:SAMPLE_FROM_EACH_END] + members[-SAMPLE_FROM_EACH_END:]))

    def open(self, story: str) -> str:
        self.opened.append(story)
        self._members[story] = []
        return story

    def move(self, item: str, story: str | None) -> None:
        if story != (previous := self.story_of(item)):
            self.changes.append(Move(item, story, previous))
            self._moved[item] = story
            if story:
                self._known(story).append(item)

    def merge(self, merged: str, into: str) -> None:
        self.changes.append(Merge(into, merged))
        self._known(into).extend(self._known(merged))
        self._merged_into[merged] = into

    def _known(self, story: str) -> list[str]:
        if story not in self._members:
            self._members[story] = list(self.stored_ends(story, _FETCHED_FROM_EACH_END))
        return self._members[story]
