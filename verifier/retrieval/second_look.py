"""A new seed is a rival or a witness to its partners' weak links, so those are measured afresh."""

from collections import Counter
from collections.abc import Iterable, Sequence
from heapq import nlargest

from verifier.retrieval.pairing import Pairing
from verifier.store.decisions import Link
from verifier.store.items import ItemState


def look_again(pairing: Pairing, arrivals: Sequence[ItemState]) -> set[str]:
    """Only a changed outcome is kept. Returns the items whose stories are now in doubt."""
    tuning = pairing.chain.weights.second_look
    met = (pairing.margins[item.id] for item in arrivals if item.kind.is_seed)
    partners = {key for each in met for key in nlargest(tuning.partners, each, each.__getitem__)}
    doubted: set[str] = set()
    weak = _weak_links(pairing, partners - {item.id for item in arrivals})
    pairing.sides(end for link in weak for end in (link.seed, link.candidate))
    stored = pairing.session.decisions.findings(weak).items()
    earlier = {key: old for key, old in stored if pairing.chain.measures_like(old)}
    for link, margin in weak.items():
        ends = {link.seed, link.candidate}
        doubted |= ends & partners
        now = pairing.fresh(link, earlier.get(link.id))
        if not now or (margin < 0 <= now.margin < tuning.margin_to_turn):
            continue
        pairing.note(link, now.margin)
        if now.passed != (margin >= 0):
            pairing.decisions[link.id] = now
            doubted |= ends
    for link, margin in _settled_links(pairing, doubted).items():
        pairing.note(link, margin)
    return doubted


def _weak_links(pairing: Pairing, ids: set[str]) -> dict[Link, float]:
    """Of each item, the few nearest the threshold."""
    tuning, weak, taken = pairing.chain.weights.second_look, {}, Counter[str]()
    for link, margin in sorted(_settled_links(pairing, ids).items(), key=lambda each: abs(each[1])):
        ends = ids & {link.seed, link.candidate}
        is_due = any(taken[end] < tuning.links for end in ends)
        if is_due and tuning.lowest_margin < margin < tuning.highest_margin:
            weak[link] = margin
            taken.update(ends)
    return weak


def _settled_links(pairing: Pairing, ids: Iterable[str]) -> dict[Link, float]:
    """With their margins: those that earlier batches measured, and that still hold."""
    # Not in the order of the log, in which an editor's action moves a link.
    links = sorted(pairing.session.decisions.links_of(ids), key=lambda link: link.measured or 0)
    pairing.read(end for link in links for end in (link.seed, link.candidate))
    return {
        link: link.margin
        for link in links
        if link.margin is not None
        and link.candidate not in pairing.margins[link.seed]
        and pairing.states[link.seed].is_live
        and pairing.states[link.candidate].is_live
        and link.is_current(pairing.states)
    }
