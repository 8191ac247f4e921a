"""What each arriving record means: news, a correction, a withdrawal, or nothing new."""

import hashlib
import re
import time
from collections import ChainMap
from datetime import datetime

from msgspec.structs import replace

from verifier.model.item import Item, Status
from verifier.readers import Record, Refusal
from verifier.store.items import Shelf, Standing, State

_ANALYSED = {
    "kind",
    "title",
    "text",
    "published",
    "language",
    "category",
    "tags",
    "location",
    "credit",
}
# An archive's items rank below all news in the index, and among themselves by arrival.
_ARCHIVE_RECENCY = -1e12
_VERSION = re.compile(r"v?\d{1,30}(?:\.\d{1,30})*")


class Revisions:
    """Applies a batch to the standings of the items that it touches, without writing anything."""

    def __init__(
        self,
        stored: dict[str, Standing],
        ancestors: dict[str, Standing],
        seen: set[tuple[str, str]],
    ) -> None:
        """`stored`: the batch's items and their children. `ancestors`: what they came in."""
        self.before = stored
        self.standings = dict(stored)
        self.contents: dict[str, Item] = {}
        self.newly_seen: set[tuple[str, str]] = set()
        self.refusals: list[Refusal] = []
        self._refused: set[str] = set()
        self._seen = seen
        self._ancestors = ancestors
        self._now = time.time()

    def changed(self) -> list[str]:
        return [key for key, standing in self.standings.items() if standing != self.before.get(key)]

    def take(self, record: Record, shelf: Shelf = Shelf.NEWS) -> None:
        item = record.item
        old = self.standings.get(item.id) or Standing(id=item.id, shelf=shelf, received=self._now)
        if item.source and old.source and item.source != old.source:
            cause = f"the id {item.id!r} belongs to the source {old.source!r}, not {item.source!r}"
            self.refusals.append(Refusal(record.origin, cause))
            self._refused.add(item.id)
            return
        if item.parent in self._refused:
            cause = f"it came inside {item.parent!r}, which was refused"
            self.refusals.append(Refusal(record.origin, cause))
            self._refused.add(item.id)
            return
        self._refused.discard(item.id)
        order = _order(item, old)
        if order < 0:
            return
        if item.status is Status.USABLE:
            is_shelved = old.digest and old.shelf is not Shelf.UNLISTED
            new = self._revised(record, old, old.shelf if is_shelved else shelf, is_later=order > 0)
        else:
            new = self._withdrawn(record, old)
        if new is not old:
            self.standings[item.id] = new

    def _withdrawn(self, record: Record, old: Standing) -> Standing:
        item = record.item
        is_undated = item.version is None and item.updated is None
        if item.parent and old.digest and not old.parent:
            return old
        if is_undated and record.receipt:
            if self._has_seen(item.id, _digest(record.receipt)):
                return old
            self.newly_seen.add((item.id, _digest(record.receipt)))
        elif is_undated and old.is_withdrawn:
            return old
        updated = max(self._now, old.updated or 0) if is_undated else _seconds(item.updated)
        return replace(
            old,
            is_withdrawn=True,
            source=old.source or item.source,
            version=item.version or old.version,
            updated=updated or old.updated,
            withdrawal_origin=record.origin if is_undated else None,
        )

    def _revised(self, record: Record, old: Standing, shelf: Shelf, *, is_later: bool) -> Standing:
        item = record.item
        digest = _digest(item.model_dump_json(exclude={"parent"}))
        # A file that has grown is read anew: what lifted a withdrawal in it then does so again.
        lifting = _digest(f"{old.withdrawal_origin} {record.origin} {digest}")
        is_later = is_later or (old.digest != "" and self._has_seen(item.id, lifting))
        if (old.is_withdrawn and not is_later) or self._would_leak(item, old):
            return old
        # What has come alone stands alone, and a second container does not take over a live item.
        parent = item.parent if old.parent or not old.digest else None
        if item.parent and item.parent != old.parent and old.digest and not is_later:
            if not old.parent or self._state(old)[0] is State.LIVE:
                return old
        elif not is_later and self._has_seen(item.id, digest):
            kept = replace(old, parent=old.parent if parent else None, shelf=shelf)
            return old if kept == old else self._with_recency(kept)
        self.newly_seen.add((item.id, digest))
        if record.receipt and _comes_after(old.withdrawal_origin or "", record.origin):
            self.newly_seen.add((item.id, lifting))
        self.contents[item.id] = item
        new = replace(
            old,
            kind=item.kind,
            source=old.source or item.source,
            url=item.url,
            shelf=shelf,
            is_withdrawn=False,
            withdrawal_origin=None,
            embargoed_until=_seconds(item.embargoed_until),
            parent=parent,
            version=item.version or old.version,
            updated=_seconds(item.updated) or old.updated,
            digest=digest,
            content_digest=_digest(item.model_dump_json(include=_ANALYSED)),
            published=_seconds(item.published),
        )
        return self._with_recency(new)

    def _would_leak(self, item: Item, old: Standing) -> bool:
        """An item that stands alone must not take on text that came inside a hidden one."""
        container = ChainMap(self.standings, self._ancestors).get(item.parent or "")
        stands_alone = bool(old.digest) and not old.parent
        return (
            stands_alone and container is not None and self._state(container)[0] is not State.LIVE
        )

    def _with_recency(self, new: Standing) -> Standing:
        if new.shelf is Shelf.ARCHIVE:
            return replace(new, recency=_ARCHIVE_RECENCY + new.received)
        # A date in the future must not hold a place in the index for ever.
        visible = max(new.received, new.embargoed_until or 0)
        return replace(
            new, recency=visible if new.published is None else min(new.published, visible)
        )

    def _has_seen(self, item_id: str, digest: str) -> bool:
        return (item_id, digest) in self._seen or (item_id, digest) in self.newly_seen

    def settle(self) -> None:
        """Work out who may be shown, now that parents and children have all had their say."""
        for key, standing in self.standings.items():
            state, due = self._state(standing)
            self.standings[key] = replace(standing, state=state, due=due)

    def _state(self, standing: Standing) -> tuple[State, float | None]:
        line, known = {standing.id: standing}, ChainMap(self.standings, self._ancestors)
        while (parent := standing.parent) and parent in known and parent not in line:
            standing = line[parent] = known[parent]
        if any(member.is_withdrawn for member in line.values()):
            return State.WITHDRAWN, None
        until = max(member.embargoed_until or 0 for member in line.values())
        return (State.EMBARGOED, until) if until > self._now else (State.LIVE, None)


def _order(item: Item, old: Standing) -> int:
    """Whether the item is a later revision (1), an earlier one (-1), or does not say (0)."""
    ours, theirs = _version(item.version), _version(old.version)
    if ours and theirs and ours != theirs:
        return 1 if ours > theirs else -1
    if item.updated and old.updated is not None:
        return (item.updated.timestamp() > old.updated) - (item.updated.timestamp() < old.updated)
    return 0


def _version(version: str | None) -> tuple[int, ...]:
    if not (version and _VERSION.fullmatch(version)):
        return ()
    parts = tuple(map(int, version.lstrip("v").split(".")))
    return parts + (0,) * (8 - len(parts))


def _seconds(moment: datetime | None) -> float | None:
    return moment.timestamp() if moment else None


def _digest(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=10).hexdigest()


def _comes_after(earlier: str, later: str) -> bool:
    """Whether two origins, written "input:line", are in one input and in this order."""
    (source, _, line), (other_source, _, other_line) = (
        earlier.rpartition(":"),
        later.rpartition(":"),
    )
    are_lines = line.isdecimal() and other_line.isdecimal()
    return source == other_source and are_lines and int(line) < int(other_line)
