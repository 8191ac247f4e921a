"""Kafka clients, set up so that they lose nothing."""

import logging
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from typing import Any, NamedTuple, Protocol

from kafka import KafkaAdminClient, KafkaConsumer, KafkaProducer, TopicPartition, errors
from kafka.consumer.fetcher import RecordTooLargeError

from verifier.errors import VerifierError
from verifier_consumers.settings import KafkaSettings

# A broker takes a batch of 1 MiB unless told otherwise; the rest is for keys and headers.
LARGEST_VALUE = 900_000

_REQUEST_SECONDS = 10
_DELIVERY_SECONDS = 15
_DAY_MS = 86_400_000

_TOO_LARGE = (errors.MessageSizeTooLargeError, errors.RecordListTooLargeError)
# Not all that the client calls unretriable: that includes a group's ordinary rebalancing.
PERMANENT = (
    *_TOO_LARGE,
    errors.AuthorizationError,
    errors.CorruptRecordError,
    errors.InconsistentGroupProtocolError,
    errors.InvalidRecordError,
    errors.InvalidSessionTimeoutError,
    errors.InvalidTimestampError,
    errors.InvalidTopicError,
    errors.KafkaConfigurationError,
    errors.UnsupportedCodecError,
    errors.UnsupportedCompressionTypeError,
    errors.UnsupportedVersionError,
    RecordTooLargeError,
)

log = logging.getLogger(__name__)


class Message(Protocol):
    """A consumed record. `timestamp` is in milliseconds."""

    topic: str
    partition: int
    offset: int
    timestamp: int
    key: bytes | None
    value: bytes | None
    headers: list[tuple[str, bytes]]


class Outgoing(NamedTuple):
    """`shortened` makes the value to send instead, if the topic refuses this one as too large."""

    topic: str
    key: bytes | None
    value: bytes | None
    headers: Sequence[tuple[str, bytes]] = ()
    shortened: Callable[[], bytes] | None = None


def origin_of(message: Message) -> str:
    return f"{message.topic}/{message.partition}:{message.offset}"


class Publisher:
    """Connects when first used, and afresh after a failure. Not for sharing between threads."""

    def __init__(self, settings: KafkaSettings) -> None:
        self._connection = settings.connection()
        self._producer: Any = None

    def deliver(self, messages: Iterable[Outgoing]) -> None:
        """Returns once the brokers hold every message. After a KafkaError some may have arrived."""
        messages = list(messages)
        try:
            self._send(messages)
        except _TOO_LARGE as error:
            # The broker refuses whole batches, so the one to blame is found by halving.
            if half := len(messages) // 2:
                self.deliver(messages[:half])
                self.deliver(messages[half:])
            elif shortened := (large := messages[0]).shortened:
                log.warning("A message was too large for %s, and is shortened", large.topic)
                self.deliver([large._replace(value=shortened(), shortened=None)])
            else:
                raise type(error)(f"raise max.message.bytes of {large.topic}") from None

    def close(self) -> None:
        producer, self._producer = self._producer, None
        if producer:
            # close() alone raises while anything is undelivered, and leaves the sender running.
            # No timeout helps against a frozen broker, and the client has no public way to abort.
            producer._sender.force_close()
            with suppress(errors.KafkaError):
                producer.close(timeout=1)

    def _send(self, messages: Sequence[Outgoing]) -> None:
        try:
            sent = [
                self._connected().send(m.topic, m.value, m.key, list(m.headers)) for m in messages
            ]
            # flush() says nothing of a failed delivery; only the futures do.
            for future in sent:
                future.get(_DELIVERY_SECONDS + 1)
        except errors.KafkaError:
            self.close()
            raise

    def _connected(self) -> Any:
        self._producer = self._producer or KafkaProducer(
            **self._connection,
            compression_type="gzip",
            batch_size=256 * 1024,
            linger_ms=50,
            # The broker has the last word on size, and it counts compressed bytes.
            max_request_size=100 * 1024 * 1024,
            max_block_ms=_REQUEST_SECONDS * 1000,
            request_timeout_ms=_REQUEST_SECONDS * 1000,
            delivery_timeout_ms=_DELIVERY_SECONDS * 1000,
            metrics_enabled=False,
        )
        return self._producer


def new_consumer(settings: KafkaSettings, group: str | None = None) -> Any:
    session_ms = int(settings.session_timeout * 1000)
    return KafkaConsumer(
        **settings.connection(),
        group_id=group,
        enable_auto_commit=False,
        auto_offset_reset="earliest",
        isolation_level="read_committed",
        allow_auto_create_topics=False,
        session_timeout_ms=session_ms,
        heartbeat_interval_ms=min(1000, session_ms // 4),
        request_timeout_ms=max(30_000, session_ms + 5000),
        # Small fetches make partitions take turns, so a backlog is read roughly in order of time.
        max_partition_fetch_bytes=64 * 1024,
        fetch_max_wait_ms=250,
        metrics_enabled=False,
    )


def new_admin(settings: KafkaSettings) -> Any:
    return KafkaAdminClient(**settings.connection(), request_timeout_ms=_REQUEST_SECONDS * 1000)


def create_missing_topics(settings: KafkaSettings) -> None:
    with closing(new_admin(settings)) as admin:
        missing = sorted({*settings.inputs, *settings.outputs} - set(admin.list_topics()))
        if not missing:
            return
        names = ", ".join(missing)
        try:
            with suppress(errors.TopicAlreadyExistsError):  # Another worker was first.
                admin.create_topics({name: _topic(name, settings) for name in missing})
                log.info("Created the topics %s", names)
        except (errors.AuthorizationError, errors.PolicyViolationError) as error:
            cause = type(error).__name__
            raise VerifierError(f"Cannot find or create the topics {names}: {cause}") from None
        admin.wait_for_topics(missing)


def _topic(name: str, settings: KafkaSettings) -> dict[str, Any]:
    """A dead letter may be the only copy of an item, so it waits for as long as it takes."""
    kept = -1 if name == settings.dead_letters_topic else settings.retention_days * _DAY_MS
    configs = {"cleanup.policy": "delete", "retention.ms": str(kept), "retention.bytes": "-1"}
    return {"num_partitions": settings.partitions, "configs": configs}


def partitions_of(consumer: Any, topics: Iterable[str]) -> list[Any]:
    return [
        TopicPartition(topic, number)
        for topic in topics
        for number in sorted(consumer.partitions_for_topic(topic))
    ]


def read_between(
    consumer: Any, starts: Mapping[Any, int], ends: Mapping[Any, int]
) -> Iterator[Message]:
    """Each partition's messages from its start up to its end, for a consumer outside any group."""
    unread = {partition for partition, start in starts.items() if start < ends[partition]}
    if not unread:
        return
    consumer.assign(list(unread))
    for partition in unread:
        consumer.seek(partition, starts[partition])
    deadline = time.monotonic() + _DELIVERY_SECONDS
    while unread:
        for partition, messages in consumer.poll(500).items():
            yield from (message for message in messages if message.offset < ends[partition])
            deadline = time.monotonic() + _DELIVERY_SECONDS
        unread = {p for p in unread if (consumer.position(p, 1000) or 0) < ends[p]}
        if unread and time.monotonic() > deadline:
            raise errors.KafkaTimeoutError("The brokers stopped sending")


@contextmanager
def errors_explained(settings: KafkaSettings) -> Iterator[None]:
    """For commands that run once, and so do not wait out an outage."""
    logging.getLogger("kafka").setLevel(logging.CRITICAL)
    try:
        yield
    except errors.KafkaError as error:
        raise VerifierError(f"Kafka at {settings.brokers} failed: {error}") from None
