"""Makes a restored store and the topics agree again."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from typing import Any, NamedTuple

import msgspec
from kafka.errors import NoError
from kafka.structs import OffsetAndMetadata
from msgspec.structs import replace

from verifier.errors import VerifierError
from verifier.ingest.committing import adopt_merges
from verifier.model.decision import Decision
from verifier.model.events import Change, CopyChange, StoryMerge, StoryMove, ThreadMove, own_thread
from verifier.model.profile import Gate
from verifier.readers import Refusal
from verifier.store import Session, Store
from verifier.store.progress import Progress
from verifier.store.upkeep import Upkeep
from verifier_consumers import broker
from verifier_consumers.broker import Message, Publisher
from verifier_consumers.relay import publications
from verifier_consumers.settings import KafkaSettings

_CLOCK_SKEW_SECONDS = 3600
_LOST = "The store was restored from a backup that lacks this link"


class StoreIsBehindError(VerifierError):
    def __init__(self, head: int, used: int) -> None:
        super().__init__(
            f"The store's log ends at seq {head}, but {used} has been used. If the store was "
            "restored or replaced, stop all workers and run `verifier recover`."
        )


class Recovery(NamedTuple):
    messages_to_replay: int
    links_retracted: int
    expired: list[Refusal]


class _Numbered(msgspec.Struct):
    seq: int


def check_store_is_current(settings: KafkaSettings, store: Store) -> None:
    """Refuse a store that would hand out a `seq` that is already on a topic."""
    used = _last_published(settings)
    with store.reading() as session:
        if (head := session.log.head()) < used:
            raise StoreIsBehindError(head, used)


def recover(settings: KafkaSettings, store: Store) -> Recovery:
    """Safe to repeat. The log is moved on last, for until then workers refuse to start."""
    expired = expired_input(settings, store)
    replayed = _rewind_group(settings, store)
    used = _last_published(settings)
    links, changes = _published_after_backup(settings, store)
    with store.reading() as session:
        first = session.of(Upkeep).unused_seq(above=used)
        lost = [*_restated_links(session, links), *_restated_places(session, changes)]
    with closing(Publisher(settings)) as publisher:
        restated = (replace(event, seq=seq) for seq, event in enumerate(lost, first))
        publisher.deliver(publications(restated, settings))
    with store.writing() as session:
        session.of(Upkeep).skip_to(first + len(lost))
        adopt_merges(session, {e.merged: e.story for e in changes if isinstance(e, StoryMerge)})
    retracted = sum(isinstance(event, Decision) and not event.passed for event in lost)
    return Recovery(replayed, retracted, expired)


def expired_input(settings: KafkaSettings, store: Store) -> list[Refusal]:
    """The messages that the store lacks and the brokers no longer have."""
    with closing(broker.new_consumer(settings)) as consumer:
        firsts = consumer.beginning_offsets(broker.partitions_of(consumer, settings.inputs))
    with store.reading() as session:
        stored = session.of(Progress).offsets(settings.group)
    return [
        Refusal(
            f"{topic}/{number}:{start}-{first - 1}",
            "these messages expired before they were stored; have their sources send them again, "
            "takedowns above all",
        )
        for (topic, number), first in sorted(firsts.items())
        if (start := stored.get((topic, number), 0)) < first
    ]


def _last_published(settings: KafkaSettings) -> int:
    used = 0
    with closing(broker.new_consumer(settings)) as consumer:
        topics = settings.decisions_topic, settings.stories_topic
        partitions = broker.partitions_of(consumer, topics)
        firsts, ends = consumer.beginning_offsets(partitions), consumer.end_offsets(partitions)
        lasts = {partition: max(firsts[partition], ends[partition] - 1) for partition in ends}
        for message in broker.read_between(consumer, lasts, ends):
            with suppress(msgspec.DecodeError):
                used = max(used, msgspec.json.decode(message.value or b"", type=_Numbered).seq)
    return used


def _rewind_group(settings: KafkaSettings, store: Store) -> int:
    with store.reading() as session:
        stored = session.of(Progress).offsets(settings.group)
    with closing(broker.new_consumer(settings)) as consumer:
        partitions = broker.partitions_of(consumer, settings.inputs)
        firsts, ends = consumer.beginning_offsets(partitions), consumer.end_offsets(partitions)
    starts = {p: min(max(firsts[p], stored.get(p, 0)), ends[p]) for p in partitions}
    with closing(broker.new_admin(settings)) as admin:
        offsets = {partition: OffsetAndMetadata(start) for partition, start in starts.items()}
        answers = admin.alter_group_offsets(settings.group, offsets)
    if failures := {error.__name__ for error in answers.values() if error is not NoError}:
        raise VerifierError(
            f"The group {settings.group} cannot be rewound ({', '.join(sorted(failures))}). "
            "Stop all its workers first; a killed one counts until its session times out."
        )
    with store.bookkeeping() as session:
        session.of(Progress).set_offsets(settings.group, starts)
    return sum(ends[partition] - start for partition, start in starts.items())


def _published_after_backup(
    settings: KafkaSettings, store: Store
) -> tuple[list[Decision], list[Change]]:
    """Each pair's last decision, and the changes to stories in order."""
    with store.reading() as session:
        head, since = session.log.head(), session.of(Upkeep).last_logged() - _CLOCK_SKEW_SECONDS

    def lost(topic: str, decode: Callable[[bytes], Any]) -> list[Any]:
        found = []
        with closing(broker.new_consumer(settings)) as consumer:
            for message in _published_since(consumer, topic, since):
                with suppress(msgspec.DecodeError):
                    if (event := decode(message.value or b"")).seq > head:
                        found.append(event)
        return sorted(found, key=lambda event: event.seq)

    decode = msgspec.json.Decoder(Decision).decode
    decisions = lost(settings.decisions_topic, lambda value: replace(decode(value), breakdown=()))
    changes = lost(settings.stories_topic, msgspec.json.Decoder(Change).decode)
    return list({decision.id: decision for decision in decisions}.values()), changes


def _restated_links(session: Session, published: Sequence[Decision]) -> Iterator[Decision]:
    """Where portals were told otherwise than the store has it, and so would never hear again."""
    links = session.decisions.links(decision.id for decision in published)
    for decision in published:
        link = links.get(decision.id)
        # What a takedown retracted stays retracted, though the backup knows nothing of it.
        if link and link.passed and not decision.passed and decision.gate != Gate.WITHDRAWN:
            yield session.decisions.served([link.seq])[link.seq]
        elif decision.passed and not (link and link.passed):
            yield replace(decision.withdrawn(_LOST), story=None)


def _restated_places(session: Session, changes: Sequence[Change]) -> Iterator[Change]:
    moves = {change.item: change.story for change in changes if isinstance(change, StoryMove)}
    copies = {change.item for change in changes if isinstance(change, CopyChange)}
    items = session.items.get([*moves, *copies])
    yield from (StoryMove(0, k, items[k].story if k in items else None, moves[k]) for k in moves)
    yield from (CopyChange(0, k, items[k].copy_of if k in items else None) for k in copies)
    threads = {change.story: change.thread for change in changes if isinstance(change, ThreadMove)}
    ours = session.threads.served(threads)
    yield from (ThreadMove(0, s, ours.get(s, own_thread(s)), told) for s, told in threads.items())


def _published_since(consumer: Any, topic: str, since: float) -> Iterator[Message]:
    partitions = broker.partitions_of(consumer, [topic])
    moment = int(max(0, min(since, time.time())) * 1000)
    found = consumer.offsets_for_times(dict.fromkeys(partitions, moment))
    starts = {partition: first.offset for partition, first in found.items() if first}
    return broker.read_between(consumer, starts, consumer.end_offsets(partitions))
