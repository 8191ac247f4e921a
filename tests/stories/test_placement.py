import pytest

from tests.news import ITEMS, related, send, stories
from verifier.model.decision import Decision, Outcome
from verifier.model.item import Kind
from verifier.stories.book import StoryBook
from verifier.stories.placement import place


def form_stories(seeds, score, never_proposed=()):
    """Place the seeds in order, with `score` standing in for the chain."""
    book = StoryBook(lambda item: None, lambda story, count: [])

    def judge(pairs):
        return [
            Decision("", a, b, Kind.ARTICLE, outcome, points, 0.0, 0.5, None, "", ())
            for a, b in pairs
            for points in [score(a, b)]
            for outcome in [Outcome.PASSED if points >= 0 else Outcome.FAILED]
        ]

    for number, seed in enumerate(seeds):
        proposed = [other for other in seeds[:number] if (seed, other) not in never_proposed]
        links = {other: judge([(seed, other)])[0] for other in proposed}
        place(seed, links, book, judge, f"s{number}")
    return {seed: book.story_of(seed) for seed in seeds}


def test_one_passing_link_does_not_let_a_seed_in():
    found = form_stories(
        ["a1", "a2", "a3", "x"], lambda a, b: 5 if "x" not in (a, b) or "a1" in (a, b) else -5
    )
    assert found == {"a1": "s0", "a2": "s0", "a3": "s0", "x": "s3"}


def test_two_halves_of_a_story_merge_under_the_older_id():
    found = form_stories(["a", "b", "c"], lambda a, b: 3, never_proposed=[("b", "a")])
    assert found == {"a": "s0", "b": "s0", "c": "s0"}


def test_stories_that_do_not_support_each_other_stay_apart_whoever_fits_both():
    found = form_stories(["a", "b", "c"], lambda a, b: 3 if "c" in (a, b) else -0.5)
    assert found["a"] != found["b"]


@pytest.mark.parametrize("position", [0, 2, 4])
def test_a_round_up_relates_to_each_story_and_joins_none_together(pipeline, store, position):
    fire, ferry = ITEMS["fire-leeds-1"], ITEMS["ferry-bergen-1"]
    round_up = {
        "id": "round-up",
        "title": f"Briefing: {fire.title}; {ferry.title}",
        "text": f"{ITEMS['fire-leeds-2'].text}\n\n{ITEMS['ferry-bergen-2'].text}",
    }
    items = ["fire-leeds-1", "ferry-bergen-1", "fire-leeds-3", "ferry-bergen-3"]
    for item in [*items[:position], round_up, *items[position:]]:
        send(pipeline, item)
    assert {key.split("-")[0] for key in related(store, "round-up")} == {"fire", "ferry"}
    assert sorted(
        sorted(story - {"round-up"}) for story in stories(store) if story != {"round-up"}
    ) == [
        ["ferry-bergen-1", "ferry-bergen-3"],
        ["fire-leeds-1", "fire-leeds-3"],
    ]
