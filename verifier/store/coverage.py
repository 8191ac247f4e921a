"""How much each story has been reported lately."""

from typing import NamedTuple

from sqlalchemy import Column, ColumnElement, case, func, select

from verifier.linguistics.language_names import language_code
from verifier.store.items import section_of
from verifier.store.schema import items
from verifier.store.table import Gateway

_IS_A_REPORT = items.c.story != "", func.coalesce(items.c.copy_of, "") == ""


class Coverage(NamedTuple):
    """Copies do not count."""

    story: str
    sources: int
    articles: int
    latest: float


class Coverages(Gateway):
    def newest(self) -> float:
        query = select(items.c.recency).where(items.c.story != "").order_by(items.c.recency.desc())
        return max(self._connection.scalar(query.limit(1)) or 0.0, 0.0)

    def most_covered(
        self, since: float, until: float, limit: int, category: str | None, language: str | None
    ) -> list[Coverage]:
        """A story is in a section or a language if any of its reports in that time is."""
        sources = func.count(func.coalesce(items.c.source, items.c.id).distinct())
        figures = sources, func.count(), func.max(items.c.recency)
        query = select(items.c.story, *figures).where(
            *_IS_A_REPORT, items.c.recency.between(since, until)
        )
        if category:
            query = query.having(_any(items.c.section == section_of(category)))
        if language:
            query = query.having(_any(items.c.language == language_code(language)))
        query = query.group_by(items.c.story).order_by(*(figure.desc() for figure in figures))
        return [Coverage(*row) for row in self._connection.execute(query.limit(limit))]

    def sections(self, since: float, limit: int) -> list[str]:
        """Those with the most stories, if they have several."""
        return self._commonest(items.c.section, since, limit, fewest=2)

    def languages(self, since: float, limit: int) -> list[str]:
        return self._commonest(items.c.language, since, limit, fewest=1)

    def _commonest(self, label: Column[str], since: float, limit: int, fewest: int) -> list[str]:
        stories = func.count(items.c.story.distinct())
        query = select(label).where(items.c.story != "", label != "", items.c.recency >= since)
        query = query.group_by(label).having(stories >= fewest).order_by(stories.desc(), label)
        return list(self._connection.scalars(query.limit(limit)))


def _any(condition: ColumnElement[bool]) -> ColumnElement[bool]:
    return func.max(case((condition, 1), else_=0)) == 1
