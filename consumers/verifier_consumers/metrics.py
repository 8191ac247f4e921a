"""What a worker tells Prometheus. No label takes its value from a message."""

import time
from collections import defaultdict
from collections.abc import Sequence

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    disable_created_metrics,
)

from verifier.ingest import Ingest
from verifier.model.decision import Decision, Outcome
from verifier.model.item import Kind
from verifier.requests import Result
from verifier.scoring.chain import Chain
from verifier_consumers.broker import Message
from verifier_consumers.health import Health
from verifier_consumers.settings import KafkaSettings

_SCORES = (-16, -12, -8, -6, -4, -2, -1, 0, 1, 2, 4, 6, 8, 12, 16)
_POINTS = (-4, -2, -1, -0.25, 0.25, 1, 2, 4)
_SECONDS = (0.05, 0.1, 0.25, 0.5, 1, 2, 5, 10, 30, 60, 300, 1800, 7200)


class Metrics:
    def __init__(self, settings: KafkaSettings, health: Health) -> None:
        disable_created_metrics()  # type: ignore[no-untyped-call]
        registry = self.registry = CollectorRegistry()
        ProcessCollector(registry=registry)

        def counter(name: str, meaning: str, *labels: str) -> Counter:
            return Counter(name, meaning, labels, "verifier", registry=registry)

        def gauge(name: str, meaning: str, *labels: str) -> Gauge:
            return Gauge(name, meaning, labels, "verifier", registry=registry)

        def histogram(name: str, meaning: str, buckets: Sequence[float], *labels: str) -> Histogram:
            return Histogram(name, meaning, labels, "verifier", registry=registry, buckets=buckets)

        self.messages = counter("messages", "Messages taken in", "topic")
        self.dead_letters = counter("dead_letters", "Messages refused, by origin", "topic")
        self.published = counter("published", "Messages that the relay delivered", "topic")
        self.lag = gauge("consumer_lag", "The group's unread messages", "topic", "partition")
        self.backlog = gauge("relay_backlog", "Log entries that the relay has yet to pass")
        self.is_relay = gauge("relay_leader", "Whether this worker holds the relay's lease")
        self._items = counter("items", "Items that were new or changed", "kind")
        self._decisions = counter("decisions", "Decisions stored", "kind", "outcome")
        self._score = histogram("score", "Decisions' scores, in log-odds", _SCORES, "kind")
        self._points = histogram("rule_points", "A rule's points in a decision", _POINTS, "rule")
        # In OpenMetrics a histogram with negative buckets has neither sum nor count.
        self._points_sum = gauge("rule_points_net", "All of a rule's points added up", "rule")
        self._rule_seconds = counter("rule_seconds", "Time spent in a rule", "rule")
        self._lock_seconds = counter("write_lock_seconds", "Time spent holding the write lock")
        self._batch = histogram("batch_seconds", "Time that a batch took", _SECONDS)
        self._delay = histogram("delay_seconds", "From a message's timestamp to commit", _SECONDS)
        self._indexed = gauge("index_items", "Items that search can find")
        self._chain = gauge("chain_info", "The weights, rules and models in use", "version")
        gauge("ready", "What /readyz says").set_function(lambda: not health.obstacles())
        gauge("stalled", "Whether /healthz fails").set_function(lambda: bool(health.stalls()))

        self._counted_chain: Chain | None = None
        self._counted_rule_seconds: dict[str, float] = {}
        self._counted_lock_seconds = 0.0
        # A series that is born at 1 shows no increase.
        for topic in settings.inputs:
            self.messages.labels(topic)
            self.dead_letters.labels(topic)
        for topic in (settings.decisions_topic, settings.stories_topic):
            self.published.labels(topic)
        for kind in Kind:
            self._items.labels(kind)
            for outcome in Outcome:
                self._decisions.labels(kind, outcome)

    def count_batch(self, messages: Sequence[Message], seconds: float) -> None:
        now = time.time()
        self._batch.observe(seconds)
        for message in messages:
            self.messages.labels(message.topic).inc()
            self._delay.observe(max(0, now - message.timestamp / 1000))

    def count_work(self, result: Result, ingest: Ingest) -> None:
        for state in result.changed:
            self._items.labels(state.kind).inc()
        for decision in result.decisions:
            self._decisions.labels(decision.kind, decision.decision).inc()
            if not decision.gate:
                self._count_points(decision)
        self._count_chain(ingest.engine.chain)
        self._lock_seconds.inc(ingest.seconds_under_lock - self._counted_lock_seconds)
        self._counted_lock_seconds = ingest.seconds_under_lock
        self._indexed.set(len(ingest.recent.index))

    def _count_points(self, decision: Decision) -> None:
        self._score.labels(decision.kind).observe(decision.score)
        by_rule: dict[str, float] = defaultdict(float)
        for row in decision.breakdown:
            by_rule[row.rule] += row.score
        for rule, points in by_rule.items():
            self._points.labels(rule).observe(points)
            self._points_sum.labels(rule).inc(points)

    def _count_chain(self, chain: Chain) -> None:
        if chain is not self._counted_chain:
            self._counted_chain, self._counted_rule_seconds = chain, {}
            self._chain.clear()
            self._chain.labels(chain.version).set(1)
        for rule, seconds in chain.seconds_by_rule.items():
            self._rule_seconds.labels(rule).inc(seconds - self._counted_rule_seconds.get(rule, 0))
        self._counted_rule_seconds = dict(chain.seconds_by_rule)
