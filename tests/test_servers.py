from contextlib import closing
from itertools import islice

import psycopg
import pytest
from kafka import KafkaConsumer, KafkaProducer

from tests.servers import Kafka, Postgres, require


def test_postgres_keeps_rows_through_a_crash_and_a_restart(tmp_path):
    with Postgres(tmp_path) as postgres:
        url = postgres.new_database()
        with closing(psycopg.connect(url, autocommit=True)) as connection:
            connection.execute("CREATE TABLE towns AS SELECT 'Łódź' AS name")
            postgres.kill()
            with pytest.raises(psycopg.OperationalError):
                connection.execute("SELECT 1")

        postgres.start()
        assert "automatic recovery" in postgres.log.read_text()
        postgres.restart()

        with psycopg.connect(url) as connection:
            rows = connection.execute("SELECT name, length(name) FROM towns").fetchall()
        assert rows == [("Łódź", 4)]
    assert not postgres.running


def test_kafka_keeps_messages_through_a_crash(tmp_path):
    with Kafka(tmp_path) as kafka:
        kafka.create_topics(["news"], partitions=2)
        with closing(KafkaProducer(bootstrap_servers=kafka.address)) as producer:
            producer.send("news", b"first", partition=0).get(timeout=30)
            producer.send("news", b"second", partition=1).get(timeout=30)

        kafka.kill()
        kafka.start()

        consumer = KafkaConsumer(
            "news",
            bootstrap_servers=kafka.address,
            group_id="readers",
            auto_offset_reset="earliest",
            consumer_timeout_ms=60_000,
        )
        with closing(consumer):
            assert {message.value for message in islice(consumer, 2)} == {b"first", b"second"}
    assert not kafka.running


@pytest.mark.parametrize(
    ("ci", "outcome"), [("", pytest.skip.Exception), ("true", pytest.fail.Exception)]
)
def test_a_missing_program_skips_but_fails_under_ci(monkeypatch, ci, outcome):
    monkeypatch.setenv("CI", ci)
    with pytest.raises((pytest.skip.Exception, pytest.fail.Exception)) as raised:
        require("no-such-program")
    assert raised.type is outcome
    raised.match("no-such-program is not installed")
