"""The ops page: the audited rates, their course, and what is behind the wrong decisions."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from fastapi import APIRouter, Request, Response
from prometheus_client.registry import Collector
from pydantic import BaseModel, Field

from verifier.audit.blame import Blame
from verifier.audit.dial import dial
from verifier.audit.gauges import QualityGauges
from verifier.audit.intervals import Rate
from verifier.audit.phrasing import awaiting_in_words, languages_in_words, point_in_words
from verifier.audit.report import Estimates, KindReport, Report, report
from verifier.audit.sample import Sample
from verifier.console.rendering import NavEntry, render
from verifier.console.services import Served, Services
from verifier.model.item import Kind

NAVIGATION = [NavEntry("Quality", "/quality", 26)]

_PERIODS = 6
_SCORES_SHOWN = range(-12, 13)

router = APIRouter()
api = APIRouter(tags=["quality"])


class Interval(BaseModel):
    estimate: float
    low: float
    high: float


class Rates(BaseModel):
    false_positives: Interval | None = Field(description="With 95% limits; null if unknown.")
    misses: Interval | None
    audited_passes: int
    audited_fails: int


class KindQuality(Rates):
    kind: Kind
    overruled_passes: int
    overruled_fails: int
    languages: dict[str, Rates] = Field(description="By code, or across. Empty for English alone.")


class Quality(BaseModel):
    weights: str = Field(description="The version in force.")
    awaiting_replay: dict[str, int] = Field(
        description="Pairs that stand as other weights judged them, by those."
    )
    target: float
    kinds: list[KindQuality]


class _Bar(NamedTuple):
    """The shares of the two periods' decisions that scored about this."""

    score: int
    recent: float
    baseline: float


def collectors(services: Services) -> Iterable[Collector]:
    return [QualityGauges(services.store, services.settings)]


@router.get("/quality")
def quality_page(
    request: Request, services: Served, kind: Kind | None = None, all_weights: bool = False
) -> Response:
    found = report(services.store, services.settings)
    rows = [(part, part.estimates(all_weights=all_weights)) for part in found.kinds]
    chosen = next(
        (row for row in rows if row[0].kind is kind), max(rows, key=_urgency, default=None)
    )
    with services.store.reading() as session:
        points = dial(session, chosen[0].kind, services.settings) if chosen else []
        samples = [chosen[1].passes, chosen[1].fails] if chosen else []
        blames = [Blame.of(session, sample.audits) for sample in samples]
        wrong = [decision for blame in blames for _, decision in blame.wrong]
        links = session.decisions.links(decision.id for decision in wrong)
    return render(
        request,
        "quality.html",
        report=found,
        days=services.settings.window_days,
        all_weights=all_weights,
        rows=rows,
        chosen=chosen and chosen[0],
        course=_course(found, samples[0]) if chosen else [],
        bars=_bars(chosen[0]) if chosen else [],
        blames=blames,
        points=points,
        point_in_words=point_in_words,
        may_choose=not services.settings.weights,
        links=links,
        languages_in_words=languages_in_words,
        items=services.live_items(key for d in wrong for key in (d.seed, d.candidate)),
        awaiting=found.awaiting_replay and awaiting_in_words(found.awaiting_replay),
    )


@api.get("/quality")
def quality(services: Served, all_weights: bool = False) -> Quality:
    """The audited rates over the moving window, for the weights in force or for all."""
    found = report(services.store, services.settings)
    kinds = [
        KindQuality(
            kind=part.kind,
            **dict(_rates(estimates)),
            overruled_passes=part.overruled_passes,
            overruled_fails=part.overruled_fails,
            languages={code: _rates(each) for code, each in estimates.by_language.items()},
        )
        for part in found.kinds
        for estimates in [part.estimates(all_weights=all_weights)]
    ]
    return Quality(
        weights=found.weights,
        awaiting_replay=found.awaiting_replay,
        target=found.target,
        kinds=kinds,
    )


def _urgency(row: tuple[KindReport, Estimates]) -> tuple[float, float, int]:
    """How surely and how often a kind's passes are wrong, and else how many there are."""
    rate, size = row[1].false_positives, row[1].passes.size
    return (rate.low, rate.estimate, size) if rate else (0, 0, size)


def _rates(estimates: Estimates) -> Rates:
    return Rates(
        false_positives=_interval(estimates.false_positives),
        misses=_interval(estimates.misses),
        audited_passes=len(estimates.passes.audits),
        audited_fails=len(estimates.fails.audits),
    )


def _interval(rate: Rate | None) -> Interval | None:
    return Interval(**rate._asdict()) if rate else None


def _course(found: Report, passes: Sample) -> list[tuple[float, Rate | None]]:
    """Each period's end, and the false-positive rate of the decisions made in it."""
    edges = np.linspace(found.since, found.until, _PERIODS + 1).tolist()
    shares = ((until, passes.wrong(since, until)) for since, until in pairwise(edges))
    return [(until, share.rate() if share else None) for until, share in shares]


def _bars(part: KindReport) -> list[_Bar]:
    """The end bars take in all that lies beyond them."""
    edges = [-np.inf, *(score - 0.25 for score in _SCORES_SHOWN[1:]), np.inf]
    recent, baseline = (
        np.histogram(list(period.scores), edges, weights=list(period.scores.values()))[0]
        / max(period.decisions, 1)
        for period in (part.recent, part.baseline)
    )
    return list(map(_Bar, _SCORES_SHOWN, recent.tolist(), baseline.tolist()))
