"""Whatever the wire, editors and ops do: all doors agree, and what is undone leaves no trace."""

import random
from contextlib import suppress

import pytest

from tests.audit.newsroom import with_thresholds
from tests.console.serving import client_of, services_of
from tests.laws.doors import (
    SEEDS,
    Portal,
    by_api,
    by_commands,
    by_console,
    by_python,
    plainly,
    with_twins,
)
from tests.news import ITEMS, act, sample, send
from verifier.audit import versions
from verifier.editorial import actions
from verifier.editorial.verdicts import give_verdict
from verifier.errors import VerifierError
from verifier.front.top import FrontPage
from verifier.model.decision import Outcome, Override
from verifier.model.events import own_thread
from verifier.model.profile import Gate
from verifier.replay import Replay
from verifier.scoring.weights import Weights
from verifier.serving.box import related_decisions
from verifier.serving.outline import outline_of
from verifier.serving.publishing import publish
from verifier.store.tuning import Tuning
from verifier.store.versions import Asset

NEWS = [key for key in ITEMS if key.startswith(("fire-", "ferry-bergen"))]


class Day:
    """A newsroom in which things happen at random."""

    def __init__(self, ingest, seed):
        self.ingest, self.store, self.dice = ingest, ingest.store, random.Random(seed)
        self.ids = list(NEWS)
        self.actions = []
        self._version = 0
        self._front_page = FrontPage()
        send(ingest, *self.dice.sample(NEWS, 12))

    def served(self):
        return by_python(self.store, self.ids)

    def front_page(self):
        """Cards that were remembered must be as good as new ones."""
        with self.store.reading() as session:
            top = self._front_page.top(session, hours=10_000, limit=50)
            assert top == FrontPage().top(session, hours=10_000, limit=50)
        return top

    def deliver(self):
        self._version += 1
        key, like, version = self.dice.choice(self.ids), self.dice.choice(NEWS), self._version
        ours = key.partition("+")[0]
        same = {"id": key, "version": version, "source": ITEMS[ours].source}
        item = self.dice.choice(
            [
                sample(ours, **same),
                sample(ours, **same, text=f"Update {version}. {ITEMS[ours].text}"),
                sample(like, **same, kind=ITEMS[ours].kind),
                sample(like, id=f"{like}+{version}"),
                {**same, "status": self.dice.choice(["withheld", "canceled"])},
            ]
        )
        result = send(self.ingest, item)
        assert not result.refusals
        self.ids += [item.id for item in result.changed if item.id not in self.ids]

    def act(self):
        """The action's `seq`, or None if it was refused or changed nothing."""
        served = self.served()
        one, other = self.dice.sample(sorted(served), 2)
        seed, second = self.dice.choices([key for key in served if served[key][0]], k=2)
        story, linked = served[seed][0], [key for key, _ in served[seed][1]] or [one]
        action, *arguments = self.dice.choice(
            [
                (give_verdict, one, other, self.dice.choice([*Outcome, None])),
                (give_verdict, seed, self.dice.choice(linked), Outcome.FAILED),
                (give_verdict, seed, second, Outcome.PASSED),
                (actions.pin, one, story),
                (actions.attach, one, story),
                (actions.thread, story, self.dice.choice([None, own_thread(served[second][0])])),
                (
                    actions.exclude,
                    self.dice.choice([one, *linked]),
                    self.dice.choice([story, story, None]),
                ),
                (actions.merge, story, served[second][0]),
                (actions.split, story, [seed]),
            ]
        )
        with suppress(VerifierError):
            return next((event.seq for event in act(self.store, action, *arguments)), None)
        return None

    def activate(self):
        weights = with_thresholds(Weights.load(), self.dice.choice([-30.0, -5.0, 4.0, 30.0]))
        with self.store.writing() as session:
            before = session.versions.active().get(Asset.WEIGHTS)
            return versions.put_in_force(session, weights, "ana", "") != before

    def replay(self):
        with self.store.reading() as session:
            seeds = session.of(Tuning).seeds(None)
        again = Replay(self.ingest)
        for start in range(0, len(seeds), 5):
            again.judge_again(seeds[start : start + 5])

    def go_on(self):
        match self.dice.choice(["deliver"] * 4 + ["act"] * 4 + ["undo", "weigh"]):
            case "deliver":
                self.deliver()
            case "act":
                self.actions += filter(None, [self.act()])
            case "undo" if self.actions:
                with suppress(VerifierError):
                    act(
                        self.store,
                        actions.undo,
                        self.actions.pop(self.dice.randrange(len(self.actions))),
                    )
            case "weigh":
                self.activate()
                self.replay()


@pytest.mark.parametrize("seed", SEEDS)
def test_every_door_serves_the_same(ingest, store, engine, db, seed):
    day, client, portal = Day(ingest, seed), client_of(services_of(store, engine)), Portal()
    for step in range(1, 31):
        day.go_on()
        served = day.served()
        assert plainly(portal.follow(store).served(day.ids)) == with_twins(store, day.ids)
        with store.writing() as session:
            assert publish(session, day.ids) == [], "something was left out of date"
        if step % 10 == 0:
            assert by_api(client, day.ids) == served
            assert plainly(by_console(client, day.ids)) == plainly(served)
            check_stories_and_decisions(store, with_twins(store, day.ids))
    if seed == 0:
        some = day.dice.sample(sorted(served), 2)
        assert by_commands(db, some) == {key: served[key] for key in some}


def check_stories_and_decisions(store, served):
    """A story's page has what its articles' boxes have, and a pair's decision says the same."""
    with store.reading() as session:
        for key in served:
            for decision in related_decisions(session, key):
                assert decision.passed and decision.seq
                assert decision.margin >= 0 or decision.gate in (Gate.EDITOR, Gate.CAME_INSIDE)
        for story in {story for story, _ in served.values() if story}:
            outline = outline_of(session, story)
            reports = {entry.id for entry in outline.reports}
            in_boxes = {other for key in reports for other in served[key][1]}
            assert {
                entry.id for entry in (*outline.attached, *outline.elsewhere)
            } == in_boxes - reports
        links = session.decisions.links_of(served)
        items = session.items.get(key for link in links for key in (link.seed, link.candidate))
        for link in links:
            if not (items[link.seed].is_live and items[link.candidate].is_live):
                assert not link.passed
            elif (text := items[link.candidate].original) != items[link.seed].original:
                is_listed = text in served.get(link.seed, (None, ()))[1]
                assert is_listed >= link.passed
                assert not (is_listed and link.override is Override.OVERRULED)


@pytest.mark.parametrize("seed", SEEDS)
def test_actions_and_their_undos_leave_what_is_served_as_it_was(ingest, store, seed):
    day = Day(ingest, seed)
    for _ in range(15):
        day.go_on()
        before = day.served(), day.front_page()
        made = [seq for _ in range(day.dice.randint(1, 3)) if (seq := day.act())]
        for seq in reversed(made):
            act(store, actions.undo, seq)
        assert (day.served(), day.front_page()) == before


@pytest.mark.parametrize("seed", SEEDS)
def test_so_do_weights_and_their_rollback(ingest, store, seed):
    day = Day(ingest, seed)
    for _ in range(3):
        for _ in range(5):
            day.go_on()
        before, activations = (day.served(), day.front_page()), 0
        for _ in range(day.dice.randint(1, 2)):
            activations += day.activate()
            day.replay()
        for _ in range(activations):
            with store.writing() as session:
                versions.roll_back(session, Asset.WEIGHTS, "ana")
            day.replay()
        assert (day.served(), day.front_page()) == before
