"""Real workers on topics of their own, for tests and benchmarks."""

import json
import os
import subprocess
import time
import uuid
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

from kafka.admin import ConfigResource
from prometheus_client.parser import text_string_to_metric_families

from tests.news import COMMAND, verifier
from tests.servers import HOST, Server
from verifier.store import Store
from verifier.store.progress import Progress
from verifier_consumers import broker
from verifier_consumers.settings import KafkaSettings

TOPICS = "items", "pairs", "feedback", "decisions", "stories", "dead_letters"


def until(condition, timeout=90, pause=0.1):
    """The condition's first true value."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still waiting after {timeout} s"
        time.sleep(pause)
    return value


def get(url):
    """The status and the body; status 0 if nothing answers."""
    try:
        with build_opener(ProxyHandler({})).open(url, timeout=5) as response:
            return response.status, response.read().decode()
    except HTTPError as error:
        return error.code, error.read().decode()
    except OSError:
        return 0, ""


class Worker(Server):
    """`verifier consume`. It has started once it is ready."""

    start_timeout = 180
    port_span = 2  # with --workers 2, the second listens one port up

    def __init__(self, folder, environment, arguments=()):
        super().__init__(folder)
        self._environment = environment
        self._arguments = list(map(str, arguments))

    def get(self, path):
        return get(f"http://{HOST}:{self.port}{path}")

    def metric(self, name, **labels):
        """The sum of the matching series."""
        families = text_string_to_metric_families(self.get("/metrics")[1])
        samples = (s for family in families for s in family.samples if s.name == name)
        return sum(s.value for s in samples if labels.items() <= s.labels.items())

    def _launch(self, **options):
        command = [*COMMAND, "consume", "--metrics-port", str(self.port), *self._arguments]
        return subprocess.Popen(command, env=os.environ | self._environment, **options)

    def _answers(self):
        return self.get("/readyz")[0] == 200


class Stream(ExitStack):
    """A consumer group, six topics and a store. Keywords are settings of the workers."""

    def __init__(self, kafka, db, folder, **settings):
        super().__init__()
        name = uuid.uuid4().hex[:8]
        topics = {f"{topic}_topic": f"{name}.{topic}" for topic in TOPICS}
        usual = {"brokers": kafka.address, "db": str(db), "group": name, "partitions": 3}
        self._given = usual | {"session_timeout": 4} | topics | settings
        self._folder = Path(folder)
        self.settings = KafkaSettings(**self._given)
        self.store = self.enter_context(Store(db))
        self._publisher = self.enter_context(closing(broker.Publisher(self.settings)))
        broker.create_missing_topics(self.settings)

    def environment(self, **settings):
        given = self._given | settings
        return {f"VERIFIER_{name.upper()}": str(value) for name, value in given.items()}

    def worker(self, *arguments, variables=None, **settings):
        """Not yet started. It is killed when the stream closes."""
        environment = self.environment(**settings) | (variables or {})
        worker = Worker(self._folder / f"worker-{uuid.uuid4().hex[:6]}", environment, arguments)
        self.callback(worker.kill)
        return worker

    def command(self, *arguments, **settings):
        return verifier(*arguments, env=os.environ | self.environment(**settings))

    def topic(self, name):
        return getattr(self.settings, f"{name}_topic")

    def send(self, topic, *messages):
        """A message is an Item, a dict, or a key and a value as bytes."""
        self._publisher.deliver(broker.Outgoing(self.topic(topic), *_raw(m)) for m in messages)

    def limit(self, topic, size):
        """Have the broker refuse larger messages."""
        resource = ConfigResource("topic", self.topic(topic), {"max.message.bytes": str(size)})
        with closing(broker.new_admin(self.settings)) as admin:
            admin.alter_configs([resource])
            until(lambda: f"'{size}'" in str(admin.describe_configs([resource])))

    def messages(self, topic):
        with closing(broker.new_consumer(self.settings)) as consumer:
            partitions = broker.partitions_of(consumer, [self.topic(topic)])
            span = consumer.beginning_offsets(partitions), consumer.end_offsets(partitions)
            return list(broker.read_between(consumer, *span))

    def values(self, topic):
        return [json.loads(message.value) for message in self.messages(topic)]

    def settle(self, timeout=120):
        """Wait until all that was sent is stored, and all that is stored is published."""
        with closing(broker.new_consumer(self.settings)) as consumer:
            ends = consumer.end_offsets(broker.partitions_of(consumer, self.settings.inputs))

        def is_done():
            with self.store.reading() as session:
                progress = session.of(Progress)
                stored = progress.offsets(self.settings.group)
                is_stored = all(stored.get(p, 0) >= end for p, end in ends.items())
                return is_stored and not session.log.count(progress.lease().seq)

        until(is_done, timeout)

    def log(self):
        """Every event in the store."""
        with self.store.reading() as session:
            return session.log.page(0, 10**9)[0]


def _raw(message):
    with suppress(AttributeError):
        message = message.model_dump(mode="json", exclude_defaults=True)
    if isinstance(message, tuple):
        return message
    key = message.get("id") or message.get("seed")
    return key.encode() if isinstance(key, str) else None, json.dumps(message).encode()
