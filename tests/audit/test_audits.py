import time
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import pytest

from tests.audit.newsroom import SETTINGS, weights
from tests.news import send
from verifier.audit import audits
from verifier.audit.blame import Blame
from verifier.audit.gauges import QualityGauges
from verifier.audit.report import report
from verifier.errors import VerifierError
from verifier.lifecycle.purge import purge
from verifier.model.decision import Outcome
from verifier.requests import VerdictRequest
from verifier.scoring.chain import weigh
from verifier.serving.publishing import publish
from verifier.store.audits import Answer
from verifier.store.upkeep import Upkeep
from verifier.store.versions import Asset


def gauges(store):
    families = QualityGauges(store, SETTINGS).collect()
    return {
        (s.name.removeprefix("verifier_quality_"), *s.labels.values()): s.value
        for family in families
        for s in family.samples
    }


def test_without_audits_the_rates_are_unknown(newsroom):
    newsroom.decide(20)
    estimates = newsroom.photos().in_force
    assert (estimates.false_positives, estimates.misses) == (None, None)
    shown = gauges(newsroom.store)
    assert shown["audits", "image", "in_force", "PASSED"] == 0
    assert not [name for name, *_ in shown if name in ("false_positive_rate", "miss_rate")]


def test_auditing_everything_gives_the_true_rates(newsroom):
    newsroom.decide(60)
    assert len(newsroom.audit()) == 60
    fp, recall = newsroom.true_rates(weights())
    shown = gauges(newsroom.store)
    assert shown["false_positive_rate", "image", "in_force", "estimate"] == pytest.approx(fp)
    assert shown["miss_rate", "image", "all", "estimate"] == pytest.approx(1 - recall)
    assert shown["last_audit_timestamp_seconds",] > time.time() - 600


def test_a_thickly_audited_past_does_not_drown_a_thinly_audited_present(newsroom):
    newsroom.decide(100, likeness=3, related=True, days_ago=5)
    newsroom.audit(60)
    newsroom.decide(300, likeness=3, related=False)
    assert newsroom.photos().in_force.passes.covered == pytest.approx(0.25)
    newsroom.audit(10)
    rate = newsroom.photos().in_force.false_positives
    assert rate.estimate == pytest.approx(0.75)
    assert rate.high - rate.low > 0.3


def test_the_frame_follows_the_log_across_gaps(newsroom, monkeypatch):
    monkeypatch.setattr(audits, "_EVENTS_A_TRANSACTION", 3)
    newsroom.decide(4)
    with newsroom.store.writing() as session:
        session.of(Upkeep).skip_to(2**50)
    newsroom.decide(4)
    assert len(newsroom.audit()) == newsroom.photos().recent.decisions == 8


def test_old_decisions_leave_the_window(newsroom):
    newsroom.decide(5, likeness=3, related=False, days_ago=20)
    newsroom.audit(3)
    fresh = newsroom.decide(4, likeness=3, related=True)
    with mock.patch("time.time", return_value=time.time() + 15 * 86_400):
        assert newsroom.photos().overall.false_positives is None
        assert {question.id for question in newsroom.audit()} == {d.seq for d in fresh}
        assert newsroom.photos().overall.false_positives.estimate == 0


def test_overrules_are_counted_apart_and_hide_no_mistake(newsroom):
    wrong = newsroom.decide(4, likeness=3, related=False)
    right = newsroom.decide(4, likeness=3, related=True)
    newsroom.give_verdicts(wrong[:2] + right[:1])
    assert newsroom.photos().in_force.false_positives is None
    newsroom.audit()
    newsroom.give_verdicts(wrong[2:3])
    part = newsroom.photos()
    assert (part.overruled_passes, part.overruled_fails) == (3, 0)
    assert (part.in_force.passes.size, part.in_force.false_positives.estimate) == (8, 0.5)


def test_each_version_answers_for_its_own_decisions(desk):
    desk.decide(10, likeness=3, related=True)
    desk.audit()
    with desk.store.writing() as session:
        number = session.versions.add(Asset.WEIGHTS, weights().as_toml().encode(), "ana", "")
        session.versions.activate(Asset.WEIGHTS, number, "ana")
    assert desk.photos().in_force.false_positives is None
    desk.decide(10, likeness=3, related=False, by="v1")
    desk.audit()
    assert desk.photos().in_force.false_positives.estimate == 1
    assert desk.photos().overall.false_positives.estimate == 0.5


def test_an_editor_keeps_a_pair_until_answering_or_leaving_it(newsroom):
    newsroom.decide(5)
    first = newsroom.draw("ana")
    assert newsroom.draw("ana") == first != newsroom.draw("ben")
    with mock.patch("time.time", return_value=time.time() + 3600):
        assert newsroom.draw("cy") == first
    audits.answer(newsroom.store, first.id, "cy", Answer.RELATED)
    audits.answer(newsroom.store, first.id, "cy", Answer.UNSURE)
    for audit in (first.id, 999):
        with pytest.raises(VerifierError, match="never drawn, or another editor"):
            audits.answer(newsroom.store, audit, "ana", Answer.RELATED)
    estimates = newsroom.photos().in_force
    assert estimates.passes.unsure + estimates.fails.unsure == 1
    assert not (estimates.passes.audits or estimates.fails.audits)


def test_editors_drawing_at_once_get_different_pairs(newsroom):
    newsroom.decide(30)
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(newsroom.draw, "abcdefgh"))) == 8
    assert newsroom.photos().recent.decisions == 30


def test_a_hidden_item_is_never_handed_out(newsroom):
    newsroom.decide(3)
    held = newsroom.draw()
    gone = [held.candidate, min({"p0", "p1", "p2"} - {held.candidate})]
    purge(newsroom.store, gone)
    (asked,) = newsroom.audit()
    assert asked.candidate not in gone


def test_only_a_correction_puts_an_audited_pair_up_again(ingest):
    store = ingest.store
    send(ingest, "fire-leeds-1", "fire-leeds-photo")
    first = audits.draw(store, "ana", SETTINGS)
    audits.answer(store, first.id, "ana", Answer.RELATED)
    for at, verdict in enumerate((Outcome.FAILED, None), 1):
        ingest.process([VerdictRequest("test", first.seed, first.candidate, verdict, "ben", at)])
    assert audits.draw(store, "ana", SETTINGS) is None
    send(ingest, {"id": "fire-leeds-photo", "kind": "image", "text": "A man prunes roses in Peru."})
    assert audits.draw(store, "ana", SETTINGS).id > first.id
    (part,) = report(store, SETTINGS).kinds
    assert (part.overall.passes.size, part.overall.fails.size) == (0, 1)
    assert part.overall.false_positives is None


def test_the_rules_and_sources_behind_wrong_passes_are_named(desk):
    desk.decide(3, likeness=1, related=False, source="stock")
    desk.decide(1, likeness=5, related=True, source="stock")
    desk.decide(4, likeness=5, related=True)
    desk.audit()
    with desk.store.reading() as session:
        blame = Blame.of(session, desk.photos().in_force.passes.audits)
    assert [tuple(vars(row).values()) for row in blame.rules] == [("likeness", 3, 1, 5)]
    assert [(s.source, s.wrong, s.audited) for s in blame.sources] == [
        ("stock", 3, 4),
        ("desk", 3, 8),
    ]


def test_a_shift_in_scores_shows_without_audits(newsroom):
    newsroom.decide(10, likeness=-2, days_ago=3)
    newsroom.decide(10, likeness=2, days_ago=3)
    assert ("score_shift", "image") not in gauges(newsroom.store)
    newsroom.decide(1, likeness=-2)
    newsroom.decide(9, likeness=2)
    shown = gauges(newsroom.store)
    assert shown["score_shift", "image"] == pytest.approx(0.4)
    assert [shown["pass_rate", "image", p] for p in ("recent", "baseline")] == [0.9, 0.5]


def test_a_pass_that_was_retracted_leaves_the_rate_and_voids_its_audit(newsroom):
    (retracted,) = newsroom.decide(1, likeness=1, related=False)
    held = newsroom.draw()
    newsroom.decide(3, likeness=3, related=True)
    with newsroom.store.writing() as session:
        publish(session, (), [weigh(retracted, weights(prior=-3), retracted.chain)])
    assert "Not counted" in audits.answer(newsroom.store, held.id, "ana", Answer.UNRELATED)
    last = newsroom.audit()[-1]
    estimates = newsroom.photos().in_force
    assert (estimates.passes.size, estimates.false_positives) == (3, (0, 0, 0))
    assert "is now “unsure”" in audits.answer(newsroom.store, last.id, "ana", Answer.UNSURE)


def test_close_calls_are_audited_more_often_and_count_for_less(desk):
    desk.decide(100, likeness=1, related=False)
    desk.decide(300, likeness=8, related=True)
    asked = desk.audit(60)
    assert sum(not desk.truth[question.candidate] for question in asked) > 22
    assert desk.photos().in_force.false_positives.estimate == pytest.approx(0.25)


def test_overrules_still_count_once_a_replay_agrees_with_them(newsroom):
    wrong = newsroom.decide(2, likeness=1, related=False)
    newsroom.give_verdicts(wrong)
    with newsroom.store.writing() as session:
        publish(session, (), [weigh(d, weights(threshold=2), "v1-0") for d in wrong])
    assert newsroom.photos().overruled_passes == 2
