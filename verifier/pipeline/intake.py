"""Reads what the store knows of a batch's items, and applies the batch's records to it."""

from collections.abc import Sequence

from verifier.pipeline.batch import PairRequest, Release, Request
from verifier.pipeline.revisions import Revisions
from verifier.readers import Record
from verifier.store import Session
from verifier.store.items import Shelf, Standing


def revise(session: Session, requests: Sequence[Request], shelf: Shelf) -> Revisions:
    records = [(r, shelf) for r in requests if isinstance(r, Record)]
    records += [
        (r, Shelf.UNLISTED) for q in requests if isinstance(q, PairRequest) for r in q.inline
    ]
    ids = [record.item.id for record, _ in records] + [
        r.id for r in requests if isinstance(r, Release)
    ]
    touched = session.items.with_descendants(ids)
    ancestors: dict[str, Standing] = {}
    above = {record.item.parent for record, _ in records} | {s.parent for s in touched.values()}
    while parents := session.items.get(
        k for k in above if k and k not in touched and k not in ancestors
    ):
        ancestors |= parents
        above = {parent.parent for parent in parents.values()}
    revisions = Revisions(touched, ancestors, session.items.seen(touched))
    for record, onto in records:
        revisions.take(record, onto)
    revisions.settle()
    return revisions
