"""The chain's stories as they will stand once the batch at hand is committed."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import count

from verifier.model.events import Event, StoryMerge
from verifier.model.profile import Profile
from verifier.serving.reach import follow_companions
from verifier.store import Session
from verifier.store.items import ItemState
from verifier.store.log import Quiet
from verifier.store.writers.measured import Measured
from verifier.stories.copies import mark_copies

_SAMPLE_FROM_EACH_END = 2
# More than are needed, since the batch at hand may take some of them away.
_FETCHED_FROM_EACH_END = 16


def keep_profiles(session: Session, profiles: Sequence[Profile]) -> None:
    session.of(Measured).save_profiles(profiles)


def retire(session: Session, merges: Mapping[str, str]) -> None:
    """Each of these stories becomes part of another, for good."""
    for merged, story in merges.items():
        session.of(Measured).retire(merged, story)


def unplace(session: Session, ids: Iterable[str]) -> None:
    """These items have no story to come back to."""
    session.of(Measured).form(dict.fromkeys(ids), None)


class StoryDraft:
    """Changes laid over what the store says. It knows nothing of editors. Only `write` writes."""

    def __init__(self, session: Session, seeds: Iterable[ItemState]) -> None:
        self.moved: dict[str, str] = {}
        self.merged: dict[str, str] = {}
        self.copies: dict[str, str] = {}
        # For a newcomer, the member that it is most like, with which it goes if editors move that.
        self.companions: dict[str, str] = {}
        self._session = session
        self._items = {seed.id: seed for seed in seeds}
        self._uncopied = self._items.keys() - session.items.having_copies(self._items)
        self._members: dict[str, list[str]] = {}

    def read(self, ids: Iterable[str]) -> dict[str, ItemState]:
        ids = list(ids)
        self._items |= self._session.items.get(key for key in ids if key not in self._items)
        return {key: self._items[key] for key in ids if key in self._items}

    def story_of(self, key: str) -> str | None:
        story = self.moved.get(key) or self.read([key])[key].formed
        return story and self.surviving(story)

    def sample(self, story: str) -> list[str]:
        """A story's first and latest members: how it began, and what it has become."""
        members = self._remaining(story)
        return list(
            dict.fromkeys(members[:_SAMPLE_FROM_EACH_END] + members[-_SAMPLE_FROM_EACH_END:])
        )

    def members(self, story: str) -> list[ItemState]:
        """All its live originals, in order of arrival."""
        parts = [story, *(merged for merged in self.merged if self.surviving(merged) == story)]
        found = self.read([*self._session.stories.formed_members(*parts), *self._known(story)])
        ours = (m for m in found.values() if m.is_live and self.story_of(m.id) == story)
        originals = (m for m in ours if not (m.copy_of or m.id in self.copies))
        return sorted(originals, key=lambda member: member.arrival or 0)

    def size(self, story: str) -> int:
        """Exact for a small story; of a large one, only the ends are counted."""
        return len(self._remaining(story))

    def open(self, seed: str) -> None:
        """A story of its own, named after the seed's place in the log."""
        state = self._items[seed]
        name = f"s{state.arrival}"
        names = (name if number == 1 else f"{name}-{number}" for number in count(1))
        story = (
            name
            if state.arrival == state.unjudged
            else next(n for n in names if not self._session.stories.known([n]))
        )
        self._members[story] = []
        self.move(seed, story)

    def move(self, seed: str, story: str) -> None:
        """Its copies go with it."""
        self.moved |= dict.fromkeys(self._with_copies(seed), story)
        self._known(story).append(seed)

    def merge(self, merged: str, into: str) -> None:
        self._known(into).extend(self._known(merged))
        self.merged[merged] = into

    def mark_copy(self, item: str, original: str) -> None:
        if self._items[item].copy_of != original:
            self.copies |= dict.fromkeys(self._with_copies(item), original)

    def write(
        self, session: Session, weights: str, is_quiet: Quiet
    ) -> tuple[list[Event], list[str]]:
        """Under the lock. Returns what it logged, and the items that are to be published."""
        touched = [*self.moved, *self.copies, *session.stories.formed_members(*self.merged)]
        # An item that was corrected into a copy brings its links along to all the others.
        corrected = (s for s in self.read(self.copies).values() if s.arrival != s.unjudged)
        touched += session.items.copies(*{self.copies[item.id] for item in corrected})
        marks = mark_copies(session, dict(self.copies), is_quiet)
        session.of(Measured).form(self.moved, weights)
        retire(session, self.merged)
        follow_companions(session, self.companions)
        merges = (StoryMerge(0, story, merged) for merged, story in self.merged.items())
        return [*marks, *session.log.append(merges, is_quiet)], touched

    def surviving(self, story: str) -> str:
        return self.surviving(self.merged[story]) if story in self.merged else story

    def _with_copies(self, key: str) -> list[str]:
        return [key] if key in self._uncopied else self._session.items.copies(key)

    def _remaining(self, story: str) -> list[str]:
        return [key for key in dict.fromkeys(self._known(story)) if self.story_of(key) == story]

    def _known(self, story: str) -> list[str]:
        if story not in self._members:
            self._members[story] = self._stored_ends(story)
            self.read(self._members[story])
        return self._members[story]

    def _stored_ends(self, story: str, until: int | None = None) -> list[str]:
        return self._session.stories.formed_ends(story, _FETCHED_FROM_EACH_END, until)


class Hindsight(StoryDraft):
    """For seeds that arrive again, under other weights.

    A story speaks through the members that came before, or those that followed a seed into a wrong
    story would hold it there. No id is retired, since a rollback may want it back.
    """

    _until = 0

    def arrive(self, seed: ItemState) -> None:
        self._until = seed.arrival or 0
        self._members.clear()
        self.moved.setdefault(seed.id, seed.formed or "")

    def displaced(self) -> set[str]:
        return {
            key for key, item in self.read(self.moved).items() if item.formed != self.moved[key]
        }

    def merge(self, merged: str, into: str) -> None:
        members = self.read([*self._session.stories.formed_members(merged), *self.moved])
        for key, member in members.items():
            if self.story_of(key) == merged and (member.arrival or 0) <= self._until:
                self.move(key, into)

    def write(
        self, session: Session, weights: str, is_quiet: Quiet
    ) -> tuple[list[Event], list[str]]:
        seeds = self.read(self.moved).values()
        leaving = (seed for seed in seeds if seed.formed and seed.formed_by != weights)
        session.of(Measured).remember(leaving, session.log.head())
        return super().write(session, weights, is_quiet)

    def _stored_ends(self, story: str, until: int | None = None) -> list[str]:
        members = self.read([*super()._stored_ends(story, self._until), *self.moved])
        earlier = (m for m in members.values() if (m.arrival or 0) <= self._until)
        return [member.id for member in sorted(earlier, key=lambda member: member.arrival or 0)]
