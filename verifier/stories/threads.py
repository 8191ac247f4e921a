"""Joins stories into threads, where their reports are alike in names, words and meaning."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from heapq import nlargest
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from verifier.model.events import Event, own_thread, story_age
from verifier.model.mentions import Zone
from verifier.model.neighbourhood import blend
from verifier.rule import Side
from verifier.scoring.tuning import Threads
from verifier.serving.publishing import publish_cards
from verifier.store import Session
from verifier.store.items import ItemState
from verifier.store.log import Quiet
from verifier.store.writers.measured import Measured
from verifier.stories.draft import StoryDraft

_DAY = 86_400


@dataclass(frozen=True)
class _Theme:
    """What some reports' headlines and leads have on average. Names count twice."""

    words: Counter[int]
    meaning: NDArray[np.float32]

    @classmethod
    def of(cls, side: Side) -> "_Theme":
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
    def mean(cls, themes: Sequence["_Theme"]) -> "_Theme":
        """The words keep the themes' mean length, which averaging would shrink."""
        words: Counter[int] = Counter()
        for theme in themes:
            words.update(theme.words)
        length = fmean(math.hypot(*theme.words.values()) for theme in themes)
        scale = length / (math.hypot(*words.values()) or 1)
        meaning = np.sum([theme.meaning for theme in themes], axis=0)
        return cls(
            Counter({key: weight * scale for key, weight in words.items()}),
            meaning / (np.linalg.norm(meaning) or 1),
        )

    def likeness(self, other: "_Theme", meaning_share: float) -> float:
        shared = self.words.keys() & other.words.keys()
        wording = math.fsum(self.words[key] * other.words[key] for key in shared)
        return blend(wording, float(self.meaning @ other.meaning), meaning_share)


class ThreadDraft:
    """The threads as they will stand once a draft of the stories is committed."""

    def __init__(
        self,
        session: Session,
        draft: StoryDraft,
        sides: Callable[[Iterable[str]], dict[str, Side]],
        tuning: Threads,
    ) -> None:
        self._session = session
        self._draft = draft
        self._sides = sides
        self._tuning = tuning
        self._themes: dict[str, _Theme] = {}
        self._thread_of: dict[str, str] = {}
        self._latest: dict[str, list[ItemState]] = defaultdict(list)
        self._fetched: set[str] = set()
        self._joined: dict[str, str] = {}

    def find_joins(
        self, seeds: Sequence[ItemState], judged_with: Mapping[str, Mapping[str, float]]
    ) -> list[tuple[str, str]]:
        """Pairs of articles whose threads are one, among the seeds and their partners."""
        met = self._read(
            [key for seed in seeds for key in (seed.id, *judged_with.get(seed.id, ()))]
        )
        joins = []
        for seed in (seed for seed in seeds if seed.id in met):
            ours = self._thread(seed.id)
            margins = judged_with.get(seed.id, {})
            near = {
                self._thread(key): key
                for key in sorted(margins.keys() & met.keys(), key=lambda key: (margins[key], key))
                if self._thread(key) != ours and self._is_worth_trying(seed, met[key])
            }
            fits = ((self._margin(ours, other, margins[key]), other) for other, key in near.items())
            if near and (best := max(fits))[0] >= 0:
                older, younger = sorted((ours, best[1]), key=story_age)
                self._joined[younger] = older
                self._latest[older] += self._latest[younger]
                joins.append((seed.id, near[best[1]]))
        return joins

    def _read(self, ids: Sequence[str]) -> dict[str, ItemState]:
        """Those that are in a story. The draft's own articles count among their threads' latest."""
        draft = self._draft
        states = draft.read([*ids, *draft.moved])
        story_of = {
            k: story for k, s in states.items() if s.is_live and (story := draft.story_of(k))
        }
        formed = self._session.threads.formed(story_of.values())
        self._thread_of = {k: formed.get(story, own_thread(story)) for k, story in story_of.items()}
        for key in (k for k in draft.moved if k in story_of and k not in draft.copies):
            self._latest[self._thread_of[key]].append(states[key])
        return {key: states[key] for key in story_of}

    def _thread(self, key: str) -> str:
        thread = self._thread_of[key]
        while thread in self._joined:
            thread = self._joined[thread]
        return thread

    def _is_worth_trying(self, seed: ItemState, other: ItemState) -> bool:
        tuning = self._tuning
        return (
            abs(other.moment - seed.moment) < tuning.longest_silence_days * _DAY
            and len(both := self._themes_of([seed, other])) == 2
            and both[0].likeness(both[1], tuning.meaning_share) > tuning.likeness_to_try
        )

    def _margin(self, one: str, other: str, pair_margin: float) -> float:
        """By how much two threads are more alike than they need be, given their best pair."""
        tuning, latest = self._tuning, [self._latest_of(thread) for thread in (one, other)]
        ours, theirs = map(self._themes_of, latest)
        if not (ours and theirs):
            return -math.inf
        stories = ({self._draft.story_of(article.id) for article in each} for each in latest)
        needed = tuning.likeness_to_join if 1 in map(len, stories) else tuning.likeness_to_merge
        heard = min(max(pair_margin, tuning.lowest_margin), tuning.highest_margin)
        needed -= tuning.likeness_a_point * heard
        return _Theme.mean(ours).likeness(_Theme.mean(theirs), tuning.meaning_share) - needed

    def _latest_of(self, thread: str) -> list[ItemState]:
        count = self._tuning.latest_compared
        if thread not in self._fetched:
            self._fetched.add(thread)
            stored = self._session.threads.latest_seeds(thread, count)
            staying = (key for key in stored if key not in self._draft.moved)
            self._latest[thread] += self._draft.read(staying).values()
        return nlargest(count, self._latest[thread], key=lambda article: article.arrival or 0)

    def _themes_of(self, articles: Sequence[ItemState]) -> list[_Theme]:
        sides = self._sides(article.id for article in articles if article.id not in self._themes)
        self._themes.update((key, _Theme.of(side)) for key, side in sides.items())
        return [self._themes[article.id] for article in articles if article.id in self._themes]


def join_threads(
    session: Session, joins: Sequence[tuple[str, str]], is_quiet: Quiet
) -> list[Event]:
    """Under the lock, once these articles have their stories. The older id survives."""
    if not joins:
        return []
    states, concerned = session.items.get(key for pair in joins for key in pair), []
    for pair in joins:
        threads = set(session.threads.formed(states[key].formed or "" for key in pair).values())
        if len(threads) == 2:
            older, younger = sorted(threads, key=story_age)
            concerned += session.of(Measured).join_threads(younger, older)
    return publish_cards(session, concerned, is_quiet)
