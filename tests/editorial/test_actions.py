"""Editors' actions, on both databases."""

import pytest

from tests.news import act, related, sample, send
from verifier.editorial import actions
from verifier.editorial.verdicts import give_verdict
from verifier.errors import VerifierError
from verifier.ingest import Ingest
from verifier.model.decision import Outcome
from verifier.model.events import Action, ReviewDue
from verifier.serving.outline import outline_of
from verifier.store.review import ReviewQueue

FIRST, SECOND, THIRD, COPY, PHOTO = (f"fire-leeds-{end}" for end in (1, 2, 3, "copy", "photo"))
BRISTOL = "fire-bristol-1"


class Desk:
    def __init__(self, ingest):
        self.ingest = ingest

    def send(self, *items):
        return send(self.ingest, *items)

    def correct(self, key):
        return self.send(sample(key, text=f"{sample(key).text} More follows.", version="2"))

    def rule(self, action, **fields):
        return next(iter(act(self.ingest.store, getattr(actions, action), **fields)), None)

    def undo(self, action):
        return self.rule(Action.UNDO, seq=action.seq)

    def say(self, seed, candidate, verdict):
        return act(self.ingest.store, give_verdict, seed, candidate, verdict)[0]

    def outline(self, key):
        with self.ingest.store.reading() as session:
            return outline_of(session, self.story(key))

    def story(self, key):
        with self.ingest.store.reading() as session:
            return session.items.get([key])[key].story

    def related(self, key):
        return set(related(self.ingest.store, key))

    def next_for_review(self):
        with self.ingest.store.reading() as session:
            return next(iter(session.of(ReviewQueue).waiting(1)), None)


@pytest.fixture
def desk(ingest):
    send(ingest, FIRST, PHOTO, SECOND, BRISTOL)
    desk = Desk(ingest)
    assert desk.story(FIRST) == desk.story(SECOND) != desk.story(BRISTOL)
    assert {PHOTO, SECOND} <= desk.related(FIRST)
    return desk


def test_an_exclusion_holds_for_later_articles_and_copies_until_undone(desk, store, engine):
    ruling = desk.rule(Action.EXCLUDE, item=PHOTO, story=desk.story(FIRST))
    assert (ruling.editor, ruling.item) == ("ana", PHOTO)
    desk.ingest = Ingest(store, engine, 1000)
    result = desk.send(THIRD, COPY, sample(PHOTO, id="photo-again"))
    photos = {PHOTO, "photo-again"}
    assert not [
        d for d in result.decisions if d.passed and len({d.seed, d.candidate} & photos) == 1
    ]
    desk.correct(PHOTO)
    desk.correct(SECOND)
    for article in (FIRST, SECOND, THIRD, COPY):
        assert not desk.related(article) & photos

    desk.undo(ruling)
    assert desk.related(FIRST) & photos and desk.related(THIRD) & photos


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
    for attempt in (
        lambda: desk.say(FIRST, SECOND, Outcome.PASSED),
        lambda: desk.rule(Action.PIN, item=SECOND, story=story),
        lambda: desk.rule(Action.MERGE, story=story, other=desk.story(SECOND)),
    ):
        with pytest.raises(VerifierError, match="undo that first"):
            attempt()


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
    assert desk.story(FIRST) == leeds != desk.story(BRISTOL) == bristol
    with pytest.raises(VerifierError, match="in force"):
        desk.undo(ruling)


def test_a_ruling_made_twice_is_recorded_once(desk, store):
    for action in (Action.PIN, Action.PIN, Action.EXCLUDE, Action.EXCLUDE):
        desk.rule(action, item=PHOTO, story=desk.story(FIRST))
    made = desk.outline(FIRST).rulings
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
        with pytest.raises(VerifierError, match=cause):
            desk.rule(action, **fields)
    assert desk.outline(FIRST).rulings == []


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

    again = desk.say(FIRST, PHOTO, Outcome.PASSED)
    assert desk.next_for_review() != (FIRST, PHOTO, PHOTO)
    desk.undo(again)
    assert desk.next_for_review() == (FIRST, PHOTO, PHOTO)


def test_a_no_to_a_late_copy_holds_for_all_copies(desk):
    desk.send(*(sample(FIRST, id=f"copy-{number}") for number in range(12)))
    desk.say("copy-11", PHOTO, Outcome.FAILED)
    assert PHOTO not in desk.related(FIRST) | desk.related("copy-3")


@pytest.mark.parametrize("fate", [{"status": "canceled"}, {"text": "Another report altogether."}])
def test_a_no_outlives_the_copy_that_it_was_given_on(desk, fate):
    desk.send(COPY)
    verdict = desk.say(FIRST, PHOTO, Outcome.FAILED)
    desk.send({"id": FIRST, **fate})
    assert PHOTO not in desk.related(COPY)
    desk.undo(verdict)
    assert PHOTO in desk.related(COPY)


def test_a_pin_goes_with_its_story_into_a_merge_and_out_again(desk):
    bristol = desk.story(BRISTOL)
    desk.send("stray-fire-photo")
    desk.rule(Action.PIN, item="stray-fire-photo", story=bristol)
    merge = desk.rule(Action.MERGE, story=desk.story(FIRST), other=bristol)
    assert related(desk.ingest.store, FIRST)[0] == "stray-fire-photo"
    assert BRISTOL in desk.related(FIRST)
    desk.undo(merge)
    assert (desk.story(BRISTOL), desk.related("stray-fire-photo")) == (bristol, {BRISTOL})


def test_a_pin_reaches_later_articles_and_yields_to_a_verdict(desk):
    desk.send("stray-fire-photo")
    desk.rule(Action.PIN, item="stray-fire-photo", story=desk.story(FIRST))
    desk.send(THIRD)
    assert desk.related("stray-fire-photo") == {FIRST, SECOND, THIRD}
    for article in (FIRST, SECOND, THIRD):
        desk.say(article, "stray-fire-photo", Outcome.FAILED)
    assert [entry.id for entry in desk.outline(FIRST).attached] == [PHOTO]


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("first", [Action.EXCLUDE, Action.SPLIT])
def test_two_actions_can_be_undone_in_either_order(desk, first, order):
    story = desk.story(FIRST)
    made = [desk.rule(first, story=story, item=PHOTO)] if first is Action.EXCLUDE else []
    made.append(desk.rule(Action.SPLIT, story=story, items=[SECOND]))
    if first is Action.SPLIT:
        made.append(desk.rule(Action.MERGE, story=story, other=desk.story(SECOND)))
    for ruling in made[::order]:
        desk.undo(ruling)
    assert (desk.story(FIRST), desk.story(SECOND)) == (story, story)
    assert (desk.related(PHOTO), desk.related(SECOND)) == ({FIRST, SECOND}, {FIRST, PHOTO})


def test_a_follow_up_goes_to_the_half_of_a_split_story_that_it_is_most_like(desk):
    split = desk.rule(Action.SPLIT, story=desk.story(FIRST), items=[SECOND])
    follow_up = f"It is still burning. {sample(SECOND).text}"
    desk.send(sample(SECOND, id="follow-up", text=follow_up))
    assert desk.story("follow-up") == split.story
    desk.undo(split)
    assert desk.story("follow-up") == desk.story(FIRST)


def test_what_is_ruled_in_a_merged_story_stays_with_its_part(desk):
    photo, video = "fire-bristol-photo", "fire-bristol-video"
    desk.send(photo, video)
    merge = desk.rule(Action.MERGE, story=desk.story(FIRST), other=desk.story(BRISTOL))
    desk.rule(Action.PIN, item=video, story=desk.story(FIRST))
    desk.rule(Action.EXCLUDE, item=photo, story=desk.story(FIRST))
    desk.undo(merge)
    assert (desk.related(video), desk.related(photo)) == ({BRISTOL}, set())
    assert [entry.id for entry in desk.outline(BRISTOL).attached if entry.pin] == [video]


def test_an_article_can_be_moved_to_and_fro_and_leaves_the_boxes_behind(desk):
    desk.send("ferry-bergen-1")
    for host in (BRISTOL, "ferry-bergen-1", BRISTOL, FIRST):
        assert desk.rule(Action.ATTACH, item=SECOND, story=desk.story(host))
        assert desk.story(SECOND) == desk.story(host)
        assert desk.related(SECOND) - {PHOTO} == {host}
