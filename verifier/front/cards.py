"""A story's card: its headline, summary, photo and counts."""

import math
from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime

from msgspec import Struct

from verifier.front.headlines import headline_of
from verifier.front.hero import Hero, hero_of
from verifier.front.reports import read_reports
from verifier.front.sources import tally, voices_of
from verifier.front.summary import Sentence, Wave, by_merit, summarize, timeline
from verifier.model.events import Action, Ruling, own_thread
from verifier.serving.outline import UnknownStoryError
from verifier.serving.truths import Truths
from verifier.store import Session
from verifier.store.items import ItemState

_LATEST_READ = 24
_MOST_IN_A_TIMELINE = 120


class StoryCard(Struct, frozen=True):
    """`headline_from` is null for an editor's own words. Copies count once."""

    story: str
    thread: str
    headline: str
    headline_from: str | None
    headline_by_editor: bool
    language: str
    summary: list[Sentence]
    hero: Hero | None
    articles: int
    sources: int
    updated: datetime


def card_of(
    session: Session,
    story: str,
    until: float = math.inf,
    language: str | None = None,
    section: str | None = None,
) -> StoryCard:
    """From the reports published `until` some time, in the language and section if it has them."""
    members = [member for member in session.stories.members(story) if member.is_live]
    seeds, truths = texts_among(members, until), Truths(session, (), [story])
    rulings = truths.on_story(story, Action.HEADLINE)
    shown = [member for member in members if member.moment <= until]
    shown = [member for member in shown if section and member.section == section] or shown
    usual = _usual_language(shown, rulings)
    language = language if language and any(m.is_in(language) for m in shown) else usual
    wanted = {member.id: member for member in shown if _language(member) == language}
    holding = [
        r for r in rulings if r.item in wanted or (r.text and (r.language or usual) == language)
    ]
    chosen = next((r.item for r in reversed(holding) if r.item), None)
    latest = {m.id: m for m in texts_among(list(wanted.values()), until)[-_LATEST_READ:]}
    latest |= {chosen: wanted[chosen]} if chosen else {}
    if not (reports := read_reports(session, list(latest.values()))):
        raise UnknownStoryError(f"There is no story {story!r}.")
    reports = sorted(by_merit(reports), key=lambda report: report.item.id != chosen)
    lead, words = wanted[reports[0].item.id], holding[-1].text if holding else None
    heroes = [ruling.item or "" for ruling in reversed(truths.on_story(story, Action.HERO))]
    return StoryCard(
        story=story,
        thread=session.threads.served([story]).get(story, own_thread(story)),
        headline=words or headline_of(session, lead, reports[0].item),
        headline_from=None if words else lead.id,
        headline_by_editor=bool(words),
        language=language,
        summary=summarize(reports),
        hero=hero_of(session, story, lead, heroes),
        articles=len(seeds),
        sources=tally(voices_of(session, seeds)).sources,
        updated=datetime.fromtimestamp(
            max(seeds, key=lambda seed: (seed.is_dated, seed.moment)).moment, UTC
        ),
    )


def timeline_of(session: Session, story: str, language: str | None = None) -> list[Wave]:
    seeds = texts_among(session.stories.members(story))
    wanted = [seed for seed in seeds if seed.is_in(language)] or seeds
    return timeline(read_reports(session, wanted[-_MOST_IN_A_TIMELINE:]))


def texts_among(members: Sequence[ItemState], until: float = math.inf) -> list[ItemState]:
    """Oldest first, and each text once."""
    shown = (member for member in members if member.is_live and member.moment <= until)
    first = {member.original: member for member in sorted(shown, key=lambda m: not m.copy_of)}
    return sorted(first.values(), key=lambda member: (member.moment, member.arrival))


def _usual_language(members: Sequence[ItemState], rulings: Sequence[Ruling]) -> str:
    """That of the report that editors chose, or else of most. Of equals, English or the first."""
    languages = {member.id: _language(member) for member in members}
    if chosen := [languages[r.item] for r in rulings if r.item in languages]:
        return chosen[-1]
    # Later reports in another language must not take an editor's headline off the page.
    until = min((ruling.seq for ruling in rulings if ruling.text), default=math.inf)
    early = [member for member in members if (member.arrival or 0) < until] or members
    counts = Counter(map(_language, texts_among(early)))
    return max(counts, key=lambda code: (counts[code], code == "en"), default="en")


def _language(report: ItemState) -> str:
    return report.language or "en"
