"""An item's related box: its links that pass, without near-duplicates."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product, starmap

from verifier.linguistics.language_names import asked_language
from verifier.linguistics.words import WORD, term
from verifier.model.decision import Decision, Override
from verifier.model.item import Item, Kind
from verifier.model.outlets import host_of
from verifier.serving.items import shown
from verifier.serving.outline import Entry, linked, pins_first
from verifier.serving.truths import Truths
from verifier.store import Session
from verifier.store.items import ItemState

_SHARED_BY_TWINS = 0.88
_OPENING = 300
_READ_AT_ONCE = 16


@dataclass(frozen=True)
class Wanted:
    """A box's filters. `days` are from the item's own date, either way. A site has its subdomains.

    What an editor chose, or came with the item, stays whatever its score.
    """

    kinds: Collection[Kind] = ()
    language: str | None = None
    source: Collection[str] = ()
    not_source: Collection[str] = ()
    days: float | None = None
    min_score: float | None = None

    def admits(self, other: ItemState, item: ItemState) -> bool:
        def is_from(names: Collection[str]) -> bool:
            source = f".{other.source or host_of(other.url or '')}".casefold()
            return any(source.endswith(f".{n.casefold().removeprefix('www.')}") for n in names)

        return (
            (not self.kinds or other.kind in self.kinds)
            and other.is_in(asked_language(self.language))
            and (not self.source or is_from(self.source))
            and not is_from(self.not_source)
            and (self.days is None or abs(other.moment - item.moment) <= self.days * 86_400)
        )


ANYTHING = Wanted()


def related_box(
    session: Session, item: ItemState, wanted: Wanted = ANYTHING, limit: int | None = None
) -> list[Entry]:
    """Pins, the item's own pictures, its other links by merit, and last its comments."""
    asked_language(wanted.language)
    own = {held.original for held in session.items.held_by([item.id]) if not held.kind.is_seed}
    entries = [replace(e, came_inside=e.id in own) for e in _admitted(session, item, wanted)]
    if not wanted.kinds:
        entries = _without_others_comments(session, entries)
    entries.sort(key=lambda entry: (entry.state.kind is Kind.COMMENT, not entry.came_inside))
    truths = Truths(session, [item, *(entry.state for entry in entries)])
    ordered = pins_first(entries, truths, item.story)
    chosen = {e.id for e in ordered if e.pin or truths.attachment(e.state, item.story)}
    chosen |= {e.id for e in ordered if e.link and e.link.override is Override.CONFIRMED}
    if (lowest := wanted.min_score) is not None:
        ordered = [
            e for e in ordered if e.id in chosen | own or e.score is None or e.score >= lowest
        ]
    return list(islice(_without_twins(session, item, ordered, chosen), limit))


def _admitted(session: Session, item: ItemState, wanted: Wanted) -> Iterator[Entry]:
    """A text whose original is not wanted may have a copy that is, such as the portal's own."""
    entries = linked(session, item)
    refused = {entry.id for entry in entries if not wanted.admits(entry.state, item)}
    with_copies = session.items.having_copies(refused)
    for entry in entries:
        if entry.id not in refused:
            yield entry
        elif entry.id in with_copies:
            ids = session.items.copies(entry.id)
            copies = session.items.get(ids)
            if copy := next((copies[k] for k in ids if wanted.admits(copies[k], item)), None):
                yield replace(entry, state=copy, copies=[key for key in ids if key != copy.id])


def _without_others_comments(session: Session, entries: list[Entry]) -> list[Entry]:
    """A comment stays under the article that it was written for, unless an editor links it."""
    visiting = (
        e.id
        for e in entries
        if e.state.kind is Kind.COMMENT and not (e.came_inside or (e.link and e.link.override))
    )
    held_elsewhere = {key for key, _ in session.items.holders(visiting)}
    return [entry for entry in entries if entry.id not in held_elsewhere]


def related_decisions(
    session: Session, item_id: str, wanted: Wanted = ANYTHING, limit: int | None = None
) -> list[Decision]:
    """The same box as decisions. Each names the item asked for, whichever copy was judged."""
    box = related_box(session, shown(session, item_id), wanted, limit)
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
