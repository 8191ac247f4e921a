"""Questions to the store that need no model."""

from collections.abc import Iterable

from verifier.decision import Decision
from verifier.errors import VerifierError
from verifier.item import Item
from verifier.store import Session
from verifier.store.decisions import Link
from verifier.store.items import Standing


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


def related_links(session: Session, item_id: str) -> list[tuple[Link, Standing]]:
    """The links that hold now and the items at their other ends, best first.

    Copies of one text share their links and are listed once; an item's own copies are left out.
    """
    item = live_standing(session, item_id)
    copies = {item_id, *session.items.copies(item.original)}
    links = session.decisions.links_of(copies)

    def other_end(link: Link) -> str:
        return link.candidate if link.seed in copies else link.seed

    others = session.items.get(other_end(link) for link in links if link.passed or link.verdict)
    # An editor's no holds for every copy.
    left_out = {
        item.original,
        *(others[other_end(k)].original for k in links if k.verdict and not k.passed),
    }
    best: dict[str, tuple[Link, Standing]] = {}
    for link in sorted(
        links, key=lambda k: (item_id not in (k.seed, k.candidate), -k.score, k.seq)
    ):
        other = others.get(other_end(link))
        if link.passed and other and other.is_live and other.original not in left_out:
            best.setdefault(other.original, (link, other))
    return sorted(best.values(), key=lambda found: (not found[0].verdict, -found[0].score))


def related(session: Session, item_id: str) -> list[Decision]:
    seqs = [link.seq for link, _ in related_links(session, item_id)]
    decisions = session.decisions.served(seqs)
    return [decisions[seq] for seq in seqs if seq in decisions and decisions[seq].passed]
