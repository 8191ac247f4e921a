"""An item as a box shows it."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any

from msgspec import Struct

from verifier.model.item import Item, Kind, web_address
from verifier.serving.outline import Entry

_LONGEST_TITLE = 300


class Card(Struct):
    """An item as a box shows it. Without a title of its own, its caption or tags stand in.

    `score` is null for an item that is here only by an editor's word.
    """

    id: str
    kind: Kind
    title: str
    language: str | None
    url: str | None
    thumbnail: str | None
    credit: str | None
    source: str | None
    published: datetime | None
    extra: dict[str, Any] | None
    score: float | None
    pinned: bool


def cards(entries: Iterable[Entry], items: Mapping[str, Item]) -> list[Card]:
    return [
        Card(
            id=item.id,
            kind=item.kind,
            title=item.title or headline(item, _LONGEST_TITLE),
            language=entry.state.language,
            url=web_address(item.url),
            thumbnail=web_address(item.thumbnail),
            credit=item.credit,
            source=item.source,
            published=item.published,
            extra=item.extra,
            score=entry.score,
            pinned=entry.pin is not None,
        )
        for entry in entries
        if (item := items.get(entry.id))
    ]


def shortened(text: str, length: int) -> str:
    text = " ".join(text[: 4 * length].split())
    return text if len(text) <= length else f"{text[:length].rsplit(' ', 1)[0].rstrip(',;:.')}…"


def headline(item: Item, length: int = 160) -> str:
    """A photo often has only a caption, or only tags."""
    return shortened(item.title or item.text or ", ".join(item.tags), length)
