"""Editors' actions, through the pipeline, on both databases."""

import time

import pytest

from tests.news import sample, send
from verifier.model.decision import Outcome
from verifier.model.events import Action, ReviewDue, Ruling
from verifier.pipeline import queries
from verifier.pipeline.batch import RulingRequest, VerdictRequest
from verifier.pipeline.pipeline import Pipeline
from verifier.store.review import ReviewQueue
from verifier.store.rulings import Rulings

FIRST, SECOND, THIRD, COPY, PHOTO = (f"fire-leeds-{end}" for end in (1, 2, 3, "copy", "photo"))
BRISTOL = "fire-bristol-1"


class Desk:
    def __init__(self, pipeline):
        self.pipeline = pipeline

    def send(self, *items):
        return send(self.pipeline, *items)

    def correct(self, key):
        return self.send(sample(key, text=f"{sample(key).text} More follows.", version="2"))

    def ask(self, action, **fields):
        return self.pipeline.process([RulingRequest("test", action, "ana", time.time(), **fields)])

    def rule(self, action, **fields):
        result = self.ask(action, **fields)
        assert not result.refusals
        return [e for e in result.events if isinstance(e, Ruling) and e.action is action][-1]

    def undo(self, ruling):
        return self.rule(Action.UNDO, undoes=ruling.seq)

    def say(self, seed, candidate, verdict):
        request = VerdictRequest("test", seed, candidate, verdict, "ana", time.time())
        return self.pipeline.process([request])

    def story(self, key):
        with self.pipeline.store.reading() as session:
            return session.items.get([key])[key].story

    def related(self, key):
        with self.pipeline.store.reading() as session:
            return {other.id for _, other in queries.related_links(session, key)}

    def next_for_review(self):
        with self.pipeline.store.reading() as session:
            return next(iter(session.of(ReviewQueue).waiting(1)), None)


@pytest.fixture
def desk(pipeline):
    send(pipeline, FIRST, PHOTO, SECOND, BRISTOL)
    desk = Desk(pipeline)
    assert desk.story(FIRST) == desk.story(SECOND) != desk.story(BRISTOL)
    assert {PHOTO, SECOND} <= desk.related(FIRST)
    return desk


def test_an_exclusion_holds_for_later_articles_and_copies_until_undone(desk, store, engine):
    ruling = desk.rule(Action.EXCLUDE, item=PHOTO, story=desk.story(FIRST))
    assert (ruling.editor, ruling.item) == ("ana", PHOTO)
    desk.pipeline = Pipeline(store, engine, 1000)
    result = desk.send(THIRD, COPY, sample(PHOTO, id="photo-again"))
    photos = {PHOTO, "photo-again"}
    assert not [
        d for d in result.decisions if d.passed and len({d.seed, d.candidate} & photos) == 1
    ]
    desk.correct(PHOTO)
    desk.correct(SECOND)
    for article in (FIRST, SECOND, THIRD, COPY):
        assert not desk.related(article) & photos
    assert not desk.pipeline.judge(FIRST, PHOTO).passed

    desk.undo(ruling)
    assert PHOTO in desk.related(FIRST)
    assert desk.related(THIRD) & photos


def test_an_exclusion_from_one_story_leaves_others_alone(desk):
    desk.say(BRISTOL, PHOTO, Outcome.PASSED)
    desk.rule(Action.EXCLUDE, item=PHOTO, story=desk.story(FIRST))
    assert desk.related(PHOTO) == {BRISTOL}
    desk.rule(Action.EXCLUDE, item=PHOTO)
    assert desk.related(PHOTO) == set()


def test_an_exclusion_follows_its_story_through_a_merge_and_a_split(desk):
    desk.rule(Action.EXCLUDE, item=PHOTO, story=desk.story(BRISTOL))
    desk.rule(Action.MERGE, story=desk.story(FIRST), other=desk.story(BRISTOL))
    assert desk.related(PHOTO) == set()
    desk.rule(Action.SPLIT, story=desk.story(FIRST), items=[FIRST])
    assert desk.related(PHOTO) == set()


@pytest.mark.parametrize("is_everywhere", [False, True])
def test_an_excluded_article_leaves_with_its_copies_and_returns_on_undo(desk, is_everywhere):
    desk.send(COPY)
    story = desk.story(FIRST)
    ruling = desk.rule(Action.EXCLUDE, item=COPY, story=None if is_everywhere else story)
    desk.send(sample(FIRST, id="third-copy"), THIRD)
    desk.correct(SECOND)
    assert desk.story(FIRST) == desk.story(COPY) == desk.story("third-copy") != desk.story(SECOND)
    assert SECOND not in desk.related(FIRST)

    desk.undo(ruling)
    assert desk.story(FIRST) == desk.story("third-copy") == desk.story(SECOND) == story
    assert SECOND in desk.related(FIRST)


def test_an_excluded_item_cannot_be_attached_pinned_or_merged_back_by_accident(desk):
    story = desk.story(FIRST)
    desk.rule(Action.EXCLUDE, item=SECOND, story=story)
    for result in (
        desk.say(FIRST, SECOND, Outcome.PASSED),
        desk.ask(Action.PIN, item=SECOND, story=story),
        desk.ask(Action.MERGE, story=story, other=desk.story(SECOND)),
    ):
        assert "undo that first" in result.refusals[0].cause
        assert not result.events


def test_a_split_outlives_corrections_and_arrivals_until_undone(desk):
    story = desk.story(FIRST)
    ruling = desk.rule(Action.SPLIT, story=story, items=[SECOND])
    desk.send(FIRST, SECOND, THIRD)
    desk.correct(FIRST)
    desk.correct(SECOND)
    assert (desk.story(FIRST), desk.story(SECOND)) == (story, ruling.story)
    assert SECOND not in desk.related(FIRST)
    assert PHOTO in desk.related(FIRST)

    desk.undo(ruling)
    assert desk.story(SECOND) == story
    assert SECOND in desk.related(FIRST)


def test_a_verdict_links_two_split_articles_without_joining_their_stories(desk):
    desk.rule(Action.SPLIT, story=desk.story(FIRST), items=[SECOND])
    desk.say(FIRST, SECOND, Outcome.PASSED)
    assert SECOND in desk.related(FIRST)
    assert desk.story(FIRST) != desk.story(SECOND)


def test_a_merge_outlives_a_correction_until_undone(desk, store):
    leeds, bristol = desk.story(FIRST), desk.story(BRISTOL)
    ruling = desk.rule(Action.MERGE, story=bristol, other=leeds)
    desk.correct(BRISTOL)
    assert desk.story(BRISTOL) == leeds
    with store.reading() as session:
        assert session.stories.resolve(bristol) == leeds

    desk.undo(ruling)
    assert desk.story(FIRST) == leeds != desk.story(BRISTOL)
    assert "in force" in desk.ask(Action.UNDO, undoes=ruling.seq).refusals[0].cause


def test_a_ruling_made_twice_is_recorded_once(desk, store):
    for action in (Action.PIN, Action.PIN, Action.EXCLUDE, Action.EXCLUDE):
        desk.ask(action, item=PHOTO, story=desk.story(FIRST))
    with store.reading() as session:
        made = session.of(Rulings).about(desk.story(FIRST))
    assert [ruling.action for ruling in made] == [Action.PIN, Action.EXCLUDE]


def test_rulings_that_make_no_sense_change_nothing(desk):
    story = desk.story(FIRST)
    for action, fields, cause in [
        (Action.SPLIT, {"story": story, "items": [FIRST, SECOND]}, "leave some"),
        (Action.SPLIT, {"story": story, "items": [BRISTOL]}, "not in the story"),
        (Action.MERGE, {"story": story, "other": story}, "one story already"),
        (Action.MERGE, {"story": story, "other": "s999"}, "no story"),
        (Action.PIN, {"story": story, "item": "nothing"}, "unknown"),
        (Action.EXCLUDE, {"story": desk.story(BRISTOL), "item": BRISTOL}, "only article"),
    ]:
        result = desk.ask(action, **fields)
        assert cause in result.refusals[0].cause
        assert not result.events


def test_a_verdict_on_two_articles_moves_one_and_taking_it_back_restores_it(desk):
    desk.say(FIRST, SECOND, Outcome.FAILED)
    assert desk.story(FIRST) != desk.story(SECOND)
    desk.say(FIRST, SECOND, None)
    assert desk.story(FIRST) == desk.story(SECOND)


def test_a_correction_puts_a_confirmed_pair_up_for_review(desk):
    desk.say(FIRST, PHOTO, Outcome.PASSED)
    moved = desk.send(sample(PHOTO, url="https://example.org/moved"))
    assert not any(isinstance(event, ReviewDue) for event in moved.events)

    (due,) = (event for event in desk.correct(PHOTO).events if isinstance(event, ReviewDue))
    assert (due.seed, due.candidate, due.item) == desk.next_for_review() == (FIRST, PHOTO, PHOTO)
    assert PHOTO in desk.related(FIRST)

    desk.say(FIRST, PHOTO, Outcome.PASSED)
    assert desk.next_for_review() != (FIRST, PHOTO, PHOTO)


def test_a_no_to_a_late_copy_holds_for_all_copies(desk):
    desk.send(*(sample(FIRST, id=f"copy-{number}") for number in range(12)))
    desk.say("copy-11", PHOTO, Outcome.FAILED)
    assert PHOTO not in desk.related(FIRST) | desk.related("copy-3")
