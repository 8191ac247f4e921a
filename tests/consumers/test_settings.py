import json
import logging

import pytest

from verifier.errors import VerifierError
from verifier_consumers.logs import Formatter, Throttle
from verifier_consumers.settings import KafkaSettings


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"brokers": None}, "--brokers"),
        ({"brokers": "ana:hunter2@kafka:9092"}, "Bad setting brokers"),
        ({"brokers": "kafka:port"}, "Bad setting brokers"),
        ({"sasl_username": "ana", "sasl_password": "hunter2"}, "needs the security protocol"),
        ({"security_protocol": "SASL_SSL", "sasl_password": "hunter2"}, "SASL_USERNAME"),
        ({"ssl_ca_file": "ca.pem"}, "need the security protocol"),
        ({"security_protocol": "SSL", "ssl_ca_file": "missing.pem"}, "missing.pem"),
        ({"decisions_topic": "news.items"}, "a name of its own"),
    ],
)
def test_settings_that_cannot_work_are_refused_without_showing_a_secret(given, cause):
    with pytest.raises(VerifierError, match=cause) as raised:
        KafkaSettings.load(**{"brokers": "127.0.0.1:1"} | given).connection()
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize("as_json", [False, True])
def test_a_log_entry_is_one_line_without_secrets(as_json):
    record = logging.makeLogRecord({"msg": 'said "hunter2"\nforged line', "levelname": "INFO"})
    line = Formatter(as_json, ["hunter2"]).format(record)
    assert "\n" not in line
    assert 'said "***"' in (json.loads(line)["message"] if as_json else line)


def test_only_the_kafka_librarys_repeats_are_held_back():
    throttle = Throttle()

    def passes(name, second):
        return throttle.filter(logging.makeLogRecord({"name": name, "created": 1000 + second}))

    assert [passes("kafka.net", second) for second in (0, 1, 61)] == [True, False, True]
    assert passes("verifier_consumers.worker", 62)
