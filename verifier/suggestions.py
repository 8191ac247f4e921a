"""What would go with a draft. Nothing of the draft is stored or logged."""

from collections.abc import Collection, Iterator
from datetime import UTC, datetime
from enum import StrEnum
from itertools import islice
from typing import NamedTuple

from msgspec.structs import asdict, replace

from verifier.errors import VerifierError
from verifier.ingest import Ingest
from verifier.ingest.picture_desk import headline_in_english
from verifier.model.decision import Decision, Outcome
from verifier.model.index_entry import IndexEntry
from verifier.model.item import PICTURES, SEEDS, Item, Kind
from verifier.model.look import recycled_from
from verifier.model.profile import Profile
from verifier.retrieval.pairing import Pairing
from verifier.rule import Pair, Side
from verifier.scoring.chain import weigh
from verifier.scoring.sentence import sentence
from verifier.scoring.summary import naming_reports
from verifier.serving.cards import Card, cards
from verifier.serving.items import live_items
from verifier.serving.outline import Entry
from verifier.serving.truths import Truths
from verifier.store import Session
from verifier.store.coverage import Coverages

MOST_SUGGESTIONS = 100
_FAMILIES = (Kind.IMAGE,), (Kind.VIDEO,), SEEDS
_FEWEST_TRIED = 20
_POINTS_FOR_AGE = -0.5
_POINTS_OF_APPEAL, _USUAL_APPEAL = 0.3, -3.0


class Fit(StrEnum):
    """It would pass; it fits but for its age; only its pixels do."""

    EVENT = "event"
    ARCHIVE = "archive"
    LOOKS = "looks"


class Suggestion(Card):
    """For one that only `looks` right, `score` is the log of its pixels' appeal to the headline."""

    draft: str
    rank: int
    file: str | None
    fit: Fit
    why: str


class _Found(NamedTuple):
    id: str
    fit: Fit
    score: float
    decision: Decision | None = None
    age: str = ""


def suggest(
    ingest: Ingest,
    draft: Item,
    kinds: Collection[Kind] = (),
    limit: int = 10,
    archive: bool = False,
) -> list[Suggestion]:
    """Best first. An undated draft is taken to be as new as the newest report."""
    if not draft.kind.is_seed:
        raise VerifierError(f"The draft {draft.id!r} is no article, abstract or blog post.")
    if not 1 <= limit <= MOST_SUGGESTIONS:
        raise VerifierError(f"The limit is a number from 1 to {MOST_SUGGESTIONS}.")
    with ingest.store.reading() as session:
        pairing = ingest.pairing(session)
        ingest.recent.load_older(session)
        if not draft.published:
            newest = session.of(Coverages).latest_period(0).now
            now = datetime.fromtimestamp(newest, UTC) if newest else datetime.now(UTC)
            draft = draft.model_copy(update={"published": now})
        (profile,) = ingest.engine.analyzer.analyze([draft], ingest.recent.furniture)
        found = {each.id: each for each in _by_words(pairing, profile, kinds, limit, archive)}
        appeal = {}
        if not kinds or Kind.IMAGE in kinds:
            appeal = _by_pixels(ingest, session, profile, list(found))
        graphics = ingest.picture_desk.gallery.graphics
        looks = sorted(appeal.keys() - found.keys() - graphics, key=lambda key: -appeal[key])
        found |= {k: _Found(k, Fit.LOOKS, round(appeal[k], 3)) for k in looks[: 2 * limit + 10]}
        return _shown(session, draft, list(found.values()), appeal, limit)


def _by_words(
    pairing: Pairing, draft: Profile, kinds: Collection[Kind], limit: int, archive: bool
) -> Iterator[_Found]:
    if draft.gate:
        return
    ours, entry, chain = pairing.side_of(draft), IndexEntry.of(draft, 0), pairing.chain
    for family in (each for each in _FAMILIES if not kinds or {*each} & {*kinds}):
        proposed = pairing.recent.index.propose(entry, family, chain.weights.search)
        for key, theirs in pairing.sides(islice(proposed, max(2 * limit, _FEWEST_TRIED))).items():
            item = theirs.profile.item
            is_itself = key == draft.item.id or theirs.profile.text_key == draft.text_key
            if is_itself or theirs.profile.gate or (kinds and item.kind not in kinds):
                continue
            decision = chain.judge(Pair(ours, theirs))
            if decision.passed:
                yield _Found(key, Fit.EVENT, decision.score, decision)
            elif (
                archive and item.kind in PICTURES and not recycled_from(item, draft.item.published)
            ):
                yield from _but_for_its_age(pairing, ours, theirs, decision)


def _but_for_its_age(
    pairing: Pairing, draft: Side, old: Side, failed: Decision
) -> Iterator[_Found]:
    """Judged again as if it were of the draft's day, and with no date held against it."""
    against = [
        row for row in failed.breakdown if row.rule == "time" and row.score < _POINTS_FOR_AGE
    ]
    if not against:
        return
    item, chain = old.profile.item, pairing.chain
    fresh = item.model_copy(update={"published": draft.profile.item.published, "extra": None})
    decision = chain.judge(Pair(draft, pairing.side_of(replace(old.profile, item=fresh))))
    rows = tuple(row for row in decision.breakdown if row.rule != "time")
    bonus = sum(max(row.score, 0) for row in decision.breakdown if row.rule == "time")
    decision = weigh(replace(decision, breakdown=rows), chain.weights, chain.version)
    if decision.score + bonus >= decision.threshold:
        is_by_date = item.published and not against[0].evidence
        age = (
            f"Dated {item.published:%d %B %Y}".replace(" 0", " ")
            if is_by_date
            else against[0].reason
        )
        passed = replace(decision, decision=Outcome.PASSED)
        yield _Found(item.id, Fit.ARCHIVE, round(decision.score + bonus, 3), passed, age)


def _by_pixels(
    ingest: Ingest, session: Session, draft: Profile, ids: list[str]
) -> dict[str, float]:
    desk = ingest.picture_desk
    desk.gallery.catch_up(session)
    if not (desk.gallery and (vision := desk.vision())):
        return {}
    return dict(
        desk.gallery.appeal(vision.read(headline_in_english(draft.item, draft.language)), ids)
    )


def _shown(
    session: Session, draft: Item, found: list[_Found], appeal: dict[str, float], limit: int
) -> list[Suggestion]:
    """Those that may be shown, and each text or frame once."""
    states = session.items.get(each.id for each in found)
    truths, seen, kept = Truths(session, states.values()), set[str](), []

    def order(each: _Found) -> tuple[int, int, float]:
        family = next(at for at, kinds in enumerate(_FAMILIES) if states[each.id].kind in kinds)
        pixels = _POINTS_OF_APPEAL * (appeal.get(each.id, _USUAL_APPEAL) - _USUAL_APPEAL)
        return list(Fit).index(each.fit), family, -each.score - pixels

    for each in sorted((each for each in found if each.id in states), key=order):
        state = states[each.id]
        marks = {state.original, *state.addresses}
        if state.is_searchable and not truths.exclusion(state, None) and seen.isdisjoint(marks):
            seen |= marks
            kept.append(each)
    kept = kept[:limit]
    cited = (key for each in kept if each.decision for key in each.decision.reports)
    items = live_items(session, [*(each.id for each in kept), *cited])
    return [
        Suggestion(
            **asdict(replace(card, score=each.score)),
            draft=draft.id,
            rank=rank,
            file=(card.extra or {}).get("file"),
            fit=each.fit,
            why=_why(each, items, draft),
        )
        for rank, each in enumerate((each for each in kept if each.id in items), 1)
        for card in cards([Entry(states[each.id])], items)
    ]


def _why(found: _Found, items: dict[str, Item], draft: Item) -> str:
    if not found.decision:
        first = recycled_from(items[found.id], draft.published)
        warning = f" It was first seen on {first.at.day} {first.at:%B %Y}." if first else ""
        return f"It only looks right: nothing shows that it is of this event.{warning}"
    said = sentence(naming_reports(found.decision, items))
    return f"{found.age}: it fits but for its age. {said}" if found.age else said
