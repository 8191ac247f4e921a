"""Tells which photos are one frame, and where each frame was first seen."""

from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from verifier.lifecycle.digests import digest
from verifier.model.item import Item, Status
from verifier.model.look import Look, Sighting, recycled_from, sighting_in, unpacked
from verifier.readers import Record
from verifier.retrieval.gallery import Gallery
from verifier.store import Session
from verifier.store.feeds import Feeds
from verifier.store.looks import Looks

if TYPE_CHECKING:
    from verifier.analysis.vision import Vision

# The model's cosine finds a copy, but cannot tell it from a similar scene.
_MAY_BE_A_COPY, _COPIES_TRIED = 0.72, 2


class Framing:
    """One batch's `records`. Its photos gain a vector, and `frame` and `first_seen` in `extra`.

    Without `vision`, pixels are switched off.
    """

    def __init__(
        self, session: Session, gallery: Gallery, vision: Callable[[], "Vision | None"] | None
    ) -> None:
        self.records: list[Record] = []
        self._session = session
        self._gallery = gallery
        self._vision = vision
        self._places: dict[str, int] = {}

    def add(self, record: Record) -> None:
        self._append(self._framed(record, record.look) if record.look else record)

    def item(self, key: str) -> Item | None:
        """As the batch has it, or else the store."""
        if key in self._places:
            return self.records[self._places[key]].item
        return self._session.documents.items([key]).get(key)

    def _append(self, record: Record) -> None:
        self._places[record.item.id] = len(self.records)
        self.records.append(record)

    def _framed(self, record: Record, look: Look) -> Record:
        item, stored = record.item, self._look_of(record.item.id)
        found: dict[str, object] = {"frame": digest(look.preview.hex())[:16]}
        twin = None
        if stored and stored.preview == look.preview:
            look, before = stored, self.item(item.id) or item
            found |= {k: v for k, v in (before.extra or {}).items() if k in ("frame", "first_seen")}
            if "file" in (extra := item.extra or {}) and "instructions" not in extra:
                # A lost sidecar must not lift an embargo.
                until = item.embargoed_until or before.embargoed_until
                item = item.model_copy(update={"embargoed_until": until})
        elif not self._vision:
            look = look._replace(vector=b"")
        elif vision := self._vision():
            look = vision.look_at(look.preview)
            twin = self._twin(item.id, look)
            self._gallery.add(item.id, look.vector or b"")
        if item.status is Status.CANCELED and not (stored or (twin and self._is_usable(twin))):
            twin = self._latest_of_its_name(item) or twin
        if twin:
            found |= self._shared_with(twin, item)
        return replace(record, item=_with(item, found), look=look)

    def _look_of(self, key: str) -> Look | None:
        if key in self._places:
            return self.records[self._places[key]].look
        return self._session.of(Looks).get([key]).get(key)

    def _is_usable(self, key: str) -> bool:
        return (item := self.item(key)) is not None and item.status is Status.USABLE

    def _twin(self, key: str, look: Look) -> str | None:
        from verifier.analysis.frames import is_one_frame

        near = self._gallery.nearest(unpacked(look.vector or b""), _MAY_BE_A_COPY, _COPIES_TRIED)
        for other in near:
            if other == key or not (theirs := self._look_of(other)):
                continue
            # Two logos or charts of one design are not one frame.
            if theirs.preview == look.preview or (
                not look.is_graphic and is_one_frame(look.preview, theirs.preview)
            ):
                return other
        return None

    def _latest_of_its_name(self, kill: Item) -> str | None:
        """Agencies overwrite a killed photo with a card, which does not look like it."""
        if not (name := (kill.extra or {}).get("file")):
            return None
        stored = self._session.items.get(self._session.of(Feeds).on_show(f"{name}#"))
        keys = [*sorted(stored, key=lambda key: stored[key].received), *self._places]
        named = (key for key in reversed(keys) if key.startswith(f"{name}#"))
        return next(filter(self._is_usable, named), None)

    def _shared_with(self, twin: str, item: Item) -> dict[str, object]:
        state, now = self._session.items.get([twin]).get(twin), datetime.now(UTC)
        if not (other := self.item(twin)):  # It was killed before it came.
            return {"frame": ((state and state.picture_key) or "").removeprefix("frame ")}
        came = datetime.fromtimestamp(state.received, UTC) if state else now
        sightings = Sighting(twin, min(other.published or came, came)), sighting_in(other)
        first = min(filter(None, sightings), key=lambda sighting: sighting.at)
        frame = (other.extra or {}).get("frame")
        if item.published and item.published < first.at:
            self._backdate(frame, Sighting(item.id, item.published))
        return {"frame": frame, "first_seen": first.as_extra()}

    def _backdate(self, frame: object, first: Sighting) -> None:
        """An archive may be loaded after its copies, which are then judged again."""
        stored = (p.id for p in self._session.items.pictures_at([f"frame {frame}"]) if p.is_live)
        for key in dict.fromkeys([*self._places, *stored]):
            if not (copy := self.item(key)) or (copy.extra or {}).get("frame") != frame:
                continue
            if not recycled_from(copy := _with(copy, {"first_seen": first.as_extra()}), None):
                continue
            if (place := self._places.get(key)) is None:
                self._append(Record(key, copy, look=self._look_of(key)))
            else:
                self.records[place] = replace(self.records[place], item=copy)


def _with(item: Item, extra: dict[str, object]) -> Item:
    return item.model_copy(update={"extra": (item.extra or {}) | extra})
