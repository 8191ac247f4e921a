"""Which items a ruling reaches, and which pairs a verdict does, as newcomers and copies come."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from msgspec.structs import replace

from verifier.model.decision import pair_id
from verifier.model.events import Action, Ruling, Verdict
from verifier.store import Session
from verifier.store.decisions import Link
from verifier.store.items import ItemState
from verifier.store.rulings import Cover
from verifier.store.writers.served import Served


def cover(session: Session, ruling: Ruling, kept: Iterable[ItemState] = ()) -> None:
    """The items that a new ruling names, and the articles that it keeps where they now are."""
    named = set(filter(None, (ruling.item, ruling.original, *ruling.moved)))
    formed = {item.id: item.formed for item in kept}
    session.of(Served).cover(
        Cover(key, ruling, key in named, formed.get(key)) for key in named | formed.keys()
    )


def apply_verdict(
    session: Session, verdict: Verdict, seq: int | None, links: Sequence[Link]
) -> None:
    """`seq` is where it was first given, which an Undo may restore."""
    session.of(Served).save_links(
        replace(link, verdict=verdict.verdict, verdict_seq=seq, verdict_at=verdict.at)
        for link in links
    )


def follow_companions(session: Session, companions: Mapping[str, str]) -> None:
    """A newcomer goes wherever editors have moved the member of its story that it is most like."""
    if not (companions and session.rulings.exist()):
        return
    states = session.items.get(companions.values())
    for seed, companion in companions.items():
        covers = session.rulings.covers([companion, states[companion].original], also_undone=True)
        moves = (c for c in covers if c.is_named and c.ruling.action in (Action.SPLIT, Action.MOVE))
        session.of(Served).cover(Cover(seed, move.ruling) for move in moves)


def follow_copies(session: Session, copies: Sequence[str], leaving: Collection[str]) -> None:
    """When copies part, their rulings go with each leaver, and with the new original."""
    served, staying = session.of(Served), [key for key in copies if key not in leaving]
    ends = [*staying[:1], *(key for key in copies if key in leaving)]
    covers = session.rulings.covers(copies[:1], also_undone=True)
    served.cover({(k, c.ruling): c._replace(item=k) for c in covers for k in ends}.values())
    links = session.decisions.links_of(key for key in copies if key in leaving) if staying else []
    for link in (link for link in links if link.verdict):
        seed, candidate = (staying[0] if k in copies else k for k in (link.seed, link.candidate))
        ours = session.decisions.link(seed, candidate) or Link(
            pair_id(seed, candidate), seed, candidate
        )
        if seed != candidate and (link.verdict_seq or 0) > (ours.verdict_seq or 0):
            given = {n: getattr(link, n) for n in ("verdict", "verdict_seq", "verdict_at")}
            served.save_links([replace(ours, **given)])
