"""The top stories: by independent sources and freshness, one thread not filling the page."""

import math
import threading
import time
from collections import Counter, OrderedDict
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime

from msgspec.structs import asdict

from verifier.errors import VerifierError
from verifier.front.cards import StoryCard, card_of
from verifier.linguistics.language_names import asked_language
from verifier.model.events import own_thread
from verifier.readers.dates import parse_date
from verifier.serving.outline import UnknownStoryError
from verifier.store import Session
from verifier.store.coverage import Coverage, Coverages

_HOUR = 3600
# A source's further reports add a little, and each story of a thread halves its next.
_FURTHER_REPORTS = 0.5
_AFTER_ITS_THREAD = 0.5
_CONSIDERED_FOR_EACH_PLACE = 20
_CARDS_KEPT = 500


class TopStory(StoryCard, frozen=True):
    rank: int
    reason: str


class FrontPage:
    """Keep one for each store, for any threads to share: it remembers cards until they change."""

    def __init__(self) -> None:
        self._cards: OrderedDict[tuple[str, int, float, str], StoryCard] = OrderedDict()
        self._lock = threading.Lock()

    def top(
        self,
        session: Session,
        *,
        at: str | datetime | None = None,
        hours: float = 24,
        limit: int = 10,
        category: str | None = None,
        language: str | None = None,
    ) -> list[TopStory]:
        """As of `at`, or else of the newest report, among stories reported in the hours before."""
        coverages, language = session.of(Coverages), asked_language(language)
        until = _seconds(at) if at else None
        now = coverages.newest() if until is None else until
        found = coverages.most_covered(
            now - hours * _HOUR, now, _CONSIDERED_FOR_EACH_PLACE * limit, category, language
        )

        def worth(covered: Coverage) -> float:
            further = _FURTHER_REPORTS * math.log2(covered.articles / covered.sources)
            return float(
                (covered.sources + further) * 0.5 ** ((now - covered.latest) / (hours * _HOUR))
            )

        threads = session.threads.served(covered.story for covered in found)
        above: Counter[str] = Counter()
        ranked = []
        for covered in sorted(found, key=worth, reverse=True):
            thread = threads.get(covered.story, own_thread(covered.story))
            ranked.append(
                (worth(covered) * _AFTER_ITS_THREAD ** above[thread], above[thread], covered)
            )
            above[thread] += 1
        best = sorted(ranked, key=lambda entry: -entry[0])[:limit]
        cards = self.cards(session, (covered.story for *_, covered in best), until, language)
        listed = [
            (cards[c.story], _reason(c, now, hours, n)) for _, n, c in best if c.story in cards
        ]
        return [
            TopStory(**asdict(card), rank=rank, reason=reason)
            for rank, (card, reason) in enumerate(listed, 1)
        ]

    def cards(
        self,
        session: Session,
        stories: Iterable[str],
        at: float | None = None,
        language: str | None = None,
    ) -> dict[str, StoryCard]:
        """In the order given, less the stories that have nothing to show."""
        cards = {}
        if session.items.due(time.time()):  # Something may have expired, and no writer has said so.
            with self._lock:
                self._cards.clear()
        for story, stamp in session.stories.stamps(stories).items():
            key = story, stamp, math.inf if at is None else at, asked_language(language)
            with suppress(UnknownStoryError):
                cards[story] = self._cards.get(key) or card_of(session, story, *key[2:])
                with self._lock:
                    self._cards[key] = cards[story]
                    self._cards.move_to_end(key)
                    if len(self._cards) > _CARDS_KEPT:
                        self._cards.popitem(last=False)
        return cards


def _seconds(at: str | datetime) -> float:
    try:
        if moment := parse_date(at if isinstance(at, str) else at.isoformat()):
            return moment.timestamp()
    except ValueError as error:
        raise VerifierError(f"The time {error}") from None
    raise VerifierError(f"{at!r} is no time.")


def _reason(covered: Coverage, now: float, hours: float, above_in_thread: int) -> str:
    def counted(number: int, noun: str) -> str:
        return f"{number} {noun}{'s' * (number != 1)}"

    minutes = round((now - covered.latest) / 60)
    span = counted(minutes, "minute") if minutes < 90 else counted(round(minutes / 60), "hour")
    age = f"{span} old" if minutes else "just in"
    reports = counted(covered.articles, "report"), counted(covered.sources, "independent source")
    reason = f"{reports[0]} from {reports[1]} in {hours:g} hours, the latest {age}"
    return reason + "; lowered, since its thread is higher up already" * bool(above_in_thread)
