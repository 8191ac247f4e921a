"""What belongs to a story or an item: the served links, with each text once."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from verifier.model.decision import Override
from verifier.model.events import Action, Ruling
from verifier.model.item import Kind
from verifier.serving.items import UnknownItemError
from verifier.serving.truths import Truths
from verifier.store import Session
from verifier.store.decisions import Link
from verifier.store.items import ItemState

_MOST_NEAR_MISSES = 20
_FEWEST_NEAR_MISSES = 5
_FAR_OFF = -3.0  # a score that gives odds of 1 to 20
_GLIMPSED = 3


class UnknownStoryError(UnknownItemError):
    """No such story, or none of its articles may be shown."""


@dataclass
class Entry:
    """One text, as its original. `link` best says why it is here, or why it is not."""

    state: ItemState
    link: Link | None = None
    copies: list[str] = field(default_factory=list)
    pin: Ruling | None = None
    came_inside: bool = False

    @property
    def id(self) -> str:
        return self.state.id

    @property
    def passed(self) -> bool:
        return bool(self.link and self.link.passed)

    @property
    def score(self) -> float | None:
        """None if the chain never measured the pair."""
        return self.link.score if self.link and self.link.measured else None


@dataclass
class Outline:
    """`elsewhere` are related seeds of other stories; `attached` is all that is no seed."""

    story: str
    reports: list[Entry]
    attached: list[Entry]
    elsewhere: list[Entry]
    near_misses: list[Entry]
    rulings: list[Ruling]

    @property
    def lead(self) -> Entry:
        """The pinned report, or else the first."""
        return self.reports[0]

    @property
    def newest_first(self) -> list[Entry]:
        return sorted(self.reports, key=lambda entry: _time_order(entry.state), reverse=True)

    @property
    def glimpse(self) -> list[Entry]:
        """For a list of stories: the latest reports, and the best photos and videos."""
        media = [entry for entry in self.attached if entry.state.kind is not Kind.COMMENT]
        return self.newest_first[:_GLIMPSED] + media[:_GLIMPSED]

    def of_kind(self, kind: str) -> list[Entry]:
        return [entry for entry in self.attached if entry.state.kind == kind]


def outline_of(session: Session, story_id: str) -> Outline:
    story = session.stories.resolve(story_id)
    members = [m for m in session.stories.members(story) if m.is_live] if story else []
    if not (story and members):
        raise UnknownStoryError(f"There is no story {story_id!r}.")
    met = _met(session, members)
    reports: dict[str, Entry] = {}
    for member in sorted(members, key=lambda member: (bool(member.copy_of), _time_order(member))):
        if report := reports.get(member.original):
            report.copies.append(member.id)
        else:
            reports[member.original] = Entry(member, met.pop(member.original, Entry(member)).link)
    truths = Truths(session, [entry.state for entry in (*reports.values(), *met.values())])
    others = pins_first(met.values(), truths, story)
    return Outline(
        story,
        reports=pins_first(reports.values(), truths, story),
        attached=[entry for entry in others if entry.passed and not entry.state.kind.is_seed],
        elsewhere=[entry for entry in others if entry.passed and entry.state.kind.is_seed],
        near_misses=_nearest(met.values()),
        rulings=truths.on_story(story, *{*Action} - {Action.MOVE}),
    )


def linked(session: Session, item: ItemState) -> list[Entry]:
    """What editors confirmed, then the rest by score. Copies share their links."""
    return list(_met(session, _copies(session, item), only_passed=True).values())


def near_misses(session: Session, item: ItemState) -> list[Entry]:
    return _nearest(_met(session, _copies(session, item)).values())


def _copies(session: Session, item: ItemState) -> list[ItemState]:
    return list(session.items.get(session.items.copies(item.original)).values())


def _met(
    session: Session, ours: Sequence[ItemState], *, only_passed: bool = False
) -> dict[str, Entry]:
    """Each text that has a link to another among `ours`, by its best such link, best first."""
    inside = {item.id: item for item in ours}
    links = session.decisions.links_of(inside, only_passed=only_passed)
    links = sorted((link for link in links if link.passed or link.measured), key=_rank)
    items = inside | session.items.get(
        {k for e in links for k in (e.seed, e.candidate)} - {*inside}
    )
    items |= session.items.get({item.original for item in items.values()} - items.keys())
    met: dict[str, Entry] = {}
    for link in links:
        for key in (key for key in (link.seed, link.candidate) if key in inside):
            other = items[link.other_than(key)]
            if other.is_live and other.original != inside[key].original:
                entry = met.setdefault(other.original, Entry(items[other.original], link))
                if other.copy_of and other.id not in entry.copies:
                    entry.copies.append(other.id)
    return met


def _rank(link: Link) -> tuple[bool, bool, bool, float, str]:
    is_confirmed = link.override is Override.CONFIRMED
    return not link.passed, not is_confirmed, not link.measured, -link.score, link.id


def pins_first(entries: Iterable[Entry], truths: Truths, story: str | None) -> list[Entry]:
    """The latest pin leads."""
    pinned = [replace(entry, pin=truths.pin(entry.state, story)) for entry in entries]
    return sorted(pinned, key=lambda entry: -entry.pin.seq if entry.pin else 0)


def _nearest(best_first: Iterable[Entry]) -> list[Entry]:
    """Those that failed narrowly, or else the best few."""
    failed = [
        (entry, link)
        for entry in best_first
        if (link := entry.link) and not link.passed and link.override is not Override.EXCLUDED
    ]
    return [
        entry
        for rank, (entry, link) in enumerate(failed[:_MOST_NEAR_MISSES])
        if rank < _FEWEST_NEAR_MISSES or link.score > _FAR_OFF
    ]


def _time_order(state: ItemState) -> tuple[float, int]:
    return state.recency, state.arrival or 0
