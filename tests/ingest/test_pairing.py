from collections import defaultdict

import pytest
from msgspec.structs import replace

from tests.news import ITEMS, logged, record, related, sample, send, stories
from verifier.audit.versions import put_in_force
from verifier.engine import Engine
from verifier.ingest import Ingest
from verifier.model.decision import Decision, Outcome
from verifier.requests import PairRequest, VerdictRequest
from verifier.rule import rule
from verifier.scoring.weights import Weights
from verifier.store.versions import Asset


def true_stories():
    members = defaultdict(set)
    for item in ITEMS.values():
        if item.kind.is_seed:
            members[item.id.rpartition("-")[0]].add(item.id)
    return sorted(members.values(), key=min)


@pytest.mark.parametrize("batch_size", [1, 5, 64])
def test_the_sample_forms_its_stories_and_look_alikes_stay_apart(ingest, store, batch_size):
    ids = list(ITEMS)
    for start in range(0, len(ids), batch_size):
        assert not send(ingest, *ids[start : start + batch_size]).refusals
    assert stories(store) == true_stories()
    assert {"fire-leeds-photo", "fire-leeds-video"} <= set(related(store, "fire-leeds-1"))
    assert related(store, "stray-fire-photo") == []


@pytest.mark.parametrize("order", [1, -1])
def test_the_article_is_the_seed_whichever_came_first(ingest, order):
    results = [send(ingest, key) for key in ["fire-leeds-1", "fire-leeds-photo"][::order]]
    (decision,) = results[1].decisions
    assert (decision.seed, decision.candidate) == ("fire-leeds-1", "fire-leeds-photo")
    assert decision.passed


def test_between_two_seeds_the_later_arrival_is_the_seed_for_good(ingest):
    (first,) = send(ingest, "fire-leeds-2", "fire-leeds-1").decisions
    (again,) = send(ingest, sample("fire-leeds-2", title="Depot blaze in Hunslet")).decisions
    assert (first.seed, again.seed, again.id) == ("fire-leeds-1", "fire-leeds-1", first.id)


def test_the_same_items_again_change_nothing(ingest, store):
    send(ingest, *ITEMS)
    before = logged(store)
    assert send(ingest, *ITEMS).events == []
    assert logged(store) == before
    assert [event.seq for event in before] == list(range(1, len(before) + 1))


def test_a_new_process_finds_what_an_earlier_one_stored(ingest, store, engine):
    send(ingest, "fire-leeds-1")
    send(Ingest(store, engine, 10), "fire-leeds-photo")
    assert related(store, "fire-leeds-1") == ["fire-leeds-photo"]


def test_the_index_holds_the_most_recently_published(store, engine):
    ingest = Ingest(store, engine, index_size=2)
    for key in ("fossil-winton-1", "fire-leeds-1", "strike-dublin-1"):
        send(ingest, key)
    for index in (ingest.recent.index, Ingest(store, engine, 2).recent.index):
        assert len(index) == 2
        assert "fire-leeds-1" not in index


def test_copies_are_marked_share_a_place_and_are_listed_once(ingest, store):
    copies = [
        sample("fire-leeds-1", id=f"copy-{n}", title=f"Leeds fire, take {n}") for n in range(30)
    ]
    send(ingest, "fire-leeds-1")
    costs = [len(send(ingest, copy).decisions) for copy in copies]
    send(ingest, "fire-leeds-photo")
    assert len(ingest.recent.index) == 2
    assert costs[-1] == costs[10] <= 4
    assert len(related(store, "fire-leeds-photo")) == 1
    assert related(store, "copy-12") == ["fire-leeds-photo"]
    with store.reading() as session:
        assert session.items.get(["copy-12"])["copy-12"].copy_of == "fire-leeds-1"


def test_given_candidates_are_judged_but_not_searchable(ingest, store):
    inline = [record("fire-leeds-1"), record("fire-leeds-photo")]
    request = PairRequest("request", "fire-leeds-1", ["fire-leeds-photo", "nobody"], inline)
    result = ingest.process([request])
    assert [decision.passed for decision in result.decisions] == [True]
    assert "'nobody': it is unknown" in result.refusals[0].cause
    assert ingest.process([request]).events == []
    assert send(ingest, "fire-leeds-video").decisions == []
    send(ingest, "fire-leeds-1")
    assert set(related(store, "fire-leeds-1")) == {"fire-leeds-photo", "fire-leeds-video"}


def test_a_verdict_outlives_a_correction_and_a_replayed_older_verdict(ingest, store):
    def verdict(outcome, at):
        request = VerdictRequest("test", "fire-leeds-1", "fire-leeds-photo", outcome, "Ada", at)
        return ingest.process([request])

    send(ingest, "fire-leeds-1", "fire-leeds-photo")
    assert verdict(Outcome.FAILED, 2).decisions[0].gate == "editor"
    assert verdict(Outcome.PASSED, 1).events == []
    send(ingest, sample("fire-leeds-1", title="Leeds warehouse fire kills two"))
    assert related(store, "fire-leeds-1") == []
    verdict(None, 3)
    assert related(store, "fire-leeds-1") == ["fire-leeds-photo"]


def test_an_item_that_makes_a_rule_raise_is_refused_alone(store, engine):
    @rule()
    def brittle(pair):
        if "ferry-bergen-1" in (pair.seed.profile.item.id, pair.candidate.profile.item.id):
            raise ZeroDivisionError
        yield from ()

    broken = Engine.load(engine.settings, rules=[*engine.chain.rules, brittle])
    keys = ["fire-leeds-1", "ferry-bergen-1", "ferry-bergen-2", "fire-leeds-photo"]
    result = Ingest(store, broken, 100).process([record(key, origin=key) for key in keys])
    assert [refusal.origin for refusal in result.refusals] == ["ferry-bergen-1"]
    assert "brittle" in result.refusals[0].cause
    assert stories(store) == [{"ferry-bergen-2"}, {"fire-leeds-1"}]
    assert related(store, "fire-leeds-1") == ["fire-leeds-photo"]


def test_activated_weights_reach_a_running_pipeline(ingest, store, engine):
    send(ingest, "fire-leeds-1")
    with store.writing() as session:
        number = session.versions.add(
            Asset.WEIGHTS, engine.chain.weights.as_toml().encode(), "Ada", ""
        )
        session.versions.activate(Asset.WEIGHTS, number, "Ada")
    assert send(ingest, "fire-leeds-photo").decisions[0].chain.startswith("v1-")


def test_an_outdated_profile_is_rebuilt_when_next_needed(ingest, store):
    def is_current():
        with store.reading() as session:
            version = ingest.engine.analyzer.version
            return hasattr(
                session.documents.profiles(["fire-leeds-1"], version)["fire-leeds-1"], "topics"
            )

    send(ingest, "fire-leeds-1")
    with store.writing() as session:
        taxonomy = b'format = 1\n[nodes]\n"furniture" = ["furniture"]'
        session.versions.activate(
            Asset.TAXONOMY, session.versions.add(Asset.TAXONOMY, taxonomy, "", ""), ""
        )
    send(ingest, "fossil-winton-tags")
    assert not is_current()
    (decision,) = send(ingest, "fire-leeds-photo").decisions
    assert is_current()
    assert any("furniture" in row.reason for row in decision.breakdown if row.rule == "taxonomy")


def test_a_fresh_decision_is_not_stored(ingest, store):
    send(ingest, "fire-leeds-1", "fossil-winton-1")
    before = logged(store)
    decision = ingest.judge("fire-leeds-1", "fossil-winton-1")
    assert isinstance(decision, Decision) and not decision.passed and not decision.seq
    assert logged(store) == before


@pytest.mark.parametrize("order", [1, -1])
def test_a_storys_pictures_are_judged_with_each_of_its_articles(quick, order):
    articles, photo = ["fire-leeds-1", "fire-leeds-2", "fire-leeds-3"], "fire-leeds-photo"
    weights = Weights.load()
    with quick.store.writing() as session:
        blind = replace(weights.search, most_seeds=1, least_media_likeness=0.75)
        put_in_force(session, replace(weights, search=blind), "ana", "")
    for key in [articles[0], *[photo, *articles[1:]][::order]]:
        send(quick, key)
    with quick.store.reading() as session:
        links = session.decisions.links_of([photo])
    assert {link.seed for link in links if link.measured} == {*articles}
    assert {*related(quick.store, photo)} == {link.seed for link in links if link.margin >= 0}


def test_a_second_look_asks_again_only_the_rules_that_heed_other_reports(ingest):
    ids = "fire-leeds-1", "fire-leeds-2"
    send(ingest, *map(ITEMS.get, ids))
    with ingest.store.reading() as session:
        pairing, link = ingest.pairing(session), session.decisions.link(*ids)
        pairing.sides(ids)
        whole = pairing.fresh(link)
        before = dict(pairing.chain.seconds_by_rule)
        assert pairing.fresh(link, whole) == whole
    asked = {name for name, taken in pairing.chain.seconds_by_rule.items() if taken > before[name]}
    assert asked == {"coverage", "meaning", "wording"}
