"""Messages that were refused, kept with their cause until someone sends them again."""

import base64
from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import Any, Literal

import msgspec
from kafka import TopicPartition
from kafka.structs import OffsetAndMetadata

from verifier.readers import Refusal
from verifier_consumers import broker
from verifier_consumers.broker import LARGEST_VALUE, Message, Outgoing, Publisher, origin_of
from verifier_consumers.messages import FIRST_SENT, first_sent
from verifier_consumers.settings import KafkaSettings

_LONGEST_CAUSE = 2000


class DeadLetter(msgspec.Struct, frozen=True):
    """A refused message. `encoding` says how `key` and `value` hold its bytes; a message too
    large to be copied is `omitted`, and is read from its origin when it is sent again.
    """

    origin: str
    cause: str
    topic: str
    partition: int
    offset: int
    timestamp: int
    encoding: Literal["utf-8", "base64", "omitted"]
    key: str | None
    value: str | None


def letter_for(message: Message, causes: Sequence[str], topic: str) -> Outgoing:
    cause = "; ".join(dict.fromkeys(causes))[:_LONGEST_CAUSE].encode(errors="replace").decode()
    origin = origin_of(message)
    about = origin, cause, message.topic, message.partition, message.offset, first_sent(message)
    parts = message.key, message.value
    try:
        key, value = (None if part is None else part.decode() for part in parts)
        letter = DeadLetter(*about, "utf-8", key, value)
    except UnicodeDecodeError:
        key, value = (None if part is None else base64.b64encode(part).decode() for part in parts)
        letter = DeadLetter(*about, "base64", key, value)

    def omitted() -> bytes:
        return msgspec.json.encode(DeadLetter(*about, "omitted", None, None))

    encoded = msgspec.json.encode(letter)
    sent = omitted() if len(encoded) > LARGEST_VALUE else encoded
    return Outgoing(topic, origin.encode(), sent, shortened=omitted)


def keep_place(settings: KafkaSettings) -> None:
    """Brokers forget an idle group's offsets in a week, and old letters would be sent again."""
    group = settings.resend_group
    with closing(broker.new_admin(settings)) as admin:
        if offsets := admin.list_group_offsets(group).get(group):
            admin.alter_group_offsets(group, offsets)


class DeadLetterOffice:
    """The letters that have not been sent again. A consumer group of its own marks the place."""

    def __init__(self, settings: KafkaSettings, *, with_resent: bool = False) -> None:
        self._settings = settings
        self._consumer = broker.new_consumer(settings, settings.resend_group)
        partitions = broker.partitions_of(self._consumer, [settings.dead_letters_topic])
        self._starts = self._consumer.beginning_offsets(partitions) if partitions else {}
        self._ends = self._consumer.end_offsets(partitions) if partitions else {}
        for partition in [] if with_resent else partitions:
            resent = self._consumer.committed(partition, timeout_ms=10_000) or 0
            self._starts[partition] = max(self._starts[partition], resent)

    def close(self) -> None:
        self._consumer.close(autocommit=False)

    def letters(self) -> list[DeadLetter | Refusal]:
        """Each once, in the order in which they were first sent; strays come last."""
        letters: dict[str, DeadLetter] = {}
        strays = []
        for message in broker.read_between(self._consumer, self._starts, self._ends):
            try:
                letter = msgspec.json.decode(message.value or b"", type=DeadLetter)
                letters[letter.origin] = letter
            except msgspec.DecodeError as error:
                strays.append(Refusal(origin_of(message), f"not a dead letter: {error}"))
        return [*sorted(letters.values(), key=lambda k: (k.timestamp, k.offset)), *strays]

    def resend(self) -> Iterator[DeadLetter | Refusal]:
        """Yields each letter that went back to its topic, or why it could not."""
        with (
            closing(Publisher(self._settings)) as publisher,
            closing(broker.new_consumer(self._settings)) as origins,
        ):
            outgoing = []
            for letter in self.letters():
                if isinstance(letter, Refusal):
                    yield letter
                elif letter.topic not in self._settings.inputs:
                    yield Refusal(letter.origin, "it did not come from one of the input topics")
                elif content := _content(letter, origins):
                    header = FIRST_SENT, str(letter.timestamp).encode()
                    outgoing.append(Outgoing(letter.topic, *content, [header]))
                    yield letter
                else:
                    yield Refusal(letter.origin, "it was too large to copy, and has expired")
            publisher.deliver(outgoing)
        self._consumer.commit({p: OffsetAndMetadata(end) for p, end in self._ends.items()})


def _content(letter: DeadLetter, consumer: Any) -> tuple[bytes | None, bytes | None] | None:
    if letter.encoding == "omitted":
        origin = TopicPartition(letter.topic, letter.partition)
        found = broker.read_between(consumer, {origin: letter.offset}, {origin: letter.offset + 1})
        return next(((m.key, m.value) for m in found if m.offset == letter.offset), None)
    decode = base64.b64decode if letter.encoding == "base64" else str.encode
    key, value = (None if part is None else decode(part) for part in (letter.key, letter.value))
    return key, value
