import pytest
from msgspec.structs import replace

from tests.audit.newsroom import SETTINGS, weights
from verifier.audit.learning import learn
from verifier.audit.preview import effects, flips
from verifier.audit.thresholds import Promise, Shortfall
from verifier.audit.versions import put_in_force
from verifier.model.item import Kind
from verifier.scoring.weights import Weights


def learned(newsroom, start=None, max_fp=None):
    (lesson,) = learn(newsroom.store, start or weights(), SETTINGS, max_fp)
    made = replace(weights(), kinds=weights().kinds | {Kind.IMAGE: lesson.weights})
    return lesson, Weights.parse(made.as_toml())


def test_a_few_hundred_verdicts_help(desk):
    desk.give_verdicts(desk.decide(1500)[:300])
    lesson, made = learned(desk)
    assert (lesson.taught_by, lesson.held_out, lesson.after.fp) == (300, 0, None)
    (old_fp, old_recall), (fp, recall) = desk.true_rates(weights()), desk.true_rates(made)
    assert fp - recall < old_fp - old_recall - 0.03


def test_verdicts_that_are_all_overrules_do_not_turn_the_weights_over(desk):
    desk.give_verdicts([d for d in desk.decide(1500) if d.passed != desk.truth[d.candidate]])
    lesson, made = learned(desk)
    assert lesson.taught_by > 200
    (old_fp, old_recall), (fp, recall) = desk.true_rates(weights()), desk.true_rates(made)
    assert fp - recall < old_fp - old_recall + 0.02


def test_labels_that_made_weights_never_test_them(newsroom):
    made_first = newsroom.decide(80)
    newsroom.audit(40)
    newsroom.give_verdicts(made_first[:20])
    lesson, made = learned(newsroom)
    assert 10 < lesson.held_out < 30
    newsroom.audit()

    (effect,) = effects(newsroom.store, made, SETTINGS)
    assert (effect.left_out, effect.audits) == (lesson.taught_by, 80 - lesson.taught_by)
    assert effects(newsroom.store, weights(), SETTINGS)[0].left_out == 0
    # Nor do they choose a threshold for weights that build on those.
    assert learned(newsroom, made, max_fp=0.2)[0].held_out == effect.audits


def test_max_fp_asks_for_audits_and_then_keeps_its_promise(desk):
    desk.decide(1500)
    desk.audit(30)
    lesson, made = learned(desk, max_fp=0.1)
    assert isinstance(lesson.promise, Shortfall) and lesson.promise.audits > 0
    assert made == Weights.parse(weights().as_toml())
    desk.audit(300)
    lesson, made = learned(desk, max_fp=0.1)
    assert isinstance(lesson.promise, Promise)
    fp, recall = desk.true_rates(made)
    assert fp < 0.1 < desk.true_rates(weights())[0]
    assert lesson.after.recall == pytest.approx(recall, abs=0.1) and recall > 0.2
    assert effects(desk.store, made, SETTINGS)[0].audits == 0


def test_a_preview_lists_flips_and_their_effect_but_spares_verdicts(newsroom):
    newsroom.decide(5, likeness=4, related=True)
    weak = newsroom.decide(3, likeness=1, related=False) + newsroom.decide(
        2, likeness=1, related=True
    )
    newsroom.decide(5, likeness=-4, related=False)
    newsroom.audit()
    newsroom.give_verdicts(weak[-1:])
    stricter = weights(threshold=2.0)
    found = flips(newsroom.store, stricter, None, lambda *_: None)
    assert {flip.after.id for flip in found} == {decision.id for decision in weak[:-1]}
    (effect,) = effects(newsroom.store, stricter, SETTINGS)
    assert (effect.mended, effect.broken) == (3, 2)
    assert effect.before[:2] == pytest.approx((0.3, 1))
    assert effect.after[:2] == pytest.approx((0, 5 / 7))


def test_a_rollback_is_compared_with_the_weights_in_force(newsroom):
    newsroom.decide(5, likeness=4, related=True)
    newsroom.decide(3, likeness=1, related=False)
    newsroom.audit()
    with newsroom.store.writing() as session:
        put_in_force(session, weights(threshold=2.0), "olga", "")
    (effect,) = effects(newsroom.store, weights(), SETTINGS)
    assert (effect.mended, effect.broken) == (0, 3)
    assert (effect.before.fp, effect.after.fp) == pytest.approx((0, 3 / 8))


def test_verdicts_on_audited_pairs_teach_and_do_not_flatter_the_rest(desk):
    made = desk.decide(200)
    desk.audit()
    wrong = [d for d in made if d.passed and not desk.truth[d.candidate]]
    desk.give_verdicts(wrong)
    lesson, _ = learned(desk)
    assert lesson.taught_by > len(wrong)
    assert lesson.before.fp == pytest.approx(desk.true_rates(weights())[0])


def test_two_labels_move_next_to_nothing(desk):
    made = desk.decide(600)
    desk.give_verdicts([d for d in made if d.score > 2 and not desk.truth[d.candidate]][:2])
    assert desk.true_rates(learned(desk)[1]) == pytest.approx(desk.true_rates(weights()), abs=0.01)
