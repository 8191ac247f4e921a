"""Whatever editors and the wire do, in whatever order, the rulings in force are obeyed."""

import random
import time

import pytest

from tests.news import ITEMS, record, sample
from verifier.console.outline import restraints_on
from verifier.model.decision import Outcome
from verifier.model.events import Action, Ruling, StoryMerge, StoryMove
from verifier.pipeline.batch import RulingRequest, VerdictRequest
from verifier.pipeline.pipeline import Pipeline
from verifier.store import Store

FIRES = [key for key in ITEMS if key.startswith("fire-")]


def next_request(dice, step, stories, rulings):
    one, other = dice.sample(FIRES, 2)
    seed, second = dice.choices(sorted(stories), k=2)

    def ruling(action, **fields):
        return RulingRequest("test", action, "ana", time.time(), **fields)

    return dice.choice(
        [
            record(sample(one, text=f"{ITEMS[one].text} Update {step}.", version=str(step))),
            record(sample(one, id=f"copy-{step}")),
            record({"id": one, "status": "withheld", "version": str(step)}),
            VerdictRequest("test", one, other, dice.choice([*Outcome, None]), "ana", time.time()),
            ruling(Action.EXCLUDE, item=one, story=dice.choice([stories[seed]] * 3 + [None])),
            ruling(Action.MERGE, story=stories[seed], other=stories[second]),
            ruling(Action.SPLIT, story=stories[seed], items=[seed]),
            ruling(Action.UNDO, undoes=dice.choice(rulings[-4:])),
        ]
    )


@pytest.mark.parametrize("seed", [3, 10])
def test_no_sequence_of_actions_breaks_a_ruling(seed, tmp_path, engine):
    dice, told, rulings = random.Random(seed), {}, [0]
    with Store(tmp_path / "news.db") as store:
        pipeline, requests = Pipeline(store, engine, 1000), list(map(record, FIRES))
        for step in range(1, 40):
            result = pipeline.process(requests)
            assert not any("it caused" in refusal.cause for refusal in result.refusals)
            for event in result.events:
                if isinstance(event, StoryMove):
                    told[event.item] = event.story
                elif isinstance(event, StoryMerge):
                    told = {k: event.story if s == event.merged else s for k, s in told.items()}
                elif isinstance(event, Ruling) and event.action is not Action.UNDO:
                    rulings.append(event.seq)
            with store.reading() as session:
                stories = dict(session.stories.membership())
                items = session.items.get([*FIRES, *(f"copy-{n}" for n in range(step))])
                restraints = restraints_on(session, list(items.values()))
                links = session.decisions.links_of(items)
                stored = session.decisions.stored(link.seq for link in links)
            assert stories == {key: story for key, story in told.items() if story}
            for link in links:
                ends = items[link.seed], items[link.candidate]
                ruling = restraints.between(*ends, has_verdict=bool(link.verdict))
                assert not (ruling and link.passed), (step, requests, link, ruling)
                if ends[0].is_live and ends[1].is_live:
                    assert ruling or not stored[link.seq].is_kept_apart, (step, requests, link)
            for key, story in stories.items():
                exclusion = restraints.exclusion(items[key], story)
                assert not (exclusion and exclusion.story), (step, requests, exclusion)
            requests = [
                next_request(dice, step, stories, rulings) for _ in range(dice.choice([1, 1, 2]))
            ]
