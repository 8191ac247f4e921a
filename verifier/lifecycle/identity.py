"""Which stored item a feed's entry is, when its guid or its link has changed or been used again."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from verifier.lifecycle.digests import listed_digest
from verifier.linguistics.words import terms
from verifier.model.item import Item, Status
from verifier.readers import Record
from verifier.readers.identity import digest
from verifier.readers.outcome import Marks
from verifier.store import Session
from verifier.store.aliases import Alias, Aliases

# Shares of their words that two texts have in common.
_EDITED, _REISSUED = 0.6, 0.9
# Further apart than this, much the same words are the next day's forecast or column.
_ONE_NEWS_DAY = 12 * 3600


class Identities:
    """Resolves one batch, in order. `learned` is what the store is to remember of it."""

    def __init__(self, session: Session | None, records: Sequence[Record]) -> None:
        self._session = session
        self._aliases: dict[str, dict[tuple[str, str], Alias]] = defaultdict(dict)
        self._contents: dict[str, Item | None] = {}
        every = [marks for record in records if (marks := _marks(record))]
        ids = {name for marks in every for name in (marks.guid, marks.link) if name}
        self._stored = session.items.get(ids) if session else {}
        self._taken = set(self._stored)
        self._with_aliases = session.of(Aliases).items_with_any(self._stored) if session else set()
        wanted = (mark for marks in every for mark in _digests(marks))
        self._before = set(session.of(Aliases).find(wanted) if session else ())
        for alias in self._before:
            self._remember(alias)
        listings = session.items.listings(alias.item for alias in self._before) if session else {}
        self._listed = {(item, listing.words) for (item, _), listing in listings.items()}

    @property
    def learned(self) -> set[Alias]:
        return {
            alias for found in self._aliases.values() for alias in found.values()
        } - self._before

    def resolve(self, record: Record) -> Record:
        """The record under the id that the store knows its entry by. Its media follow."""
        entry, marks = record.inside or record.item, _marks(record)
        if not marks or (not record.marks and entry.id in self._taken):
            return record
        found = self._find(entry, marks)
        key = found or self._unused_id(entry, marks)
        if record.marks and (entry.status is Status.USABLE or not found):
            seen = _sighting(entry, marks)._replace(item=key)
            for mark in _digests(marks):
                self._remember(seen._replace(mark=mark))
            self._contents[key] = entry
            self._with_aliases.add(key)
            self._taken.add(key)
        return record if key == entry.id else _renamed(record, entry.id, key)

    def _find(self, entry: Item, marks: Marks) -> str | None:
        seen = _sighting(entry, marks)
        matches = [old for old in self._candidates(entry, marks) if self._is(old, entry, marks)]
        if len({old.item for old in matches}) < 2:
            return matches[0].item if matches else None

        def rank(old: Alias) -> tuple[float, ...]:
            return (
                bool(old.feed) and old.guid == seen.guid,
                old.published == seen.published,
                self._likeness(old, entry) or 0,
                old.feed == seen.feed,
                old.published or 0,
                old.item == entry.id,
            )

        return max(matches, key=rank).item

    def _candidates(self, entry: Item, marks: Marks) -> Iterator[Alias]:
        for mark in _digests(marks):
            yield from self._aliases[mark].values()
        # An item that came without marks, or before they were kept, has only its id to go by.
        for key in sorted({marks.guid, marks.link} & self._stored.keys() - self._with_aliases):
            old = self._stored[key]
            guid = key if key == marks.guid else ""
            link = marks.link if key == marks.link or old.url == entry.url else old.url
            yield Alias(digest(key), key, "", _digest(guid), _digest(link), old.published)

    def _is(self, old: Alias, entry: Item, marks: Marks) -> bool:
        new = _sighting(entry, marks)
        # A guid that only repeats the link says no more than the link.
        has_guid = bool(new.guid) and (new.guid != new.link or marks.is_permanent)
        had_another_guid = has_guid and old.guid not in ("", old.link, new.guid)
        same_link = bool(new.link) and old.link == new.link
        if entry.status is not Status.USABLE:
            if old.mark == new.guid:
                return not marks.is_local or old.feed in ("", new.feed)
            return same_link and not had_another_guid
        if has_guid and old.guid == new.guid:
            same_feed = old.feed == new.feed or (not old.feed and old.link == new.link)
            return not marks.is_local or same_feed or same_link or self._is_edit(old, entry, marks)
        if not same_link:
            is_slug_of_one_article = not (marks.is_permanent and had_another_guid)
            return is_slug_of_one_article and self._is_edit(old, entry, marks, if_erased=True)
        if had_another_guid:
            return self._is_edit(old, entry, marks)
        dates = {old.published, new.published}
        is_redated = len(dates) == 2 if None not in dates else has_guid and not old.feed
        # An entry that is dated only by its last edit gets a new date with each correction.
        is_edited = entry.updated is not None and entry.published == entry.updated and not has_guid
        return is_edited or not is_redated or self._is_edit(old, entry, marks, if_erased=True)

    def _is_edit(self, old: Alias, entry: Item, marks: Marks, if_erased: bool = False) -> bool:
        """By their words. What was purged has none, and must not come back as another item."""
        if (likeness := self._likeness(old, entry)) is None:
            return if_erased
        new = _sighting(entry, marks)
        gap = abs(old.published - new.published) if old.published and new.published else 0
        is_doubtful = gap > _ONE_NEWS_DAY or (marks.is_permanent and old.guid != new.guid)
        return likeness >= (_REISSUED if is_doubtful else _EDITED)

    def _likeness(self, old: Alias, entry: Item) -> float | None:
        if (old.item, listed_digest(entry)) in self._listed:  # though it was corrected elsewhere
            return 1.0
        if old.item not in self._contents and self._session:
            self._contents[old.item] = self._session.documents.items([old.item]).get(old.item)
        if not (stored := self._contents.get(old.item)) or stored.status is not Status.USABLE:
            return None
        ours, theirs = (set(terms(f"{item.title} {item.text}")) for item in (entry, stored))
        return len(ours & theirs) / max(1, min(len(ours), len(theirs)))

    def _unused_id(self, entry: Item, marks: Marks) -> str:
        """An id made of a date or words is the entry's own; a guid or link may be another's."""
        if entry.id in self._taken and entry.id in (marks.guid, marks.link):
            return f"{entry.id}#{digest(repr(_sighting(entry, marks)))}"
        return entry.id

    def _remember(self, alias: Alias) -> None:
        self._aliases[alias.mark][alias.item, alias.feed] = alias


def _marks(record: Record) -> Marks | None:
    """A takedown from anywhere may name an entry by its guid or its link."""
    if record.marks or record.inside or record.item.status is Status.USABLE:
        return record.marks
    return Marks(guid=record.item.id, link=record.item.id)


def _sighting(entry: Item, marks: Marks) -> Alias:
    published = entry.published.timestamp() if entry.published else None
    return Alias("", "", _digest(marks.feed), _digest(marks.guid), _digest(marks.link), published)


def _digests(marks: Marks) -> list[str]:
    return [digest(mark) for mark in (marks.guid, marks.link, *marks.hints) if mark]


def _digest(mark: str | None) -> str:
    return digest(mark) if mark else ""


def _renamed(record: Record, given: str, stored: str) -> Record:
    """The ids of an entry's media begin with the entry's."""

    def moved(key: str) -> str:
        return stored + key.removeprefix(given)

    def renamed(item: Item) -> Item:
        parent = moved(item.parent) if item.parent and record.inside else item.parent
        return item.model_copy(update={"id": moved(item.id), "parent": parent})

    return replace(
        record,
        item=renamed(record.item),
        inside=record.inside and renamed(record.inside),
        holds=record.holds and tuple(map(moved, record.holds)),
    )
