import pytest

from tests.audit.newsroom import same_story, with_thresholds
from tests.news import ITEMS, record, send
from verifier.audit import preview, versions
from verifier.errors import VerifierError
from verifier.model.decision import Decision, Outcome, pair_id
from verifier.model.events import Action, StoryMove
from verifier.pipeline.batch import RulingRequest, VerdictRequest
from verifier.pipeline.pipeline import Pipeline
from verifier.pipeline.purge import purge
from verifier.pipeline.replay import Replay, open_decisions, rescored
from verifier.scoring.weights import Weights
from verifier.store import Store
from verifier.store.items import Shelf
from verifier.store.tuning import Tuning
from verifier.store.versions import Asset

NEWS = [key for key in ITEMS if key.startswith(("fire-leeds", "fire-bristol"))]
LAX, STRICT = (with_thresholds(Weights.load(), threshold) for threshold in (-99.0, 99.0))
PHOTO = "fire-leeds-1", "fire-leeds-photo"


def activate(store, weights):
    with store.writing() as session:
        versions.put_in_force(session, weights, "ana", "test")


def begin(pipeline):
    with pipeline.store.reading() as session:
        return Replay(pipeline, versions.all_weights(session)), session.of(Tuning).seeds(None)


def replay(pipeline, weights, most=None):
    """What it did, and what it published."""
    activate(pipeline.store, weights)
    with pipeline.store.reading() as session:
        head = session.log.head()
    again, seeds = begin(pipeline)
    for seed in seeds[:most]:
        again.judge_again([seed])
    with pipeline.store.reading() as session:
        return again.counts, session.log.page(head, 10_000, with_quiet=False)[0]


def standing(store):
    with store.reading() as session:
        return {decision.id: decision for decision in open_decisions(session, NEWS)}


def stories(store):
    with store.reading() as session:
        membership = list(session.stories.membership())
    return {frozenset(k for k, s in membership if s == story) for _, story in membership}


def test_rescoring_gives_what_the_chain_gives(pipeline):
    for decision in send(pipeline, *NEWS).decisions:
        other = rescored(decision, LAX, "other")
        assert rescored(other, Weights.load(), decision.chain) == decision


def test_a_replay_publishes_just_the_previewed_flips_and_resumes(pipeline):
    send(pipeline, *NEWS)
    before = standing(pipeline.store)
    expected = [flip.after.id for flip in preview.flips(pipeline.store, LAX, None, lambda *_: None)]
    first, published = replay(pipeline, LAX, most=3)
    second, more = replay(pipeline, LAX)
    assert first["judged"] and first["judged"] + second["judged"] == len(before)
    flipped = [event.id for event in published + more if isinstance(event, Decision)]
    assert expected and sorted(flipped) == sorted(expected)
    assert all(d.passed and d.chain.startswith("v1-") for d in standing(pipeline.store).values())
    counts, nothing = replay(pipeline, LAX)
    assert (counts["judged"], nothing) == (0, [])


def test_verdicts_stand_and_hidden_items_stay_out(pipeline):
    send(pipeline, *NEWS)
    pipeline.process([VerdictRequest("test", *PHOTO, Outcome.FAILED, "ana", 1)])
    purge(pipeline.store, ["fire-bristol-photo"])
    _, published = replay(pipeline, LAX)
    assert "fire-bristol-photo" not in {getattr(event, "candidate", "") for event in published}
    with pipeline.store.reading() as session:
        assert not session.decisions.history(pair_id(*PHOTO))[-1].passed


def test_a_retraction_quotes_nothing_and_regains_its_reasons_when_undone(pipeline):
    send(pipeline, *NEWS)
    grouped = stories(pipeline.store)
    _, published = replay(pipeline, STRICT)
    assert all(e == e.unquoted() for e in published if isinstance(e, Decision))
    assert len(stories(pipeline.store)) > len(grouped)
    replay(pipeline, Weights.load())
    restored = standing(pipeline.store)[pair_id(*PHOTO)]
    assert restored.passed and any(row.evidence for row in restored.breakdown)
    assert stories(pipeline.store) == grouped


def test_rolling_back_and_replaying_parts_the_stories_that_bad_weights_joined(pipeline):
    activate(pipeline.store, LAX)
    send(pipeline, *NEWS)
    assert len(stories(pipeline.store)) == 1
    _, published = replay(pipeline, Weights.load())
    assert any(isinstance(event, StoryMove) for event in published)
    parted = stories(pipeline.store)
    assert len(parted) == 2
    assert all(same_story(a, b) for story in parted for a in story for b in story)


def test_an_exclusion_outlives_a_replay(pipeline):
    send(pipeline, *NEWS)
    replay(pipeline, STRICT)
    pipeline.process([RulingRequest("test", Action.EXCLUDE, "ana", 1, item="fire-leeds-photo")])
    expected = list(preview.flips(pipeline.store, LAX, None, lambda *_: None))
    counts, _ = replay(pipeline, LAX)
    with pipeline.store.reading() as session:
        assert counts["PASSED"] == len(expected) > 0
        assert not session.decisions.links_of(["fire-leeds-photo"], only_passed=True)


def test_a_quiet_backfill_stays_unpublished(store, engine):
    Pipeline(store, engine, 100, Shelf.ARCHIVE, quiet=True).process(list(map(record, NEWS)))
    counts, published = replay(Pipeline(store, engine, 100), STRICT)
    assert counts["FAILED"] and not published


def test_a_verdict_given_while_a_replay_plans_stands(pipeline, db, engine, monkeypatch):
    send(pipeline, *PHOTO)
    activate(pipeline.store, STRICT)
    again, seeds = begin(pipeline)
    lock = pipeline.store.writing

    def let_an_editor_in_first():
        with Store(db) as other:
            verdict = VerdictRequest("test", *PHOTO, Outcome.PASSED, "ana", 1)
            Pipeline(other, engine, 10).process([verdict])
        return lock()

    monkeypatch.setattr(pipeline.store, "writing", let_an_editor_in_first)
    again.judge_again(seeds)
    with pipeline.store.reading() as session:
        assert session.decisions.history(pair_id(*PHOTO))[-1].passed


def test_another_activation_stops_a_replay(pipeline):
    send(pipeline, *PHOTO)
    activate(pipeline.store, STRICT)
    again, seeds = begin(pipeline)
    activate(pipeline.store, LAX)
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
