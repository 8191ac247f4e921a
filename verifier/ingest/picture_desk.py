"""Before they are taken in: which frame a photo is, and whose text subtitles are."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from verifier.analysis import models
from verifier.analysis.languages.glossing import in_english
from verifier.lifecycle.digests import digest
from verifier.model.item import Item, Kind
from verifier.model.look import Look, packed, unpacked
from verifier.readers import Record
from verifier.retrieval.gallery import MOST_HEADLINES, Gallery
from verifier.settings import Settings
from verifier.store import Session, Store
from verifier.store.looks import Looks

if TYPE_CHECKING:
    from verifier.analysis.vision import Vision

# The model's cosine finds a copy, but cannot tell it from a similar scene.
_MAY_BE_A_COPY, _COPIES_TRIED = 0.72, 2
_READ_AT_ONCE = 4


class PictureDesk:
    def __init__(self, store: Store, settings: Settings) -> None:
        self.gallery = Gallery()
        self.downloads_in_background = False
        self._store = store
        self._settings = settings
        self._idle_at = -1

    def vision(self) -> "Vision | None":
        if not self._settings.pixels:
            return None
        model = models.vision(self._settings.models)
        model.downloads_in_background = self.downloads_in_background
        return model.get()

    def prepared(self, records: Sequence[Record]) -> list[Record]:
        if self._settings.pixels and self._settings.picture_hosts:
            records = self._fetched(records)
        if not any(record.look or record.is_subtitles for record in records):
            return list(records)
        done: dict[str, Record] = {}
        prepared = []
        with self._store.reading() as session:
            self.gallery.catch_up(session)
            for record in sorted(records, key=lambda record: record.is_subtitles):
                if record.look:
                    record = self._framed(session, record, record.look, done)
                elif record.is_subtitles:
                    record = _subtitled(session, record, done)
                done[record.item.id] = record
                prepared.append(record)
        return prepared

    def step(self) -> bool:
        """Reads a few photos that awaited the model, or of the latest headlines. False if none."""
        with self._store.reading() as session:
            if not self._settings.pixels or (head := session.log.head()) == self._idle_at:
                return False
            looks = session.of(Looks)
            self.gallery.catch_up(session)
            photos = looks.get(looks.awaited(_READ_AT_ONCE))
            ids = looks.unread_headlines(MOST_HEADLINES, _READ_AT_ONCE) if self.gallery else []
            articles, states = session.documents.items(ids), session.items.get([*ids, *photos])
        self._idle_at = -1 if photos or articles else head
        if not ((photos or articles) and (vision := self.vision())):
            return False
        made = {key: vision.look_at(look.preview) for key, look in photos.items()}
        for key, item in articles.items():
            vector = vision.read(headline_in_english(item, states[key].language))
            made[key] = Look(b"", packed(vector))
        with self._store.writing() as session:
            now = session.items.get(made)  # A purge may have come between.
            kept = {
                key: look for key, look in made.items() if now[key].digest == states[key].digest
            }
            session.of(Looks).save(kept, session.log.head())
        return True

    def _fetched(self, records: Sequence[Record]) -> list[Record]:
        from verifier.readers.fetched_photos import with_pixels

        with self._store.reading() as session:
            ids = [record.item.id for record in records if record.item.kind is Kind.IMAGE]
            looks, items = session.of(Looks).get(ids), session.documents.items(ids)
        known = [
            replace(record, look=looks[key])
            if not record.look
            and (key := record.item.id) in looks.keys() & items.keys()
            and (items[key].url, items[key].thumbnail) == (record.item.url, record.item.thumbnail)
            else record
            for record in records
        ]
        return with_pixels(known, self._settings.picture_hosts)

    def _framed(
        self, session: Session, record: Record, look: Look, batch: dict[str, Record]
    ) -> Record:
        """With its vector, and in `extra` its `frame` and where that was `first_seen`."""
        item, stored = record.item, session.of(Looks).get([record.item.id]).get(record.item.id)
        found: dict[str, object] = {"frame": digest(look.preview.hex())[:16]}
        if stored and stored.preview == look.preview:
            before = session.documents.items([item.id]).get(item.id)
            look, extra = stored, (before and before.extra) or {}
            found |= {key: extra[key] for key in ("frame", "first_seen") if key in extra}
        elif vision := self.vision():
            look = vision.look_at(look.preview)
            found |= self._earlier(session, item.id, look, batch)
            self.gallery.add(item.id, look.vector or b"")
        elif not self._settings.pixels:
            look = look._replace(vector=b"")
        framed = item.model_copy(update={"extra": (item.extra or {}) | found})
        return replace(record, item=framed, look=look)

    def _earlier(
        self, session: Session, key: str, look: Look, batch: dict[str, Record]
    ) -> dict[str, object]:
        from verifier.analysis.frames import is_one_frame

        near = self.gallery.nearest(unpacked(look.vector or b""), _MAY_BE_A_COPY, _COPIES_TRIED)
        looks, states = session.of(Looks).get(near), session.items.get(near)
        items = session.documents.items(near)
        for other in near:
            theirs = batch[other].look if other in batch else looks.get(other)
            if other == key or not theirs:
                continue
            # Two logos or charts of one design are not one frame.
            is_same = theirs.preview == look.preview
            if not (
                is_same or (not look.is_graphic and is_one_frame(look.preview, theirs.preview))
            ):
                continue
            item = batch[other].item if other in batch else items.get(other)
            if not item:  # It was killed before it came.
                return {"frame": (states[other].picture_key or "").removeprefix("frame ")}
            came = (
                datetime.fromtimestamp(states[other].received, UTC)
                if other in states
                else datetime.now(UTC)
            )
            first = {"id": other, "at": min(item.published or came, came).isoformat()}
            extra = item.extra or {}
            sightings = [first, *filter(None, [extra.get("first_seen")])]
            return {
                "frame": extra.get("frame"),
                "first_seen": min(sightings, key=lambda s: s["at"]),
            }
        return {}


def headline_in_english(item: Item, language: str | None) -> str:
    return in_english(item.title or item.text[:200], language)


def _subtitled(session: Session, record: Record, batch: dict[str, Record]) -> Record:
    """The video with its description and then the subtitles. Without a video, they stand for it."""
    key = record.item.id
    video = batch[key].item if key in batch else session.documents.items([key]).get(key)
    if not video:
        return replace(record, item=record.item.model_copy(update={"extra": {"description": ""}}))
    if video.kind is not Kind.VIDEO:
        return replace(record, item=record.item.model_copy(update={"id": f"{key}#subtitles"}))
    extra = {"description": video.text} | (video.extra or {})
    text = f"{extra['description']}\n\n{record.item.text}".strip()
    # What the source did not say again, such as a status, must not seem to have been said.
    fields = video.model_dump(exclude_defaults=True) | {"text": text, "extra": extra}
    return replace(record, item=Item.model_validate(fields))
