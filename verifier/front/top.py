"""The top stories, and a memory of their cards."""

import math
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import datetime
from functools import cache, partial
from typing import TypeVar, cast

from cachetools import TTLCache
from msgspec.structs import asdict

from verifier.errors import VerifierError
from verifier.front.cards import StoryCard, card_of, texts_among
from verifier.front.ranking import ranked
from verifier.front.sources import Voice, voices_of
from verifier.linguistics.language_names import asked_language
from verifier.readers.dates import parse_date
from verifier.serving.outline import UnknownStoryError
from verifier.store import Session
from verifier.store.coverage import Coverages, Period
from verifier.store.items import section_of

_HOUR = 3600
_CONSIDERED_FOR_EACH_PLACE, _FEWEST_CONSIDERED = 20, 200
_LATEST_COMPARED, _SHARE_TOLD = 12, 2 / 3
_KEPT = 2000
# Other stories show up a logo, or a site's name in a headline, without touching this one.
_SECONDS_KEPT = 60

Kept = TypeVar("Kept")


class TopStory(StoryCard, frozen=True):
    rank: int
    reason: str


class FrontPage:
    """Keep one for each store, for any threads to share: it remembers cards until they change."""

    def __init__(self) -> None:
        self._kept: TTLCache[object, object] = TTLCache(_KEPT, _SECONDS_KEPT)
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
        if at:
            period = Period((until := _seconds(at)) - hours * _HOUR, until, until)
        else:
            period = coverages.latest_period(hours * _HOUR)
        considered = max(_CONSIDERED_FOR_EACH_PLACE * limit, _FEWEST_CONSIDERED)
        section = section_of(category)
        found = coverages.most_covered(period, considered, section, language)
        stamps = self._stamps(session, (story for story, *_ in found))

        @cache
        def voices(story: str) -> list[Voice]:
            return self._remembered(
                (story, stamps.get(story)),
                lambda: voices_of(session, texts_among(session.stories.members(story))),
            )

        page: list[TopStory] = []
        for story, reason in ranked(found, voices, session.threads.served(stamps), period, hours):
            if len(page) == limit:
                break
            if _is_told(session, voices(story), {card.story for card in page}):
                continue
            if card := self._card(session, stamps[story], story, period.until, language, section):
                page.append(TopStory(**asdict(card), rank=len(page) + 1, reason=reason))
        return page

    def cards(
        self, session: Session, stories: Iterable[str], language: str | None = None
    ) -> dict[str, StoryCard]:
        """In the order given, less the stories that have nothing to show."""
        return {
            story: card
            for story, stamp in self._stamps(session, stories).items()
            if (card := self._card(session, stamp, story, math.inf, asked_language(language), None))
        }

    def _stamps(self, session: Session, stories: Iterable[str]) -> dict[str, int]:
        if session.items.due(time.time()):  # Something may have expired, and no writer has said so.
            with self._lock:
                self._kept.clear()
        return session.stories.stamps(stories)

    def _card(
        self,
        session: Session,
        stamp: int,
        story: str,
        until: float,
        language: str | None,
        section: str | None,
    ) -> StoryCard | None:
        asked = story, until, language, section
        with suppress(UnknownStoryError):
            return self._remembered((stamp, *asked), partial(card_of, session, *asked))
        return None

    def _remembered(self, key: object, make: Callable[[], Kept]) -> Kept:
        with self._lock:
            found = self._kept.get(key)
        if found is None:
            found = make()
            with self._lock:
                self._kept[key] = found
        return cast("Kept", found)


def _is_told(session: Session, voices: list[Voice], above: set[str]) -> bool:
    """Whether most of its latest reports belong with those of one card that is higher up."""
    ids = [voice.report.id for voice in voices[-_LATEST_COMPARED:]]
    linked = session.of(Coverages).linked_stories(ids) if above else Counter[str]()
    return any(linked[story] >= _SHARE_TOLD * len(ids) for story in above)


def _seconds(at: str | datetime) -> float:
    try:
        if moment := parse_date(at if isinstance(at, str) else at.isoformat()):
            return moment.timestamp()
    except ValueError as error:
        raise VerifierError(f"The time {error}") from None
    raise VerifierError(f"{at!r} is no time.")
