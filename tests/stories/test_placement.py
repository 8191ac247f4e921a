from collections import defaultdict

import pytest

from tests.news import ITEMS, related, send, stories
from verifier.scoring.weights import Weights
from verifier.store import Store
from verifier.store.items import ItemState
from verifier.stories.draft import StoryDraft
from verifier.stories.placement import Scores, place


@pytest.fixture
def form_stories(tmp_path):
    def form(seeds, score, never_proposed=()):
        """Place the seeds in order, with `score` standing in for the chain."""
        margins = defaultdict(dict)

        def judge(pairs):
            for a, b in pairs:
                margins[a][b] = margins[b][a] = score(a, b)

        items = [ItemState(id=key, arrival=n, unjudged=n) for n, key in enumerate(seeds)]
        with Store(tmp_path / "empty.db") as store, store.reading() as session:
            draft = StoryDraft(session, items)
            for number, seed in enumerate(seeds):
                judge((seed, b) for b in seeds[:number] if (seed, b) not in never_proposed)
                place(seed, Scores(Weights.load().stories, margins, {}, judge), draft)
        return {seed: draft.story_of(seed) for seed in seeds}

    return form


def test_one_passing_link_does_not_let_a_seed_in(form_stories):
    found = form_stories(
        ["a1", "a2", "a3", "x"], lambda a, b: 5 if "x" not in (a, b) or "a1" in (a, b) else -5
    )
    assert found == {"a1": "s0", "a2": "s0", "a3": "s0", "x": "s3"}


def test_two_halves_of_a_story_merge_under_the_older_id(form_stories):
    found = form_stories(["a", "b", "c"], lambda a, b: 3, never_proposed=[("b", "a")])
    assert found == {"a": "s0", "b": "s0", "c": "s0"}


def test_stories_that_do_not_support_each_other_stay_apart_whoever_fits_both(form_stories):
    found = form_stories(["a", "b", "c"], lambda a, b: 3 if "c" in (a, b) else -1)
    assert found["a"] != found["b"]


@pytest.mark.parametrize("position", [0, 2, 4])
def test_a_round_up_relates_to_each_story_and_joins_none_together(ingest, store, position):
    fire, ferry = ITEMS["fire-leeds-1"], ITEMS["ferry-bergen-1"]
    round_up = {
        "id": "round-up",
        "title": f"Briefing: {fire.title}; {ferry.title}",
        "text": f"{ITEMS['fire-leeds-2'].text}\n\n{ITEMS['ferry-bergen-2'].text}",
    }
    items = ["fire-leeds-1", "ferry-bergen-1", "fire-leeds-3", "ferry-bergen-3"]
    for item in [*items[:position], round_up, *items[position:]]:
        send(ingest, item)
    assert {key.split("-")[0] for key in related(store, "round-up")} == {"fire", "ferry"}
    assert sorted(
        sorted(story - {"round-up"}) for story in stories(store) if story != {"round-up"}
    ) == [
        ["ferry-bergen-1", "ferry-bergen-3"],
        ["fire-leeds-1", "fire-leeds-3"],
    ]


def test_a_big_story_takes_a_seed_that_fits_one_of_its_angles(form_stories):
    members = [f"a{number}" for number in range(10)]
    fits = set(members[3:7])
    found = form_stories([*members, "x"], lambda a, b: 2 if a != "x" or b in fits else -2)
    assert set(found.values()) == {"s0"}
