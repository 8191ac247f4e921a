"""The photo on a story's card. None is better than a wrong one."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from verifier.analysis.english.clutter import bare_text
from verifier.model.addresses import may_be_a_photo
from verifier.model.item import Item, Kind, web_address
from verifier.model.look import Look, unpacked
from verifier.serving.box import Wanted, related_box
from verifier.serving.items import live_items
from verifier.serving.outline import linked
from verifier.serving.thumbnails import barred_thumbnails
from verifier.serving.truths import Truths
from verifier.store import Session
from verifier.store.coverage import Coverages
from verifier.store.items import ItemState
from verifier.store.looks import Looks

_TRIED = 12
_STORIES_OF_A_LOGO = _FEWEST_TO_COMPARE = 3


class Hero(Struct, frozen=True):
    """`item` is the photo or, with no caption, the report whose own thumbnail this is."""

    item: str
    thumbnail: str
    caption: str | None
    credit: str | None


def hero_of(session: Session, story: str, report: ItemState, chosen: Sequence[str]) -> Hero | None:
    """An editor's choice, a photo in the report's box, its thumbnail, or a linked report's."""
    photos = [entry.state for entry in related_box(session, report, Wanted([Kind.IMAGE]), _TRIED)]
    looks = session.of(Looks).get(photo.id for photo in photos)
    photos = _by_their_pixels(photos, looks, Truths(session, photos, [story]), story)
    mates = [e.state for e in linked(session, report) if e.state.story == story]
    mates = [mate for mate in mates if mate.thumbnail_key][:_TRIED]
    picks = session.items.get(chosen)
    states = [*(picks[key] for key in chosen if key in picks), *photos, report, *mates]
    if not (states := [state for state in states if state.thumbnail_key]):
        return None
    barred = barred_thumbnails(session, states, story)
    keys = filter(None, (state.thumbnail_key for state in states))
    stock = session.of(Coverages).stock_thumbnails(keys, _STORIES_OF_A_LOGO)
    truths = Truths(session, states, [story])
    for state in states:
        if state.id in barred or state.story not in (None, story) or truths.exclusion(state, story):
            continue
        item = live_items(session, [state.id]).get(state.id)
        if item and (address := web_address(item.thumbnail)):
            is_a_photo = may_be_a_photo(address) and state.thumbnail_key not in stock
            if (is_a_photo and not (item.extra or {}).get("generated")) or state.id in picks:
                return Hero(item.id, address, *_caption_and_credit(item))
    return None


def _by_their_pixels(
    photos: list[ItemState], looks: dict[str, Look], truths: Truths, story: str
) -> list[ItemState]:
    """Less logos and the like. Of three or more, the scene that most of them show comes first."""
    photos = [p for p in photos if not (p.id in looks and looks[p.id].is_graphic)]
    seen = {p.id: unpacked(v) for p in photos if p.id in looks and (v := looks[p.id].vector)}
    if len(seen) < _FEWEST_TO_COMPARE or any(truths.pin(photo, story) for photo in photos):
        return photos
    scene = np.sum(list(seen.values()), axis=0)
    return sorted(photos, key=lambda p: -float(seen[p.id] @ scene) if p.id in seen else 0)


def _caption_and_credit(item: Item) -> tuple[str | None, str | None]:
    if item.kind.is_seed:
        return None, item.source
    # What is no part of the caption is blanked in place, so what follows it is the credit.
    caption = bare_text(item, ()).rstrip(" \n(/|–-")
    credit = item.credit or item.text[len(caption) :].strip(" \n()") or item.source
    return " ".join(caption.split()) or item.title, credit
