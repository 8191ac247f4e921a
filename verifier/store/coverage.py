"""How much each story has been reported lately."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import permutations
from typing import NamedTuple

from sqlalchemy import Column, and_, bindparam, case, exists, func, select, true

from verifier.model.item import Kind
from verifier.store.gists import wordings
from verifier.store.items import CLOCK_SLACK, ItemState
from verifier.store.schema import items, pairs
from verifier.store.table import Gateway

_IS_A_REPORT = items.c.story != "", func.coalesce(items.c.copy_of, "") == ""
_IS_DATED = and_(items.c.published > 0, items.c.published <= items.c.recency + CLOCK_SLACK)
_LATEST = (
    select(items.c.recency, items.c.outlet, _IS_DATED.label("is_dated"))
    .where(items.c.story != "", items.c.recency > 0)
    .order_by(items.c.recency.desc())
    .limit(200)
)
_OF_AN_OUTLET = (
    select(items.c.id)
    .where(items.c.outlet == bindparam("outlet"), items.c.story.concat("") != bindparam("story"))
    .order_by(items.c.recency.desc())
    .limit(bindparam("count"))
)
_WEEK = 7 * 86_400
_earlier, _its_words = items.alias(), wordings.alias()
_RERUNS = select(items.c.id).where(
    wordings.c.id == items.c.id,
    exists().where(
        _its_words.c.text_key == wordings.c.text_key,
        _earlier.c.id == _its_words.c.id,
        _earlier.c.outlet.concat("") == items.c.outlet,
        _earlier.c.published.between(1, items.c.published - _WEEK),
    ),
)
_LINKED = [
    (select(ours.label("id"), items.c.story).where(pairs.c.passed, theirs == items.c.id), ours)
    for ours, theirs in permutations((pairs.c.seed, pairs.c.candidate))
]
_STORIES_AT = select(items.c.thumbnail_key).group_by(items.c.thumbnail_key)


class Period(NamedTuple):
    """A page has what was reported from `since` to `until`, and tells its age as of `now`."""

    since: float
    now: float
    until: float = float("inf")


class Coverages(Gateway):
    def latest_period(self, seconds: float) -> Period:
        """It ends with the newest dated report. If that stands alone, it reaches back to others."""
        rows = self._connection.execute(_LATEST).all()
        if not (rows := [row for row in rows if row.is_dated] or rows):
            return Period(0.0, 0.0)
        newest = rows[0]
        others = [row for row in rows if row.outlet != newest.outlet] or rows[1:] or rows
        is_alone = newest.recency - others[0].recency > seconds / 2
        return Period((others[0] if is_alone else newest).recency - seconds, newest.recency)

    def most_covered(
        self, period: Period, limit: int, section: str | None, language: str | None
    ) -> list[tuple[str, int, float]]:
        """Stories with a report in that section and language: their outlets, and latest time."""
        outlets = func.count(case((items.c.kind != Kind.BLOG, items.c.outlet)).distinct())
        latest = func.max(items.c.recency)
        is_wanted = and_(
            items.c.section == section if section else true(),
            items.c.language == language if language else true(),
        )
        query = (
            select(items.c.story, outlets, latest)
            .where(*_IS_A_REPORT, items.c.recency.between(period.since, period.until))
            .group_by(items.c.story)
            .having(func.max(case((is_wanted, 1), else_=0)) == 1)
            .order_by(outlets.desc(), func.count().desc(), latest.desc())
        )
        return [(row[0], row[1], row[2]) for row in self._connection.execute(query.limit(limit))]

    def reruns(self, ids: Iterable[str]) -> set[str]:
        """Those whose outlet published the same text a week or more before."""
        return {row.id for row in self._rows(_RERUNS, items.c.id, ids)}

    def linked_stories(self, ids: Sequence[str]) -> Counter[str]:
        """For each story, how many of these reports pass with one of its own."""
        found = {
            (row.id, row.story) for query, ours in _LINKED for row in self._rows(query, ours, ids)
        }
        return Counter(story for _, story in found)

    def beside(self, report: ItemState, count: int) -> list[str]:
        """Its outlet's latest reports of other stories."""
        given = {"outlet": report.outlet, "story": report.story, "count": count}
        return list(self._connection.scalars(_OF_AN_OUTLET, given))

    def stock_thumbnails(self, keys: Iterable[str], stories: int) -> set[str]:
        """Those that the reports of so many stories have."""
        query = _STORIES_AT.having(func.count(items.c.story.distinct()) >= stories)
        query = query.where(items.c.thumbnail_key.in_(list(keys)))
        return set(self._connection.scalars(query))

    def sections(self, since: float, limit: int, fewest: int = 2) -> list[str]:
        """Those with the most stories, and with the `fewest` at least."""
        return self._commonest(items.c.section, since, limit, fewest)

    def languages(self, since: float, limit: int) -> list[str]:
        return self._commonest(items.c.language, since, limit, fewest=1)

    def _commonest(self, label: Column[str], since: float, limit: int, fewest: int) -> list[str]:
        stories = func.count(items.c.story.distinct())
        query = select(label).where(items.c.story != "", label != "", items.c.recency >= since)
        query = query.group_by(label).having(stories >= fewest).order_by(stories.desc(), label)
        return list(self._connection.scalars(query.limit(limit)))
