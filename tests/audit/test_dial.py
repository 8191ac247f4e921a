from tests.audit.newsroom import SETTINGS, weights
from verifier.audit.audits import update_frame
from verifier.audit.dial import dial
from verifier.audit.versions import put_in_force
from verifier.model.item import Kind


def points_of(desk):
    update_frame(desk.store)
    with desk.store.reading() as session:
        return {point.threshold: point for point in dial(session, Kind.IMAGE, SETTINGS)}


def activate(desk, threshold):
    with desk.store.writing() as session:
        put_in_force(session, weights(threshold=threshold), "olga", "")


def test_audits_correct_what_the_scores_expect_and_outlive_a_new_threshold(newsroom):
    activate(newsroom, 0.0)
    newsroom.decide(400, by="v1")
    before = points_of(newsroom)
    assert not any(point.wrong or point.kept for point in before.values())
    assert before[0].is_in_force and before[0].audits is None and before[3].audits > 0
    assert before[0].expected_wrong > before[2].expected_wrong
    assert before[0].expected_kept == 1 > before[2].expected_kept

    newsroom.audit(120)
    activate(newsroom, 2.0)
    after, recall = points_of(newsroom), newsroom.true_rates(weights(threshold=2.0))[1]
    for threshold in (1, 2, 4):
        point, truth = after[threshold], newsroom.true_rates(weights(threshold=threshold))
        assert point.wrong.low <= truth[0] <= point.wrong.high
        assert point.kept.low <= truth[1] / recall <= point.kept.high
