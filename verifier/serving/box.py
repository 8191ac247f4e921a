"""An item's related box: its links that pass, without near-duplicates."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import islice, product, starmap

from verifier.linguistics.language_names import asked_language
from verifier.linguistics.words import WORD, term
from verifier.model.decision import Decision, Override
from verifier.model.item import PICTURES, Item, Kind
from verifier.serving.items import shown
from verifier.serving.outline import Entry, linked, pins_first
from verifier.serving.truths import Truths
from verifier.store import Session
from verifier.store.items import ItemState

_SHARED_BY_TWINS = 0.88
_OPENING = 300
_READ_AT_ONCE = 16


def related_box(
    session: Session,
    item: ItemState,
    kinds: Collection[Kind] = (),
    limit: int | None = None,
    language: str | None = None,
) -> list[Entry]:
    """Pins, the item's own pictures, then its other links by merit."""
    language = asked_language(language)
    own = {held.original for held in session.items.held_by([item.id]) if held.kind in PICTURES}
    wanted = [
        replace(entry, came_inside=entry.id in own)
        for entry in sorted(linked(session, item), key=lambda entry: entry.id not in own)
        if (not kinds or entry.state.kind in kinds) and entry.state.is_in(language)
    ]
    truths = Truths(session, [item, *(entry.state for entry in wanted)])
    ordered = pins_first(wanted, truths, item.story)
    chosen = {e.id for e in ordered if e.pin or truths.attachment(e.state, item.story)}
    chosen |= {e.id for e in ordered if e.link and e.link.override is Override.CONFIRMED}
    return list(islice(_without_twins(session, item, ordered, chosen), limit))


def related_decisions(
    session: Session, item_id: str, language: str | None = None
) -> list[Decision]:
    """The same box as decisions. Each names the item asked for, whichever copy was judged."""
    box = related_box(session, shown(session, item_id), language=language)
    served = session.decisions.served(entry.link.seq for entry in box if entry.link)
    decisions = []
    for entry in box:
        if (link := entry.link) and (decision := served[link.seq]).passed:
            judged = link.seed if link.seed in (entry.id, *entry.copies) else link.candidate
            ours = decision.as_for_copy(link.other_than(judged), item_id)
            decisions.append(ours.as_for_copy(judged, entry.id))
    return decisions


def _without_twins(
    session: Session, item: ItemState, entries: Sequence[Entry], chosen: set[str]
) -> Iterator[Entry]:
    """Less pictures and articles that repeat the item or one above, unless an editor chose them."""
    seen: list[tuple[set[str], set[str]]] = []
    addresses: set[str] = set()
    if item.kind.is_seed:
        seen += map(_opening, session.documents.items([item.id]).values())
    for start in range(0, len(entries), _READ_AT_ONCE):
        part = entries[start : start + _READ_AT_ONCE]
        articles = session.documents.items(entry.id for entry in part if entry.state.kind.is_seed)
        for entry in part:
            ours = [_opening(articles[entry.id])] if entry.id in articles else []
            is_twin = addresses & entry.state.addresses or any(
                starmap(_are_twins, product(ours, seen))
            )
            if not is_twin or entry.id in chosen:
                seen += ours
                addresses |= entry.state.addresses
                yield entry


def _opening(article: Item) -> tuple[set[str], set[str]]:
    def words(text: str) -> set[str]:
        return {
            word.lower()
            for word in WORD.findall(text)
            if term(word) or word.lower() in ("no", "not")
        }

    return words(article.title), words(article.text[:_OPENING])


def _are_twins(one: tuple[set[str], set[str]], other: tuple[set[str], set[str]]) -> bool:
    """By their headlines or, if one has none, their first words. Another figure is news."""
    ours, theirs = (one[0], other[0]) if one[0] and other[0] else (one[1], other[1])
    differing = ours ^ theirs
    is_news = any(word[0].isdigit() or word in ("no", "not") for word in differing)
    return not is_news and len(ours & theirs) > _SHARED_BY_TWINS * len(ours | theirs)
