"""An action and its Undo leave what is served as a twin newsroom has it, which never acted."""

from collections import defaultdict
from contextlib import suppress

import pytest

from tests.laws.doors import SEEDS, plainly
from tests.laws.test_doors_and_undo import Day
from tests.news import ITEMS, act
from verifier.editorial import actions
from verifier.editorial.verdicts import give_verdict
from verifier.errors import VerifierError
from verifier.ingest import Ingest
from verifier.model.decision import Outcome
from verifier.serving.truths import Truths
from verifier.store import Store


def without_story_ids(day):
    """Ids are places in the log, which the action and its Undo have made longer."""
    served, members = plainly(day.served()), defaultdict(set)
    for key, (story, _) in served.items():
        members[story].add(key)
    return {key: (story and members[story], box) for key, (story, box) in served.items()}


def act_in_both(day, twin):
    """On a photo or a video. In the twin, a story is the one that the same article is in."""
    served, dice = day.served(), day.dice
    media = sorted(key for key in served if not ITEMS[key.partition("+")[0]].kind.is_seed)
    articles = sorted(key for key in served if served[key][0])
    if not (media and articles):
        return
    medium, article = dice.choice(media), dice.choice(articles)
    action = dice.choice([give_verdict, actions.pin, actions.attach, actions.exclude])
    with suppress(VerifierError):
        if action is give_verdict:
            arguments = article, medium, dice.choice([*Outcome])
            events = act(day.store, action, *arguments)
            if events:
                act(twin.store, action, *arguments)
            return
        ruling, *_ = act(day.store, action, medium, served[article][0]) or [None]
        for story in stories_in_twin(day, twin, ruling) if ruling else ():
            act(twin.store, action, medium, story)


def stories_in_twin(day, twin, ruling):
    with day.store.reading() as session:
        members = session.stories.members(ruling.story)
        truths, parts = Truths(session, members), ruling.parts or [ruling.story]
        ours = [member.id for member in members if truths.part_of(member) in parts]
    return {twin.served()[key][0] for key in ours}


@pytest.mark.parametrize("seed", SEEDS)
def test_deliveries_and_other_actions_may_come_between(ingest, engine, tmp_path, seed):
    with Store(tmp_path / "twin.db") as other:
        day, twin = Day(ingest, seed), Day(Ingest(other, engine, 1000), seed)
        for _ in range(8):
            seq, before = day.act(), without_story_ids(twin)
            # What an editor does to articles that the first action moved has no twin.
            stays_put = {k: s for k, (s, _) in before.items()} == {
                k: s for k, (s, _) in without_story_ids(day).items()
            }
            with day.store.reading() as session:
                ruling = session.rulings.get(seq or 0)
            is_a_merge = ruling and ruling.action == "merge"
            for _ in range(4):
                twin.dice.setstate(day.dice.getstate())
                day.deliver()
                twin.deliver()
                if is_a_merge or (stays_put and not ruling):
                    act_in_both(day, twin)
            try:
                seq and act(day.store, actions.undo, seq)
            except VerifierError as error:
                assert "another verdict" in str(error)
                return
            assert without_story_ids(day) == without_story_ids(twin)
