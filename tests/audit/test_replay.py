import pytest

from tests.audit.newsroom import same_story, with_thresholds
from tests.news import ITEMS, act, record, send
from verifier.audit import preview, versions
from verifier.editorial import actions
from verifier.errors import VerifierError
from verifier.ingest import Ingest
from verifier.lifecycle.purge import purge
from verifier.model.decision import Decision, Outcome, pair_id
from verifier.model.events import StoryMove
from verifier.replay import Replay
from verifier.requests import VerdictRequest
from verifier.scoring.chain import weigh
from verifier.scoring.weights import Weights
from verifier.store import Store
from verifier.store.items import Route
from verifier.store.tuning import Tuning
from verifier.store.versions import Asset

NEWS = [key for key in ITEMS if key.startswith(("fire-leeds", "fire-bristol"))]
LAX, STRICT = (with_thresholds(Weights.load(), threshold) for threshold in (-99.0, 99.0))
PHOTO = "fire-leeds-1", "fire-leeds-photo"


def activate(store, weights):
    with store.writing() as session:
        versions.put_in_force(session, weights, "ana", "test")


def begin(ingest):
    with ingest.store.reading() as session:
        return Replay(ingest), session.of(Tuning).seeds(None)


def replay(ingest, weights, most=None):
    """What it did, and what it published."""
    activate(ingest.store, weights)
    with ingest.store.reading() as session:
        head = session.log.head()
    again, seeds = begin(ingest)
    for seed in seeds[:most]:
        again.judge_again([seed])
    with ingest.store.reading() as session:
        return again.counts, session.log.page(head, 10_000, with_quiet=False)[0]


def in_force(store):
    with store.reading() as session:
        served = session.decisions.served(link.seq for link in session.decisions.links_of(NEWS))
    return {decision.id: decision for decision in served.values()}


def stories(store):
    with store.reading() as session:
        membership = list(session.stories.membership())
    return {frozenset(k for k, s in membership if s == story) for _, story in membership}


def test_rescoring_gives_what_the_chain_gives(ingest):
    for decision in send(ingest, *NEWS).decisions:
        other = weigh(decision, LAX, "other")
        assert weigh(other, Weights.load(), decision.chain) == decision


def test_a_replay_publishes_just_the_previewed_flips_and_resumes(ingest):
    send(ingest, *NEWS)
    before = in_force(ingest.store)
    expected = [flip.after.id for flip in preview.flips(ingest.store, LAX, None, lambda *_: None)]
    first, published = replay(ingest, LAX, most=3)
    second, more = replay(ingest, LAX)
    assert first["judged"] and first["judged"] + second["judged"] == len(before)
    flipped = [event.id for event in published + more if isinstance(event, Decision)]
    assert expected and sorted(flipped) == sorted(expected)
    assert all(d.passed and d.chain.startswith("v1-") for d in in_force(ingest.store).values())
    counts, nothing = replay(ingest, LAX)
    assert (counts["judged"], nothing) == (0, [])


def test_verdicts_stand_and_hidden_items_stay_out(ingest):
    send(ingest, *NEWS)
    ingest.process([VerdictRequest("test", *PHOTO, Outcome.FAILED, "ana", 1)])
    purge(ingest.store, ["fire-bristol-photo"])
    _, published = replay(ingest, LAX)
    assert "fire-bristol-photo" not in {getattr(event, "candidate", "") for event in published}
    with ingest.store.reading() as session:
        assert not session.decisions.history(pair_id(*PHOTO))[-1].passed


def test_what_strict_weights_retract_comes_back_with_its_reasons(ingest):
    send(ingest, *NEWS)
    grouped = stories(ingest.store)
    _, published = replay(ingest, STRICT)
    assert not any(e.passed for e in published if isinstance(e, Decision))
    assert len(stories(ingest.store)) > len(grouped)
    replay(ingest, Weights.load())
    restored = in_force(ingest.store)[pair_id(*PHOTO)]
    assert restored.passed and any(row.evidence for row in restored.breakdown)
    assert stories(ingest.store) == grouped


def test_rolling_back_and_replaying_parts_the_stories_that_bad_weights_joined(ingest):
    activate(ingest.store, LAX)
    send(ingest, *NEWS)
    assert len(stories(ingest.store)) == 1
    _, published = replay(ingest, Weights.load())
    assert any(isinstance(event, StoryMove) for event in published)
    parted = stories(ingest.store)
    assert len(parted) == 2
    assert all(same_story(a, b) for story in parted for a in story for b in story)


def test_an_exclusion_outlives_a_replay(ingest):
    send(ingest, *NEWS)
    replay(ingest, STRICT)
    act(ingest.store, actions.exclude, "fire-leeds-photo")
    expected = list(preview.flips(ingest.store, LAX, None, lambda *_: None))
    counts, _ = replay(ingest, LAX)
    with ingest.store.reading() as session:
        assert counts["PASSED"] == len(expected) > 0
        assert not session.decisions.links_of(["fire-leeds-photo"], only_passed=True)


def test_a_quiet_backfill_stays_unpublished(store, engine):
    Ingest(store, engine, 100, Route.ARCHIVE, quiet=True).process(list(map(record, NEWS)))
    counts, published = replay(Ingest(store, engine, 100), STRICT)
    assert counts["FAILED"] and not published


def test_a_verdict_given_while_a_replay_plans_stands(ingest, db, engine, monkeypatch):
    send(ingest, *PHOTO)
    activate(ingest.store, STRICT)
    again, seeds = begin(ingest)
    lock = ingest.store.writing

    def let_an_editor_in_first():
        with Store(db) as other:
            verdict = VerdictRequest("test", *PHOTO, Outcome.PASSED, "ana", 1)
            Ingest(other, engine, 10).process([verdict])
        return lock()

    monkeypatch.setattr(ingest.store, "writing", let_an_editor_in_first)
    again.judge_again(seeds)
    with ingest.store.reading() as session:
        assert session.decisions.history(pair_id(*PHOTO))[-1].passed


def test_another_activation_stops_a_replay(ingest):
    send(ingest, *PHOTO)
    activate(ingest.store, STRICT)
    again, seeds = begin(ingest)
    activate(ingest.store, LAX)
    with pytest.raises(VerifierError, match="Another version"):
        again.judge_again(seeds)


def test_rolling_back_retraces_the_activations(store):
    with store.writing() as session:
        for weights in (LAX, STRICT):
            versions.put_in_force(session, weights, "ana", "")
        session.versions.activate(Asset.TAXONOMY, None, "ana")
        assert [versions.roll_back(session, Asset.WEIGHTS, "ana") for _ in range(2)] == [1, None]
        with pytest.raises(VerifierError, match="no activation"):
            versions.roll_back(session, Asset.WEIGHTS, "ana")
        assert versions.put_in_force(session, STRICT, "ana", "") == 2
        assert versions.roll_back(session, Asset.WEIGHTS, "ana") is None


def test_a_rollback_goes_to_what_was_in_force_before_even_if_that_is_a_later_version(store):
    with store.writing() as session:
        for weights in (LAX, STRICT, LAX):
            versions.put_in_force(session, weights, "ana", "")
        assert [versions.roll_back(session, Asset.WEIGHTS, "ana") for _ in range(3)] == [2, 1, None]
