"""The report as Prometheus gauges. An unknown rate has no series."""

import logging
import math
import threading
import time
from collections.abc import Iterable

from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from verifier.audit.report import Report, report
from verifier.audit.settings import QualitySettings
from verifier.model.decision import Outcome
from verifier.store import Store, StoreUnavailableError

log = logging.getLogger(__name__)


class QualityGauges(Collector):
    def __init__(self, store: Store, settings: QualitySettings) -> None:
        self._store = store
        self._settings = settings
        self._gauges: list[GaugeMetricFamily] = []
        self._fresh_until = -math.inf
        self._refreshing = threading.Lock()

    def collect(self) -> Iterable[GaugeMetricFamily]:
        """While one scrape counts a large store, the others get the figures from before."""
        if time.monotonic() >= self._fresh_until and self._refreshing.acquire(blocking=False):
            try:
                self._gauges = gauges(report(self._store, self._settings))
                self._fresh_until = time.monotonic() + self._settings.gauge_seconds
            except StoreUnavailableError as error:
                log.warning("Quality cannot be measured: %s", error)
                self._gauges = []
            finally:
                self._refreshing.release()
        return self._gauges


def gauges(found: Report) -> list[GaugeMetricFamily]:
    families = []

    def gauge(name: str, meaning: str, *labels: str) -> GaugeMetricFamily:
        families.append(GaugeMetricFamily(f"verifier_quality_{name}", meaning, labels=labels))
        return families[-1]

    gauge("false_positive_target", "The highest acceptable rate.").add_metric([], found.target)
    last_audit = gauge("last_audit_timestamp_seconds", "When one was last answered; 0 if never.")
    last_audit.add_metric([], found.last_audit or 0)
    bounded = "kind", "scope", "bound"
    false_positives = gauge("false_positive_rate", "The share of passes that are wrong.", *bounded)
    misses = gauge("miss_rate", "The share of related pairs that failed.", *bounded)
    by_language = gauge(
        "language_false_positive_rate",
        "The same by language, for the weights in force.",
        "kind",
        "language",
        "bound",
    )
    audits = gauge("audits", "Audits behind the rates.", "kind", "scope", "outcome")
    overrules = gauge("overrules", "Outcomes that editors reversed.", "kind", "outcome")
    decisions = gauge("decisions", "Decisions in the last day, and before.", "kind", "period")
    pass_rate = gauge("pass_rate", "The share of them that passed.", "kind", "period")
    score_shift = gauge("score_shift", "How far the two periods' scores differ, 0 to 1.", "kind")

    for part in found.kinds:
        kind = part.kind
        for scope, estimates in (("in_force", part.in_force), ("all", part.overall)):
            for family, rate in (
                (false_positives, estimates.false_positives),
                (misses, estimates.misses),
            ):
                for bound, value in rate._asdict().items() if rate else ():
                    family.add_metric([kind, scope, bound], value)
            audits.add_metric([kind, scope, Outcome.PASSED], len(estimates.passes.audits))
            audits.add_metric([kind, scope, Outcome.FAILED], len(estimates.fails.audits))
        for language, estimates in part.in_force.by_language.items():
            rate = estimates.false_positives
            for bound, value in rate._asdict().items() if rate else ():
                by_language.add_metric([kind, language, bound], value)
        overrules.add_metric([kind, Outcome.PASSED], part.overruled_passes)
        overrules.add_metric([kind, Outcome.FAILED], part.overruled_fails)
        for name, period in (("recent", part.recent), ("baseline", part.baseline)):
            decisions.add_metric([kind, name], period.decisions)
            if period.pass_rate is not None:
                pass_rate.add_metric([kind, name], period.pass_rate)
        if part.score_shift is not None:
            score_shift.add_metric([kind], part.score_shift)
    return families
