"""An item's related box: its links, with its story's pictures and without near-duplicates."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from msgspec import structs

from verifier.linguistics.language_names import asked_language
from verifier.linguistics.words import WORD, term
from verifier.model.decision import Decision, Outcome, Override, Row
from verifier.model.item import PICTURES, Item, Kind
from verifier.model.profile import Gate
from verifier.serving.items import shown
from verifier.serving.outline import Entry, linked, pictures_of, pins_first
from verifier.serving.truths import Truths
from verifier.store import Session
from verifier.store.items import ItemState

_OWN = "It came with this article"
_OF_THE_STORY = "It belongs with another article of this story"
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
    """Pins, the item's own pictures, its links by merit, then the rest of its story's pictures.

    In one `language` there are fewer links, so its story's other articles in it come last.
    """
    language = asked_language(language)
    entries = {entry.id: entry for entry in linked(session, item)}
    own = {held.original for held in session.items.held_by([item.id]) if held.kind in PICTURES}
    if offers := [
        each for each in _offers(session, item, kinds, language) if each.id not in entries
    ]:
        truths = Truths(session, [item, *offers])
        allowed = (other for other in offers if not truths.override(item, other, passes=True))
        entries |= {other.id: Entry(other, offer=_OF_THE_STORY) for other in allowed}
    wanted = [
        replace(entry, offer=_OWN) if entry.id in own else entry
        for entry in sorted(entries.values(), key=lambda entry: entry.id not in own)
        if (not kinds or entry.state.kind in kinds) and entry.state.is_in(language)
    ]
    ordered = pins_first(wanted, Truths(session, [entry.state for entry in wanted]), item.story)
    return list(islice(_without_twins(session, item, ordered), limit))


def _offers(
    session: Session, item: ItemState, kinds: Collection[Kind], language: str | None
) -> Iterator[ItemState]:
    if item.story and (not kinds or {*kinds} & {*PICTURES}):
        yield from (entry.state for entry in pictures_of(session, item.story))
    if item.story and language:
        members = sorted(session.stories.members(item.story), key=lambda member: -member.moment)
        yield from (m for m in members if m.is_live and not m.copy_of and m.id != item.original)


def related_decisions(
    session: Session, item_id: str, language: str | None = None
) -> list[Decision]:
    """The same box as decisions. Each names the item asked for, whichever copy was judged."""
    box = related_box(session, shown(session, item_id), language=language)
    served = session.decisions.served(entry.link.seq for entry in box if entry.link)
    decisions = []
    for entry in box:
        if not (link := entry.link):
            rows = (Row("gate", Gate.OFFERED, None, 0.0, entry.offer or ""),)
            blank = Decision.unmeasured(item_id, entry.id, entry.state.kind)
            decisions.append(
                structs.replace(blank, decision=Outcome.PASSED, gate=Gate.OFFERED, breakdown=rows)
            )
        elif (decision := served[link.seq]).passed:
            judged = link.seed if link.seed in (entry.id, *entry.copies) else link.candidate
            ours = decision.as_for_copy(link.other_than(judged), item_id)
            decisions.append(ours.as_for_copy(judged, entry.id))
    return decisions


def _without_twins(session: Session, item: ItemState, entries: Sequence[Entry]) -> Iterator[Entry]:
    """Less each article that opens like the item or like one above, unless an editor chose it."""
    seen: list[tuple[set[str], set[str]]] = []
    if item.kind.is_seed:
        seen += map(_opening, session.documents.items([item.id]).values())
    for start in range(0, len(entries), _READ_AT_ONCE):
        part = entries[start : start + _READ_AT_ONCE]
        articles = session.documents.items(entry.id for entry in part if entry.state.kind.is_seed)
        for entry in part:
            if entry.id in articles:
                ours = _opening(articles[entry.id])
                is_chosen = entry.pin or (entry.link and entry.link.override is Override.CONFIRMED)
                if not is_chosen and any(_are_twins(ours, other) for other in seen):
                    continue
                seen.append(ours)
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
