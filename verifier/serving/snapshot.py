"""What a new portal starts from, when the topics no longer hold all that was published."""

from collections.abc import Iterator

from msgspec import Struct

from verifier.model.events import CopyChange, Event, StoryMove, ThreadMove, own_thread
from verifier.store import Session
from verifier.store.snapshot import Snapshot


class SnapshotEnd(Struct, frozen=True, tag="snapshot"):
    """The messages above stand for all of the log up to `seq`."""

    seq: int


def snapshot(session: Session) -> Iterator[Event | SnapshotEnd]:
    """It needs no lock: what changes meanwhile has a later seq, so the topics put it right."""
    head, served = session.log.head(), session.of(Snapshot)
    for seqs in served.passed():
        yield from session.decisions.served(seqs).values()
    for item, story, original in served.places():
        if story:
            yield StoryMove(head, item, story, None)
        if original:
            yield CopyChange(head, item, original)
    for story, thread in session.threads.all_served().items():
        yield ThreadMove(head, story, thread, own_thread(story))
    yield SnapshotEnd(head)
