import time

from tests.news import ITEMS, send, verifier
from verifier.model.decision import Decision, Outcome
from verifier.requests import VerdictRequest
from verifier.store.audits import Audits
from verifier.store.progress import Progress


def decisions_in(store):
    with store.bookkeeping() as session:
        return [event for event in session.log.page(0, 10**6)[0] if isinstance(event, Decision)]


def test_only_old_published_failures_that_nobody_judged_are_pruned(db, store, ingest):
    made = send(ingest, *ITEMS).decisions
    judged, audited, *_, unpublished = failed = [d for d in made if not d.passed]
    pair = judged.seed, judged.candidate
    ingest.process([VerdictRequest("test", *pair, Outcome.FAILED, "ana", time.time())])
    retracted = send(ingest, {"id": "fire-leeds-photo", "status": "canceled"}).decisions
    with store.writing() as session:
        session.of(Audits).add(audited.seq, audited.seq, "ana", time.time())
    with store.bookkeeping() as session:
        progress = session.of(Progress)
        lease = progress.renew(progress.lease(), unpublished.seq - 1)
    before, count = decisions_in(store), len(failed) - 3

    def prune(*arguments):
        return verifier("prune", "--db", db, "--older-than", *arguments).stderr

    assert prune(1) == "0 decisions pruned.\n"
    assert prune(0, "--dry-run") == f"{count} decisions would be pruned.\n"
    assert decisions_in(store) == before
    with store.bookkeeping() as session:
        session.of(Progress).renew(lease, session.log.head())
    assert prune(0) == f"{count + 1} decisions pruned.\n"
    gone = {decision.id for decision in failed} - {judged.id, audited.id}
    assert retracted and decisions_in(store) == [d for d in before if d.id not in gone]
    assert not send(ingest, "fire-leeds-1").events
