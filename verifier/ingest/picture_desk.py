"""Before they are taken in: which frame a photo is, and whose text subtitles are."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from verifier.analysis import models
from verifier.analysis.languages.glossing import in_english
from verifier.ingest.framing import Framing
from verifier.model.item import Item, Kind
from verifier.model.look import Look, packed
from verifier.readers import Record
from verifier.retrieval.gallery import MOST_HEADLINES, Gallery
from verifier.settings import Settings
from verifier.store import Store
from verifier.store.looks import Looks

if TYPE_CHECKING:
    from verifier.analysis.vision import Vision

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
        with self._store.reading() as session:
            self.gallery.catch_up(session)
            batch = Framing(session, self.gallery, self.vision if self._settings.pixels else None)
            for record in sorted(records, key=lambda record: record.is_subtitles):
                batch.add(_subtitled(batch, record) if record.is_subtitles else record)
        return batch.records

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


def headline_in_english(item: Item, language: str | None) -> str:
    return in_english(item.title or item.text[:200], language)


def _subtitled(batch: Framing, record: Record) -> Record:
    """The video with its description and then the subtitles. Without a video, they stand for it."""
    key = record.item.id
    if not (video := batch.item(key)):
        return replace(record, item=record.item.model_copy(update={"extra": {"description": ""}}))
    if video.kind is not Kind.VIDEO:
        return replace(record, item=record.item.model_copy(update={"id": f"{key}#subtitles"}))
    extra = {"description": video.text} | (video.extra or {})
    text = f"{extra['description']}\n\n{record.item.text}".strip()
    # What the source did not say again, such as a status, must not seem to have been said.
    fields = video.model_dump(exclude_defaults=True) | {"text": text, "extra": extra}
    return replace(record, item=Item.model_validate(fields))
