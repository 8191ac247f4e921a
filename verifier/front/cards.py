"""A story's card: its headline, summary, photo and counts."""

import math
from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime

from msgspec import Struct

from verifier.front.reports import LeadReport, read_reports
from verifier.front.summary import Sentence, Wave, by_merit, summarize, timeline
from verifier.model.events import Action, own_thread
from verifier.model.item import Item, Kind, web_address
from verifier.serving.items import live_items
from verifier.serving.outline import UnknownStoryError, pictures_of
from verifier.serving.thumbnails import barred_thumbnails
from verifier.serving.truths import Truths
from verifier.store import Session
from verifier.store.items import ItemState

_LATEST_READ = 24
_MOST_IN_A_TIMELINE = 120
_PICTURES_TRIED = 12
_LONGEST_STAND_IN = 200


class Hero(Struct, frozen=True):
    """`item` is the photo or, with no caption, the report whose own thumbnail this is."""

    item: str
    thumbnail: str
    caption: str | None
    credit: str | None


class StoryCard(Struct, frozen=True):
    """`headline_from` and its `language` are null for an editor's own words. Copies count once."""

    story: str
    thread: str
    headline: str
    headline_from: str | None
    language: str | None
    summary: list[Sentence]
    hero: Hero | None
    articles: int
    sources: int
    updated: datetime


def card_of(
    session: Session, story: str, until: float = math.inf, language: str | None = None
) -> StoryCard:
    """From the reports published `until` some time. Editors' choices hold while they may show."""
    members = session.stories.members(story)
    seeds = _texts(members, until)
    wanted = _in_language(seeds, language)
    if not (reports := read_reports(session, wanted[-_LATEST_READ:])):
        raise UnknownStoryError(f"There is no story {story!r}.")
    reports = by_merit(reports)
    truths = Truths(session, (), [story])
    headline, headline_from = _headline(session, truths, story, members, reports[0].item, language)
    languages = {member.id: member.language or "en" for member in members}
    heroes = [ruling.item or "" for ruling in reversed(truths.on_story(story, Action.HERO))]
    return StoryCard(
        story=story,
        thread=session.threads.served([story]).get(story, own_thread(story)),
        headline=headline,
        headline_from=headline_from,
        language=languages.get(headline_from or ""),
        summary=summarize(sorted(reports, key=lambda report: report.item.id != headline_from)),
        hero=_hero(session, story, heroes, reports),
        articles=len(seeds),
        sources=len({seed.source or seed.id for seed in seeds}),
        updated=datetime.fromtimestamp(seeds[-1].moment, UTC),
    )


def timeline_of(session: Session, story: str) -> list[Wave]:
    seeds = _texts(session.stories.members(story), math.inf)
    return timeline(read_reports(session, seeds[-_MOST_IN_A_TIMELINE:]))


def _texts(members: Sequence[ItemState], until: float) -> list[ItemState]:
    """Oldest first, and each text once."""
    shown = (member for member in members if member.is_live and member.moment <= until)
    first = {member.original: member for member in sorted(shown, key=lambda m: not m.copy_of)}
    return sorted(first.values(), key=lambda member: (member.moment, member.arrival))


def _in_language(seeds: Sequence[ItemState], language: str | None) -> list[ItemState]:
    """Those in it or, failing that, in the language of most. Of equals, English or the first."""
    counts = Counter(seed.language for seed in seeds)
    best = max(counts, key=lambda code: (code == language, counts[code], code == "en"), default="")
    return [seed for seed in seeds if seed.language == best]


def _headline(
    session: Session,
    truths: Truths,
    story: str,
    members: Sequence[ItemState],
    best: Item,
    language: str | None,
) -> tuple[str, str | None]:
    """An editor's choice of a report holds, unless another language is wanted and can be had."""
    wanted = [member for member in members if member.language == language] or members
    for ruling in reversed(truths.on_story(story, Action.HEADLINE)):
        if ruling.text:
            return ruling.text, None
        if chosen := live_items(session, (m.id for m in wanted if m.id == ruling.item)):
            (best,) = chosen.values()
            break
    return best.title or " ".join(best.text[:_LONGEST_STAND_IN].split()), best.id


def _hero(
    session: Session, story: str, chosen: list[str], reports: Sequence[LeadReport]
) -> Hero | None:
    """An editor's choice, else the best attached photo, else the best report's own thumbnail."""
    attached = [entry.id for entry in pictures_of(session, story) if entry.state.kind is Kind.IMAGE]
    ids = [*chosen, *attached[:_PICTURES_TRIED], *(report.item.id for report in reports)]
    states = {key: state for key, state in session.items.get(ids).items() if state.thumbnail_key}
    barred = barred_thumbnails(session, states.values(), story)
    truths = Truths(session, states.values(), [story])
    for key in (k for k in ids if k in states.keys() - barred):
        item = live_items(session, [key]).get(key)
        if item and (address := web_address(item.thumbnail)):
            if states[key].story not in (None, story) or truths.exclusion(states[key], story):
                continue
            if item.kind.is_seed:
                return Hero(key, address, None, item.source)
            return Hero(key, address, item.text or item.title, item.credit or item.source)
    return None
