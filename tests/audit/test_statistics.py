import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit
from scipy.stats import binom

from verifier.audit.intervals import Share, miss_rate
from verifier.audit.thresholds import Promise, Rescored, Shortfall, choose


@pytest.mark.parametrize("audits", [20, 200])
def test_the_interval_covers_every_true_rate(audits):
    hits = np.arange(audits + 1)
    _, lows, highs = np.array([Share(k / audits, audits).rate() for k in hits]).T
    for truth in np.linspace(0.001, 0.999, 300):
        assert binom.pmf(hits, audits, truth)[(lows <= truth) & (truth <= highs)].sum() > 0.925


def test_200_audits_give_an_interval_under_14_points_wide():
    rates = (Share(k / 200, 200).rate() for k in range(201))
    assert max(rate.high - rate.low for rate in rates) < 0.14


def test_uneven_weights_count_as_fewer_audits():
    assert Share.of([True, False], [3, 1]) == (0.75, 1.6)
    assert Share.of([], []) is None


def test_misses_weigh_each_outcome_by_its_size():
    # 900 related pairs passed, and 100 hide among the 10,000 that failed.
    rate = miss_rate(Share(0.1, 100), 1000, Share(0.01, 100), 10_000)
    assert rate.estimate == pytest.approx(0.1)
    assert rate.low < 0.01 and rate.high > 0.3


shares = st.integers(1, 500).flatmap(lambda n: st.integers(0, n).map(lambda k: Share(k / n, n)))


@settings(derandomize=True, deadline=None, max_examples=50)
@given(shares, st.integers(0, 10**6), shares, st.integers(1, 10**6))
def test_a_miss_rate_lies_within_its_limits(passes, passed, fails, failed):
    rate = miss_rate(passes, passed, fails, failed)
    assert 0 <= rate.low <= rate.estimate <= rate.high <= 1


def stratum(chance, scores, audits, unrelated=None):
    drawn = chance.choice(scores, audits)
    wrong = (
        chance.random(audits) > expit(drawn) if unrelated is None else np.full(audits, unrelated)
    )
    return Rescored(len(scores), scores, drawn, np.ones(audits), wrong)


SCORES = np.random.default_rng(0).normal(0, 4, 4000)
PASSES, FAILS = SCORES[SCORES >= 0], SCORES[SCORES < 0]


def test_thresholds_keep_their_promise():
    chance = np.random.default_rng(1)
    found = [
        choose(stratum(chance, PASSES, 400), stratum(chance, FAILS, 200), 0.05) for _ in range(200)
    ]
    rates = [expit(-SCORES[f.threshold <= SCORES]).mean() for f in found if isinstance(f, Promise)]
    assert len(rates) > 150, "refusing is no way to keep a promise"
    assert sum(rate > 0.05 for rate in rates) <= 10


def test_unaudited_fails_are_taken_to_be_unrelated():
    chance = np.random.default_rng(0)
    flawless = stratum(chance, PASSES, 1000, unrelated=False)
    assert choose(flawless, stratum(chance, FAILS, 0), 0.05).kept < 1.06
    assert choose(flawless, stratum(chance, FAILS, 1000, unrelated=False), 0.05).kept > 1.5


def test_the_audits_asked_for_are_enough():
    def flawless(audits):
        spread = PASSES[np.argsort(PASSES)][np.linspace(0, len(PASSES) - 1, audits).astype(int)]
        passes = Rescored(len(PASSES), PASSES, spread, np.ones(audits), np.zeros(audits, bool))
        return choose(passes, stratum(np.random.default_rng(0), FAILS, 0), 0.05)

    assert flawless(0) == Shortfall(80)
    assert 20 <= (more := flawless(30).audits) <= 60
    assert isinstance(flawless(30 + more), Promise)


def test_no_number_of_audits_mends_scores_that_are_wrong_at_the_top():
    chance = np.random.default_rng(0)
    passes = stratum(chance, PASSES, 300, unrelated=True)
    assert choose(passes, stratum(chance, FAILS, 100), 0.05) == Shortfall(None)
