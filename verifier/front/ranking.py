"""The order of the top stories: by independent sources and freshness, nobody filling the page."""

import heapq
import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from verifier.front.sources import Tally, Voice, tally
from verifier.store.coverage import Period

_HOUR = 3600
# What further reports of the same sources can add, at the very most.
_FURTHER_REPORTS = 0.5


class Place(NamedTuple):
    story: str
    reason: str


def ranked(
    candidates: Sequence[tuple[str, int, float]],
    voices_of: Callable[[str], Sequence[Voice]],
    threads: Mapping[str, str],
    period: Period,
    hours: float,
) -> Iterator[Place]:
    """Best first. Folding and lowering only cost, so a story is read once it might be next."""

    def order(sources: int, further: float, age: float, halved: int = 0) -> tuple[bool, float]:
        return sources < 2, age / (hours * _HOUR) + halved - math.log2(sources + further)

    queue = [
        (order(max(outlets, 1), _FURTHER_REPORTS, max(period.now - latest, 0)), story)
        for story, outlets, latest in candidates
    ]
    heapq.heapify(queue)
    threads_above: Counter[str] = Counter()
    alone_above: Counter[str | None] = Counter()
    while queue:
        promised, story = heapq.heappop(queue)
        voices = [
            voice
            for voice in voices_of(story)
            if period.since <= voice.report.recency <= period.until and not voice.is_rerun
        ]
        if not voices:
            continue
        counted, thread = tally(voices), threads.get(story, story)
        ages = [max(period.now - v.report.recency, 0) for v in voices if v.report.is_dated]
        waited = max(period.now - voices[-1].report.recency, 0)
        only = max(v.first.newsroom or "" for v in voices) if counted.sources < 2 else None
        lowered = {"its thread": threads_above[thread], "its only source": alone_above[only]}
        further = _FURTHER_REPORTS * (1 - counted.sources / counted.reports)
        age = min(ages, default=waited + hours * _HOUR)
        earned = order(counted.sources, further, age, sum(lowered.values()))
        if earned > promised:
            heapq.heappush(queue, (earned, story))
            continue
        threads_above[thread] += 1
        alone_above[only] += bool(only)
        yield Place(story, _reason(counted, age if ages else None, lowered))


def _reason(counted: Tally, age: float | None, lowered: Mapping[str, int]) -> str:
    reports, sources = _count(counted.reports, "report"), counted.sources
    reason = f"{reports} from {_count(sources, 'independent source')}, {_how_old(age)}"
    folded = [
        f"{_count(number, noun)} {what}"
        for number, noun, what in (
            (counted.reprints, "reprint", "of a text that is counted"),
            (counted.repeats, "further report", "of an outlet that is counted"),
            (counted.unattributed * (counted.reports > 1), "item", "from a blog or with no source"),
        )
        if number
    ]
    if folded:
        reason += f"; folded together: {', '.join(folded)}"
    if causes := [cause for cause, times in lowered.items() if times]:
        reason += f"; lowered, since {causes[0]} is higher up already"
    return reason


def _how_old(age: float | None) -> str:
    if age is None:
        return "undated"
    minutes = round(age / 60)
    span = _count(minutes, "minute") if minutes < 90 else _count(round(minutes / 60), "hour")
    return f"the latest {span} old" if minutes else "the latest just in"


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
