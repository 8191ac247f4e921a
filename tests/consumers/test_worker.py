import json
import sys
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from subprocess import Popen

import jsonschema
from kafka import KafkaProducer

from examples import portal
from tests.news import ITEMS, sample
from tests.stream import until
from verifier.scoring.chain import Chain
from verifier.serving.box import related_decisions as related
from verifier_consumers.schemas import schemas

ARTICLE, PHOTO, VIDEO = "fire-leeds-1", "fire-leeds-photo", "fire-leeds-video"


def in_force(stream):
    decisions = sorted(stream.values("decisions"), key=lambda decision: decision["seq"])
    return {frozenset((d["seed"], d["candidate"])): d for d in decisions}


def fields(item_id, **changes):
    return sample(item_id, **changes).model_dump(mode="json", exclude_defaults=True)


def test_a_portal_follows_links_verdicts_and_withdrawals_from_the_topic(stream, working, tmp_path):
    items = list(ITEMS.values())
    verdict = {"seed": ARTICLE, "candidate": VIDEO, "verdict": "FAILED", "editor": "ana"}
    boxes = portal.open_boxes(tmp_path / "boxes.db")
    follow = [tmp_path / "boxes.db", "follow", stream.settings.brokers]
    follow += map(stream.topic, ("decisions", "stories"))
    follower = Popen([sys.executable, Path(portal.__file__), *follow])
    stream.callback(follower.wait)
    stream.callback(follower.kill)

    with working(stream):
        stream.send("items", *items)
        until(lambda: {PHOTO, VIDEO} <= set(portal.box(boxes, ARTICLE)))
        stream.send("feedback", verdict)
        stream.send("items", (PHOTO.encode(), None))

    with stream.store.reading() as session:
        live = [item.id for item in items if item.id != PHOTO]
        wanted = {key: {d.other_than(key) for d in related(session, key)} for key in live}
    assert wanted[ARTICLE] and not {PHOTO, VIDEO} & wanted[ARTICLE]
    until(lambda: {key: set(portal.box(boxes, key)) for key in live} == wanted)

    messages = stream.messages("decisions")
    for message in reversed(messages):  # Repeats change nothing, in whatever order they come.
        portal.apply(boxes, json.loads(message.value))
    assert {key: set(portal.box(boxes, key)) for key in live} == wanted
    assert all(json.loads(m.value)["seed"] == m.key.decode() for m in messages)
    for topic in ("decisions", "stories"):
        values = stream.values(topic)
        check = jsonschema.Draft202012Validator(schemas()[f"news.{topic}"])
        assert values and all(map(check.is_valid, values))


def test_given_pairs_are_only_judged_and_may_overtake_their_items(stream, working):
    request = {"seed": ARTICLE, "candidates": [fields(PHOTO), "ferry-bergen-1", "nobody", ARTICLE]}
    with working(stream):
        stream.send("pairs", request)
        time.sleep(0.5)
        stream.send("items", ITEMS[ARTICLE], ITEMS["ferry-bergen-1"], ITEMS["fire-leeds-2"])

    decisions = in_force(stream)
    assert decisions[frozenset((ARTICLE, PHOTO))]["decision"] == "PASSED"
    assert decisions[frozenset((ARTICLE, "ferry-bergen-1"))]["decision"] == "FAILED"
    assert [pair for pair in decisions if PHOTO in pair] == [{ARTICLE, PHOTO}]
    (letter,) = stream.values("dead_letters")
    assert "'nobody': it is unknown" in letter["cause"]


def test_a_rule_that_raises_makes_a_dead_letter_that_can_be_sent_again(stream, working, engine):
    def measure(pair):
        if PHOTO in (pair.seed.profile.item.id, pair.candidate.profile.item.id):
            raise ZeroDivisionError
        return []

    first, *others = engine.chain.rules
    rules = [replace(first, measure=measure), *others]
    chain = Chain(rules, engine.chain.weights, "broken", engine.analyzer.version)
    # Too large to be copied into its dead letter, so it has to be read from where it came.
    large = fields(PHOTO, extra={"padding": "x" * 950_000})
    with working(stream, replace(engine, chain=chain)):
        stream.send("items", ITEMS[ARTICLE])
        stream.settle()
        stream.send("items", large, (PHOTO.encode(), b"\xff\x00"), ITEMS[VIDEO])

    letters = stream.values("dead_letters")
    for letter in letters:
        jsonschema.validate(letter, schemas()["news.dead-letters"])
    listed = stream.command("dead-letters", "list", "--format", "json").stdout.splitlines()
    broken, unreadable = map(json.loads, listed)
    assert f"the rule '{first.name}' failed" in broken["cause"] and broken["encoding"] == "omitted"
    assert unreadable["origin"].startswith(stream.topic("items")) and unreadable["value"] == "/wA="
    assert set(in_force(stream)) == {frozenset((ARTICLE, VIDEO))}

    assert stream.command("dead-letters", "resend").stderr == "2 dead letters sent again.\n"
    with working(stream):
        pass
    assert in_force(stream)[frozenset((ARTICLE, PHOTO))]["decision"] == "PASSED"
    assert stream.command("dead-letters", "resend").stderr == "1 dead letters sent again.\n"


def test_every_compression_is_read_and_an_embargo_lifts_on_a_quiet_topic(stream, working):
    codecs = dict(zip(ITEMS, ("gzip", "snappy", "lz4", "zstd"), strict=False))
    for key, codec in codecs.items():
        options = stream.settings.connection() | {"compression_type": codec}
        with closing(KafkaProducer(**options)) as producer:
            producer.send(stream.topic("items"), ITEMS[key].model_dump_json().encode()).get(10)

    def states(*ids):
        with stream.store.reading() as session:
            return session.items.get(ids)

    with working(stream):
        stream.settle()
        soon = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(time.time() + 2))
        stream.send("items", sample(VIDEO, embargoed_until=soon))
        until(lambda: any(video.is_live for video in states(VIDEO).values()))
    assert states(*codecs).keys() == codecs.keys()
    assert in_force(stream)[frozenset((ARTICLE, VIDEO))]["decision"] == "PASSED"
