"""`verifier consume` as a process."""

import json
import os
import re
import signal
import sqlite3
from contextlib import closing
from pathlib import Path

from kafka.admin import UserScramCredentialUpsertion

from tests.chaos import b_cubed, stories_in, survive
from tests.news import ITEMS, sample, send
from tests.servers import HOST, free_port
from tests.stream import Stream, get, until
from verifier.ingest import Ingest
from verifier.store import Store
from verifier_consumers import broker

PASSWORD = "correct-horse-battery"


def test_nothing_is_lost_or_doubled_through_every_fault(kafka, postgres, engine, tmp_path):
    """Each article comes three times in a row under other ids, so that workers race for it."""
    seeds = [key for key, item in ITEMS.items() if item.kind.is_seed]
    articles = [
        sample(key, id=f"{key}.{n}").model_dump(mode="json") for key in seeds for n in range(3)
    ]
    with Stream(kafka, postgres.new_database(), tmp_path, partitions=4) as stream:
        findings = survive(stream, kafka, postgres, articles, bad_count=10, kills=1)
        streamed = stories_in(stream.store)
    with Store(tmp_path / "alone.db") as store:
        send(Ingest(store, engine, 1000), *articles)
        alone = stories_in(store)
    assert not findings.faults
    assert all(len({streamed[f"{key}.{n}"] for n in range(3)}) == 1 for key in seeds)
    assert b_cubed(streamed, alone) > 0.9


def test_a_secured_worker_stalls_visibly_and_finishes_its_batch_when_told_to_stop(
    stream, kafka, tmp_path
):
    with closing(broker.new_admin(stream.settings)) as admin:
        login = UserScramCredentialUpsertion("ana", "SCRAM-SHA-512", PASSWORD)
        admin.alter_user_scram_credentials([login])
    (tmp_path / "password").write_text(f"{PASSWORD}\n")
    worker = stream.worker(
        brokers=kafka.secure.address,
        security_protocol="SASL_SSL",
        ssl_ca_file=kafka.secure.certificate,
        ssl_cert_file=kafka.secure.certificate,
        ssl_key_file=kafka.secure.key,
        sasl_username="ana",
        sasl_password_file=tmp_path / "password",
        log_format="json",
        log_level="debug",
        stall_timeout=2,
    )
    worker.start()

    with closing(sqlite3.connect(stream.settings.db)) as hog:
        stream.send("items", ITEMS["fire-leeds-1"], (b"bad", b"{"))
        stream.settle()
        hog.execute("BEGIN IMMEDIATE")
        stream.send("items", ITEMS["fire-leeds-photo"])
        until(lambda: '"worker": "no progress' in worker.get("/healthz")[1])
        assert worker.get("/healthz")[0] == worker.get("/readyz")[0] == 503
        os.kill(worker.pid, signal.SIGTERM)
    until(lambda: not worker.running)

    assert worker.exit_status == 0
    assert [d["candidate"] for d in stream.values("decisions")] == ["fire-leeds-photo"]
    with closing(broker.new_admin(stream.settings)) as admin:
        (committed,) = admin.list_group_offsets(stream.settings.group).values()
    assert sum(place.offset for place in committed.values()) == 3
    entries = [json.loads(line) for line in worker.log.read_text().splitlines()]
    assert any("not valid JSON" in entry.get("cause", "") for entry in entries)
    assert PASSWORD not in worker.log.read_text() and "***" not in worker.log.read_text()


def test_a_worker_without_brokers_is_alive_but_not_ready(stream):
    worker = stream.worker(brokers=f"{HOST}:{free_port()}")
    worker.start(wait=False)
    until(lambda: "waiting for the brokers" in worker.get("/readyz")[1])
    assert worker.get("/healthz")[0] == 200
    worker.stop()
    assert worker.exit_status == 0


def test_workers_are_processes_that_end_with_their_supervisor(stream):
    supervisor = stream.worker("--workers", 2)
    supervisor.start()
    second = f"http://{HOST}:{supervisor.port + 1}"
    until(lambda: get(f"{second}/readyz")[0] == 200)
    pids = set(re.findall(r"\[(\d+)\] Consuming", Path(supervisor.log).read_text()))
    assert len(pids) == 2 and str(supervisor.pid) not in pids
    os.kill(supervisor.pid, signal.SIGKILL)
    until(lambda: supervisor.get("/healthz")[0] == get(f"{second}/healthz")[0] == 0)
