"""Makes a restored store and the topics agree again."""

import time
from collections.abc import Iterator
from contextlib import closing, suppress
from typing import Any, NamedTuple

import msgspec
from kafka.errors import NoError
from kafka.structs import OffsetAndMetadata
from msgspec.structs import replace

from verifier.errors import VerifierError
from verifier.model.decision import Decision
from verifier.store import Store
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
    replayed = _rewind_group(settings, store)
    used = _last_published(settings)
    lost = _lost_links(settings, store)
    with store.reading() as session:
        first = session.of(Upkeep).unused_seq(above=used)
    retractions = [_retraction(decision, seq) for seq, decision in enumerate(lost, first)]
    with closing(Publisher(settings)) as publisher:
        publisher.deliver(publications(retractions, settings))
    with store.writing() as session:
        session.of(Upkeep).skip_to(first + len(retractions))
    return Recovery(replayed, len(retractions))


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
    with store.reading() as session:
        session.of(Progress).set_offsets(settings.group, starts)
    return sum(ends[partition] - start for partition, start in starts.items())


def _lost_links(settings: KafkaSettings, store: Store) -> list[Decision]:
    """Links that portals show and the store does not know, and so could never retract."""
    with store.reading() as session:
        head, since = session.log.head(), session.of(Upkeep).last_logged() - _CLOCK_SKEW_SECONDS
    latest: dict[str, Decision] = {}
    with closing(broker.new_consumer(settings)) as consumer:
        for message in _published_since(consumer, settings.decisions_topic, since):
            with suppress(msgspec.DecodeError):
                decision = msgspec.json.decode(message.value or b"", type=Decision)
                known = latest.get(decision.id)
                if (decision.seq or 0) > ((known.seq or 0) if known else head):
                    latest[decision.id] = replace(decision, breakdown=())
    with store.reading() as session:
        links = session.decisions.links(latest)
    return [d for d in latest.values() if d.passed and not (d.id in links and links[d.id].passed)]


def _published_since(consumer: Any, topic: str, since: float) -> Iterator[Message]:
    partitions = broker.partitions_of(consumer, [topic])
    moment = int(max(0, min(since, time.time())) * 1000)
    found = consumer.offsets_for_times(dict.fromkeys(partitions, moment))
    starts = {partition: first.offset for partition, first in found.items() if first}
    return broker.read_between(consumer, starts, consumer.end_offsets(partitions))


def _retraction(decision: Decision, seq: int) -> Decision:
    withdrawn = decision.withdrawn()
    row = replace(withdrawn.breakdown[0], reason=_LOST)
    return replace(withdrawn, breakdown=(row,), seq=seq, story=None)
