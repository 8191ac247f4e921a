import time
from contextlib import closing

import pytest
from kafka.errors import MessageSizeTooLargeError

from tests.news import ITEMS, send
from tests.stream import until
from verifier.ingest import Ingest
from verifier_consumers.broker import new_admin
from verifier_consumers.health import Health
from verifier_consumers.metrics import Metrics
from verifier_consumers.relay import Relay


def relay_of(stream, **changes):
    settings, health = stream.settings.model_copy(update=changes), Health(60)
    return Relay(settings, stream.store, health, Metrics(settings, health))


def test_one_relay_publishes_at_a_time_and_a_failed_page_is_not_skipped(stream, engine):
    ingest = Ingest(stream.store, engine, 1000)
    made = send(ingest, "fire-leeds-1", "fire-leeds-photo").decisions
    narrow = f"{stream.settings.group}.narrow"
    with closing(new_admin(stream.settings)) as admin:
        admin.create_topics({narrow: {"configs": {"max.message.bytes": "100"}}})
    with pytest.raises(MessageSizeTooLargeError):
        relay_of(stream, decisions_topic=narrow).step()

    successor = relay_of(stream, session_timeout=0.3)
    assert not successor.step()
    time.sleep(0.3)
    until(successor.step)
    made += send(ingest, "fire-leeds-video").decisions
    assert not relay_of(stream).step()
    assert successor.step()
    assert [d["seq"] for d in stream.values("decisions")] == [d.seq for d in made]


def test_a_decision_too_large_for_its_topic_goes_out_without_its_breakdown(stream, engine):
    made = send(Ingest(stream.store, engine, 1000), "fire-leeds-1", "fire-leeds-photo").decisions
    stream.limit("decisions", 400)
    assert relay_of(stream).step()
    published = [(d["seq"], d["decision"], d["breakdown"]) for d in stream.values("decisions")]
    assert published == [(made[0].seq, "PASSED", [])]


def test_a_backfill_beside_a_worker_is_published_only_on_request(stream, working, tmp_path):
    def backfill(prefix, *flags):
        newest_first = [item for key, item in reversed(ITEMS.items()) if key.startswith(prefix)]
        path = tmp_path / f"{prefix}.jsonl"
        path.write_text("".join(f"{item.model_dump_json()}\n" for item in newest_first))
        assert stream.command("run", path, "--backfill", *flags).returncode == 0

    with working(stream):
        stream.send("items", ITEMS["fire-leeds-1"], ITEMS["fire-leeds-photo"])
        backfill("ferry")
        backfill("strike", "--publish")

    stored = {event.seed.split("-")[0] for event in stream.log() if hasattr(event, "breakdown")}
    assert stored == {"fire", "ferry", "strike"}
    ends = ([d[e].split("-")[0] for e in ("seed", "candidate")] for d in stream.values("decisions"))
    assert {seed for seed, candidate in ends if seed == candidate} == {"fire", "strike"}
    assert {m["item"].split("-")[0] for m in stream.values("stories")} == {"fire", "strike"}
