"""Joins stories into threads, where their reports are alike in names, words and meaning."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from verifier.model.events import Event, first_story, story_age
from verifier.model.mentions import Zone
from verifier.retrieval.pairing import Pairing
from verifier.rule import Side
from verifier.serving.publishing import publish_cards
from verifier.store import Session
from verifier.store.items import ItemState
from verifier.store.log import Quiet

_MEANING_SHARE = 0.5
_JOINS = 0.54
# Two threads that each have several stories need more, since a mistake costs more.
_MERGES = 0.6
_WORTH_A_LOOK = 0.4
_LATEST_COMPARED = 12
_LONGEST_SILENCE = 14 * 86_400


@dataclass(frozen=True)
class _Gist:
    """What some reports' headlines and leads have on average. Names count twice."""

    words: Counter[int]
    meaning: NDArray[np.float32]

    @classmethod
    def of(cls, side: Side) -> "_Gist":
        profile, rows = side.profile, np.flatnonzero(side.profile.terms["zone"] <= Zone.LEAD.value)
        keys = profile.terms["key"][rows].tolist()
        # A long report's lead is to count for as much as a short one's.
        weights = (
            side.weights[rows]
            * np.linalg.norm(side.weights)
            / (np.linalg.norm(side.weights[rows]) or 1)
        )
        words = dict(zip(keys, weights.tolist(), strict=True))
        names = {
            -key: words[key]
            for key, row in zip(keys, rows.tolist(), strict=True)
            if profile.in_english(side.span_at(row))[:1].isupper()
        }
        return cls(Counter(words | names), profile.embedding)

    @classmethod
    def mean(cls, gists: Sequence["_Gist"]) -> "_Gist":
        """As long as one report's, so that many reports do not blur into a faint one."""
        words: Counter[int] = Counter()
        for gist in gists:
            words.update(gist.words)
        scale = fmean(math.hypot(*g.words.values()) for g in gists) / (
            math.hypot(*words.values()) or 1
        )
        meaning = np.sum([gist.meaning for gist in gists], axis=0)
        return cls(
            Counter({k: v * scale for k, v in words.items()}),
            meaning / (np.linalg.norm(meaning) or 1),
        )

    def likeness(self, other: "_Gist") -> float:
        shared = sum(
            self.words[key] * other.words[key] for key in self.words.keys() & other.words.keys()
        )
        return shared + _MEANING_SHARE * float(self.meaning @ other.meaning)


def find_joins(
    session: Session, pairing: Pairing, seeds: Iterable[ItemState]
) -> list[tuple[str, str]]:
    """Threads that are one saga, among those of the seeds and of what they were judged with."""
    placed = session.items.get(
        key for seed in seeds for key in (seed.id, *pairing.margins[seed.id])
    )
    placed = {key: item for key, item in placed.items() if item.formed and item.is_live}
    formed = session.threads.formed(item.formed or "" for item in placed.values())
    saga = {key: formed[item.formed or ""] for key, item in placed.items()}
    gists: dict[str, _Gist] = {}
    latest: dict[str, list[tuple[str, str]]] = {}
    joined: dict[str, str] = {}

    def gists_of(ids: Sequence[str]) -> list[_Gist]:
        sides = pairing.sides(key for key in ids if key not in gists)
        gists.update((key, _Gist.of(side)) for key, side in sides.items())
        return [gists[key] for key in ids if key in gists]

    def now(thread: str) -> str:
        return now(joined[thread]) if thread in joined else thread

    def fit(one: str, other: str) -> float:
        """By how much the two are more alike than they need be."""
        for thread in {one, other} - latest.keys():
            latest[thread] = session.threads.latest_seeds(thread, _LATEST_COMPARED)
        ours, theirs = (gists_of([key for key, _ in latest[thread]]) for thread in (one, other))
        is_one_story = any(len({story for _, story in latest[t]}) == 1 for t in (one, other))
        likeness = _Gist.mean(ours).likeness(_Gist.mean(theirs)) if ours and theirs else 0
        return likeness - (_JOINS if is_one_story else _MERGES)

    for seed in (placed[seed.id] for seed in seeds if seed.id in placed):
        ours = now(saga[seed.id])
        near = {
            now(saga[key])
            for key in pairing.margins[seed.id].keys() & placed.keys()
            if now(saga[key]) != ours
            and abs(placed[key].moment - seed.moment) < _LONGEST_SILENCE
            and len(both := gists_of([seed.id, key])) == 2
            and both[0].likeness(both[1]) > _WORTH_A_LOOK
        }
        if near and (best := max((fit(ours, other), other) for other in near))[0] >= 0:
            older, younger = sorted((ours, best[1]), key=story_age)
            joined[younger] = older
            both_latest = latest[older] + latest[younger]
            both_latest.sort(key=lambda found: -(pairing.states[found[0]].arrival or 0))
            latest[older] = both_latest[:_LATEST_COMPARED]
    return list(joined.items())


def join(session: Session, joins: Iterable[tuple[str, str]], is_quiet: Quiet) -> list[Event]:
    """Under the lock. The older id survives, also where others have joined threads meanwhile."""
    concerned = []
    for pair in joins:
        threads = set(session.threads.formed(map(first_story, pair)).values())
        if len(threads) == 2:
            older, younger = sorted(threads, key=story_age)
            concerned += session.threads.join(younger, older)
    return publish_cards(session, concerned, is_quiet)
