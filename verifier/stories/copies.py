"""Copies of one text share their links, so none may take those with it when it leaves."""

from collections.abc import Collection

from msgspec.structs import replace

from verifier.model.decision import Decision, pair_id
from verifier.model.events import CopyChange
from verifier.serving.reach import follow_copies
from verifier.store import Session
from verifier.store.decisions import Link
from verifier.store.log import Quiet
from verifier.store.writers.measured import Measured


def mark_copies(
    session: Session, originals: dict[str, str | None], is_quiet: Quiet
) -> list[CopyChange]:
    session.of(Measured).mark_copies(originals)
    return session.log.append((CopyChange(0, *each) for each in originals.items()), is_quiet)


def part_from_copies(
    session: Session, leaving: Collection[str], is_quiet: Quiet
) -> tuple[list[CopyChange], list[Decision]]:
    """The earliest copy that stays inherits from those that leave. Returns the findings for it."""
    marks: dict[str, str | None] = {}
    heirs: dict[str, str] = {}
    items = session.items.get(leaving)
    for original in {item.original for item in items.values()}:
        if len(copies := session.items.copies(original)) == 1:
            continue
        staying = [key for key in copies if key not in items]
        marks |= {key: None for key in copies[1:] if key in items}
        if staying and staying[0] != original:
            marks |= dict.fromkeys(staying, staying[0]) | {staying[0]: None}
        heirs |= {key: staying[0] for key in copies if staying and key in items}
        follow_copies(session, copies, items.keys())
    inherited = _inherit_links(session, heirs, items.keys())
    return mark_copies(session, marks, is_quiet), inherited


def _inherit_links(
    session: Session, heirs: dict[str, str], leaving: Collection[str]
) -> list[Decision]:
    links = [k for k in session.decisions.links_of(heirs) if k.margin is not None and k.margin >= 0]
    items = session.items.get(
        {key for k in links for key in (k.seed, k.candidate)} | {*heirs.values()}
    )
    findings = session.decisions.findings(link for link in links if link.is_current(items))
    inherited: dict[str, Decision] = {}
    for link in links:
        seed, candidate = (heirs.get(key, key) for key in (link.seed, link.candidate))
        ends = items[seed], items[candidate]
        if ends[0].original == ends[1].original or not all(
            e.is_live and e.id not in leaving for e in ends
        ):
            continue
        ours = session.decisions.link(seed, candidate) or Link(
            pair_id(seed, candidate), seed, candidate
        )
        if link.id in findings and not ours.measured:
            ends_now = {"id": ours.id, "seed": ours.seed, "candidate": ours.candidate}
            inherited[ours.id] = replace(findings[link.id].unquoted(), **ends_now)
    return list(inherited.values())
