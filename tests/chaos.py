"""Workers under every fault at once. CI runs this small, and a benchmark at full size."""

import json
import os
import random
import signal
import time
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import partial
from itertools import islice, pairwise
from statistics import fmean

import msgspec

from tests.console.serving import client_of, services_of
from tests.laws.doors import Portal, disagreements
from tests.laws.wire import Model, deliveries
from tests.stream import until
from verifier.model.decision import Decision
from verifier.model.events import CopyChange, ItemChange, StoryMerge, StoryMove, ThreadMove
from verifier.model.item import MAX_TITLE

_DELIVERIES_A_FAULT = 12
_BAD_VALUES = (
    b'{"id": "cut off", "title": "Ferry ru',
    b"\xff\xfe\x00 not text",
    b'{"title": "No id"}',
    b'{"id": "says nothing"}',
    json.dumps({"id": "too long", "title": "x" * (MAX_TITLE + 1)}).encode(),
)


@dataclass
class Findings:
    """All but `repeats`, which the topic is allowed, should be zero."""

    articles_not_stored_once: int
    pairs_decided_twice: int
    events_not_published: int
    published_but_not_stored: int
    dead_letters_missing: int
    dead_letters_unexpected: int
    repeats: int

    @property
    def faults(self):
        return {name: n for name, n in vars(self).items() if n and name != "repeats"}


def survive(stream, kafka, postgres, articles, bad_count, kills, report=lambda fault: None):
    """Send the articles in slices, and strike while each slice is being worked on."""
    workers = [stream.worker() for _ in range(3)]
    for worker in workers:
        worker.start(wait=False)
    for worker in workers:
        worker.start()

    def relay():
        return until(lambda: next((w for w in workers if w.metric("verifier_relay_leader")), None))

    def kill(number):
        victim = workers[number % 3] if number % 2 else relay()
        victim.kill()
        victim.start()

    def join():
        workers.append(stream.worker())
        workers[-1].start()

    def freeze():
        victim = relay()
        os.kill(victim.pid, signal.SIGSTOP)
        time.sleep(stream.settings.session_timeout + 1)
        stream.settle(timeout=600)
        os.kill(victim.pid, signal.SIGCONT)

    def crash_database():
        postgres.kill()
        time.sleep(1)
        postgres.start()

    faults = [("kill -9", partial(kill, number)) for number in range(kills)]
    faults.insert(1, ("broker restart", kafka.restart))
    faults.insert(2, ("SIGSTOP", freeze))
    faults += [("database crash", crash_database), ("a worker joins", join)]

    bad = [(f"bad-{n}".encode(), _BAD_VALUES[n % len(_BAD_VALUES)]) for n in range(bad_count)]
    for number, (name, strike) in enumerate(faults):
        start, end = (len(articles) * n // len(faults) for n in (number, number + 1))
        stream.send("items", *articles[start:end], *bad[number :: len(faults)])
        until(partial(_has_any, stream, articles[start:end]), timeout=600, pause=0.02)
        report(name)
        strike()
    stream.settle(timeout=600)
    for worker in workers:
        worker.stop()
        assert worker.exit_status == 0, worker.log.read_text()
    return _examine(stream, articles, {key.decode() for key, _ in bad})


def soak(stream, kafka, postgres, engine, faults, seed=0, report=lambda fault: None):
    """Strike at random while a wire corrects and withdraws. Returns what then differs from it."""
    dice, model = random.Random(seed), Model()
    workers = [stream.worker() for _ in range(2)]
    wire = deliveries(seed, faults * _DELIVERIES_A_FAULT, events=1 + faults // 4)

    def pause(worker, seconds):
        os.kill(worker.pid, signal.SIGSTOP)
        time.sleep(seconds)
        os.kill(worker.pid, signal.SIGCONT)

    strikes = {
        "kill -9": (40, lambda worker: worker.kill()),
        "restart": (10, lambda worker: worker.stop()),
        "pause": (34, lambda worker: pause(worker, dice.random())),
        "long pause": (8, lambda worker: pause(worker, stream.settings.session_timeout + 1)),
        "database crash": (6, lambda _: (postgres.kill(), postgres.start())),
        "broker restart": (2, lambda _: kafka.restart()),
    }
    for name in dice.choices(list(strikes), [share for share, _ in strikes.values()], k=faults):
        victim = dice.choice(workers)
        for worker in workers:
            worker.start(wait=False)
        victim.start()
        send_wire(stream, model, islice(wire, _DELIVERIES_A_FAULT))
        time.sleep(dice.random() / 2)
        report(name)
        strikes[name][1](victim)
    for worker in workers:
        worker.start()
    stream.settle(timeout=600)
    return differences(stream, engine, model)


def send_wire(stream, model, sent):
    """Stories that share photos share a key, since Kafka keeps no order between keys."""
    sent = list(sent)
    stream.send("items", *((b"%d" % event, json.dumps(one).encode()) for event, one in sent))
    for _, document in sent:
        model.take(document)


def differences(stream, engine, model):
    portal = Portal().take(stream.values("decisions") + stream.values("stories"))
    found = disagreements(model, stream.store, client_of(services_of(stream.store, engine)), portal)
    return found + [("dead letter", letter["cause"]) for letter in stream.values("dead_letters")]


def b_cubed(found, true):
    """F1 of one grouping against another, each a story by item, over the items of `true`."""
    found = {item: found.get(item, item) for item in true}
    both = Counter((found[item], true[item]) for item in true)
    precision, recall = (
        fmean(both[found[item], true[item]] / sizes[side[item]] for item in true)
        for side, sizes in ((found, Counter(found.values())), (true, Counter(true.values())))
    )
    return 2 * precision * recall / (precision + recall)


def stories_in(store):
    with store.reading() as session:
        return dict(session.stories.membership())


def _has_any(stream, articles):
    with stream.store.reading() as session:
        return session.items.get(article["id"] for article in articles)


def _examine(stream, articles, bad_keys):
    log = stream.log()
    arrivals = Counter(event.item for event in log if isinstance(event, ItemChange))
    pairs = defaultdict(list)
    for decision in (event for event in log if isinstance(event, Decision)):
        pairs[decision.id].append(decision.passed)
    kinds = Decision | StoryMove | StoryMerge | CopyChange | ThreadMove
    public = [event for event in log if isinstance(event, kinds)]
    stored = {_identity(json.loads(msgspec.json.encode(event))) for event in public}
    published = list(map(_identity, stream.values("decisions") + stream.values("stories")))
    sent = {(m.partition, m.offset) for m in stream.messages("items") if m.key.decode() in bad_keys}
    assert len(sent) == len(bad_keys) and pairs
    letters = {(letter["partition"], letter["offset"]) for letter in stream.values("dead_letters")}
    return Findings(
        articles_not_stored_once=sum(arrivals[article["id"]] != 1 for article in articles),
        # A second look may turn a decision, but nothing may say the same again.
        pairs_decided_twice=sum(a == b for made in pairs.values() for a, b in pairwise(made)),
        events_not_published=len(stored - set(published)),
        published_but_not_stored=len(set(published) - stored),
        dead_letters_missing=len(sent - letters),
        dead_letters_unexpected=len(letters - sent),
        repeats=len(published) - len(set(published)),
    )


def _identity(event):
    """A decision's `story` is as of the moment when it is served."""
    return json.dumps(event | {"story": None} if "decision" in event else event, sort_keys=True)
