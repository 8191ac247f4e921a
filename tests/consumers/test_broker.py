import os
from contextlib import closing

import pytest
from kafka import errors
from kafka.admin import ConfigResource

from verifier.errors import VerifierError
from verifier_consumers import broker
from verifier_consumers.broker import Outgoing, Publisher
from verifier_consumers.dead_letters import keep_place
from verifier_consumers.health import Health


@pytest.mark.parametrize(
    "error",
    [
        errors.MessageSizeTooLargeError,
        errors.TopicAuthorizationFailedError,
        errors.CorruptRecordError,
    ],
)
def test_an_outage_is_waited_out_and_a_permanent_error_is_not(error):
    failures = [errors.KafkaTimeoutError(), error()]

    def work():
        raise failures.pop(0)

    with pytest.raises(VerifierError, match=error.__name__):
        Health(60).patiently("relay", work)


def test_only_the_message_that_is_too_large_is_shortened(stream):
    stream.limit("stories", 2000)
    large = Outgoing(stream.topic("stories"), b"key", os.urandom(3000))
    small = large._replace(value=b"small", shortened=lambda: b"needless")
    with closing(Publisher(stream.settings)) as publisher:
        publisher.deliver([small, large._replace(shortened=lambda: b"short"), small])
        assert [m.value for m in stream.messages("stories")][-3:] == [b"small", b"short", b"small"]
        with pytest.raises(errors.MessageSizeTooLargeError, match=stream.topic("stories")):
            publisher.deliver([large])


def test_dead_letters_are_kept_for_ever_and_so_is_the_place_among_them(stream):
    with closing(broker.new_admin(stream.settings)) as admin:
        topics = [stream.topic(name) for name in ("items", "dead_letters")]
        found = admin.describe_configs([ConfigResource("topic", name) for name in topics])["topic"]
        assert [found[name]["retention.ms"]["value"] for name in topics] == ["2592000000", "-1"]

        stream.send("dead_letters", (b"stray", b"{}"))
        stream.command("dead-letters", "resend")
        keep_place(stream.settings)
        (places,) = admin.list_group_offsets(stream.settings.resend_group).values()
        assert sum(place.offset for place in places.values()) == 1
