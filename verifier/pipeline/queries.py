"""Questions to the store that need no model."""

from collections.abc import Iterable

from verifier.errors import VerifierError
from verifier.model.decision import Decision, Outcome, pair_id
from verifier.model.item import Item
from verifier.store import Session
from verifier.store.browsing import Browsing
from verifier.store.decisions import Link
from verifier.store.items import Standing
from verifier.store.verdicts import Verdicts

_COPIES_ASKED = 8


class UnknownItemError(VerifierError):
    """No such item may be shown."""


def live_standing(session: Session, item_id: str) -> Standing:
    standing = session.items.get([item_id]).get(item_id)
    if standing is None:
        raise UnknownItemError(f"No item has the id {item_id!r}.")
    if not standing.is_live:
        raise UnknownItemError(f"The item {item_id!r} is {standing.state}.")
    return standing


def live_items(session: Session, ids: Iterable[str]) -> dict[str, Item]:
    """Those of the items that may be shown. Status is read last, so it is never the staler."""
    items = session.documents.items(ids)
    return {key: items[key] for key, s in session.items.get(items).items() if s.is_live}


def links_of_copies(session: Session, item: Standing) -> list[tuple[Link, Standing]]:
    """Links of an item and its copies to other live texts, each with the item at its other end.

    Whatever meets a text meets its first copy, so a few copies and the verdicts speak for all.
    """
    copies = session.of(Browsing).first_copies(item.original, _COPIES_ASKED)
    links = session.decisions.links_of([item.id, *copies])
    if len(copies) == _COPIES_ASKED:
        verdicts = session.of(Verdicts).on_copies(item.original)
        links += session.decisions.links(pair_id(v.seed, v.candidate) for v in verdicts).values()
    ends = session.items.get(key for link in links for key in (link.seed, link.candidate))
    return [
        (link, other)
        for link in dict.fromkeys(links)
        for other in (ends[link.seed], ends[link.candidate])
        if other.is_live and other.original != item.original
    ]


def best_by_text(
    links: Iterable[tuple[Link, Standing]], item_id: str
) -> list[tuple[Link, Standing]]:
    """The one link that speaks for each text: confirmed ones first, then by score.

    An editor's no holds for every copy.
    """

    def authority(found: tuple[Link, Standing]) -> tuple[bool, bool, bool, bool, float]:
        link = found[0]
        is_own = item_id in (link.seed, link.candidate)
        return link.verdict is Outcome.FAILED, link.passed, bool(link.verdict), is_own, link.score

    best: dict[str, tuple[Link, Standing]] = {}
    for link, other in sorted(links, key=authority, reverse=True):
        best.setdefault(other.original, (link, other))
    return sorted(best.values(), key=lambda found: (not found[0].verdict, -found[0].score))


def related_links(session: Session, item_id: str) -> list[tuple[Link, Standing]]:
    """The links that hold now and the items at their other ends, best first.

    Copies of one text share their links and are listed once; an item's own copies are left out.
    """
    links = links_of_copies(session, live_standing(session, item_id))
    return [(link, other) for link, other in best_by_text(links, item_id) if link.passed]


def related(session: Session, item_id: str) -> list[Decision]:
    """Each names the item asked for, even if it was one of its copies that was judged."""
    links = related_links(session, item_id)
    served = session.decisions.served(link.seq for link, _ in links)
    decisions = []
    for link, other in links:
        if (decision := served.get(link.seq)) and decision.passed:
            judged = link.other_than(other.id)
            decisions.append(
                decision if judged == item_id else decision.as_for_copy(judged, item_id)
            )
    return decisions
