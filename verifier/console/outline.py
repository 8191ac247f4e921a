"""What belongs to a story or an item, with copies collapsed."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

from verifier.console.explanation import sentence
from verifier.model.decision import Outcome
from verifier.model.events import Action, Ruling
from verifier.model.item import Kind
from verifier.pipeline import queries
from verifier.pipeline.restraints import Restraints
from verifier.store import Session
from verifier.store.decisions import Link
from verifier.store.items import Standing
from verifier.store.rulings import Rulings
from verifier.stories.book import StoryBook

_MOST_NEAR_MISSES = 20
_FEWEST_NEAR_MISSES = 5
_FAR_OFF = -3.0  # a score that gives odds of 1 to 20
_GLIMPSED = 3


class UnknownStoryError(queries.UnknownItemError):
    """No such story, or none of its articles may be shown."""


@dataclass
class Entry:
    """One text. `link` is the pair that best says why it is here, or why it is not."""

    standing: Standing
    link: Link | None = None
    copies: list[str] = field(default_factory=list)
    pin: Ruling | None = None

    @property
    def id(self) -> str:
        return self.standing.id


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
        return sorted(self.reports, key=lambda entry: _time_order(entry.standing), reverse=True)

    @property
    def glimpse(self) -> list[Entry]:
        """For a list of stories: the latest other reports, and the best photos and videos."""
        later = [entry for entry in self.newest_first if entry is not self.lead]
        media = [entry for entry in self.attached if entry.standing.kind is not Kind.COMMENT]
        return later[:_GLIMPSED] + media[:_GLIMPSED]

    def of_kind(self, kind: str) -> list[Entry]:
        return [entry for entry in self.attached if entry.standing.kind == kind]


def outline_of(session: Session, story_id: str) -> Outline:
    story = session.stories.resolve(story_id)
    members = [m for m in session.stories.members(story) if m.is_live] if story else []
    if not (story and members):
        raise UnknownStoryError(f"There is no story {story_id!r}.")
    reports = _collapsed(sorted(members, key=_time_order))
    rulings = session.of(Rulings).about(story)
    met = _met(session, members)
    for text, report in reports.items():
        report.link = met.pop(text).link if text in met else None

    pins = {r.original: r for r in rulings if r.action is Action.PIN and r.story == story}
    for standing in _pinned(session, pins.values()):
        if standing.original not in reports:
            met.setdefault(standing.original, Entry(standing))
    restraints = _restraints(session, rulings, [entry.standing for entry in met.values()])
    others = [e for e in met.values() if not restraints.exclusion(e.standing, story)]
    for entry in (*reports.values(), *others):
        entry.pin = pins.get(entry.standing.original)
    others.sort(key=lambda entry: (not entry.pin, -entry.link.score if entry.link else 0))
    held = [entry for entry in others if entry.pin or (entry.link and entry.link.passed)]
    return Outline(
        story,
        reports=sorted(reports.values(), key=lambda entry: not entry.pin),
        attached=[entry for entry in held if not entry.standing.kind.is_seed],
        elsewhere=[entry for entry in held if entry.standing.kind.is_seed],
        near_misses=_nearest(entry for entry in others if not entry.pin),
        rulings=rulings,
    )


def related_entries(session: Session, item: Standing, kinds: Collection[Kind] = ()) -> list[Entry]:
    """For a related box: the story's pins, the item's links, and a hand-merged story's reports."""
    links = queries.best_by_text(queries.links_of_copies(session, item), item.id)
    entries = {other.original: Entry(other, link) for link, other in links if link.passed}
    if item.story and (rulings := session.of(Rulings).about(item.story)):
        pins = {r.original: r for r in rulings if r.action is Action.PIN and r.story == item.story}
        more = _pinned(session, pins.values())
        if any(ruling.action is Action.MERGE for ruling in rulings):
            more += sorted(session.stories.members(item.story), key=_time_order, reverse=True)
        overruled = {other.original for link, other in links if link.verdict is Outcome.FAILED}
        restraints = _restraints(session, rulings, [item, *more])
        for other in more:
            is_barred = restraints.between(item, other, has_verdict=False)
            if (
                other.is_live
                and not is_barred
                and other.original not in {item.original, *overruled}
            ):
                entries.setdefault(other.original, Entry(other)).pin = pins.get(other.original)
    wanted = (entry for entry in entries.values() if not kinds or entry.standing.kind in kinds)
    return sorted(wanted, key=lambda entry: not entry.pin)


def near_misses(session: Session, item: Standing) -> list[Entry]:
    links = queries.best_by_text(queries.links_of_copies(session, item), item.id)
    restraints = restraints_on(session, [item, *(other for _, other in links)])
    return _nearest(
        Entry(other, link)
        for link, other in links
        if not restraints.between(item, other, has_verdict=True)
    )


def _nearest(best_first: Iterable[Entry]) -> list[Entry]:
    """Those that failed narrowly, or else the best few."""
    failed = [(entry, entry.link) for entry in best_first if entry.link and not entry.link.passed]
    return [
        entry
        for rank, (entry, link) in enumerate(failed[:_MOST_NEAR_MISSES])
        if rank < _FEWEST_NEAR_MISSES or link.score > _FAR_OFF
    ]


def reasons_for(session: Session, entries: Iterable[Entry]) -> dict[int, str]:
    """A sentence for each entry's link, by its `seq`."""
    decisions = session.decisions.served(entry.link.seq for entry in entries if entry.link)
    return {seq: sentence(decision) for seq, decision in decisions.items()}


def restraints_on(session: Session, items: Sequence[Standing]) -> Restraints:
    stories = {item.story for item in items if item.story}
    return _restraints(session, [r for s in stories for r in session.of(Rulings).about(s)], items)


def _restraints(
    session: Session, rulings: Iterable[Ruling], items: Sequence[Standing]
) -> Restraints:
    on_items = session.of(Rulings).on_items(k for item in items for k in (item.id, item.original))
    book = StoryBook({item.id: item.story for item in items}.get, session.stories.ends)
    return Restraints(
        {r for r in (*rulings, *on_items) if r.action is not Action.PIN}, book, session.items.copies
    )


def _met(session: Session, members: Sequence[Standing]) -> dict[str, Entry]:
    """Every text that a member was judged with, by its best link to any other of the members."""
    inside = {member.id: member for member in members}
    links = session.decisions.links_of(inside)
    ends = (key for link in links for key in (link.seed, link.candidate) if key not in inside)
    standings = session.items.get(ends) | inside
    by_member: dict[str, list[tuple[Link, Standing]]] = defaultdict(list)
    copies: dict[str, dict[str, None]] = defaultdict(dict)
    for link in links:
        for key in {link.seed, link.candidate} & inside.keys():
            other = standings[link.other_than(key)]
            if other.is_live and other.original != inside[key].original:
                by_member[inside[key].original].append((link, other))
                copies[other.original][other.id] = None
    spoken = [pair for text, own in by_member.items() for pair in queries.best_by_text(own, text)]
    spoken.sort(key=lambda pair: (pair[0].passed, bool(pair[0].verdict), pair[0].score))
    return {
        other.original: Entry(
            other, link, [key for key in copies[other.original] if key != other.id]
        )
        for link, other in spoken
    }


def _collapsed(standings: Iterable[Standing]) -> dict[str, Entry]:
    entries: dict[str, Entry] = {}
    for standing in standings:
        if standing.original in entries:
            entries[standing.original].copies.append(standing.id)
        else:
            entries[standing.original] = Entry(standing)
    return entries


def _pinned(session: Session, pins: Iterable[Ruling]) -> list[Standing]:
    ids = [pin.item for pin in pins if pin.item]
    standings = session.items.get(ids)
    return [standings[key] for key in ids if standings[key].is_live]


def _time_order(standing: Standing) -> tuple[float, int]:
    return standing.recency, standing.arrival or 0
