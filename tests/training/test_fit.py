from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit

from verifier.errors import VerifierError
from verifier.model.item import Kind
from verifier.rule import AGAINST, FOR, Signal
from verifier.training.evaluate import figures
from verifier.training.figures import Figures
from verifier.training.fit import fit
from verifier.training.measurements import Measurements

SIGNALS = {"a.overlap": FOR, "b.clash": AGAINST, "c.unseen": Signal("against", kin="b.clash")}


def simulated(kind=Kind.ARTICLE, size=4000, seed=0):
    """Pairs whose true log-odds are -2 + 5 * overlap - 3 * clash."""
    random = np.random.default_rng(seed)
    overlap, clash = random.random(size), np.where(random.random(size) < 0.3, 1.0, np.nan)
    relevant = random.random(size) < expit(-2 + 5 * overlap - 3 * np.nan_to_num(clash))
    values = {"a.overlap": overlap, "b.clash": clash, "c.unseen": np.full(size, np.nan)}
    return Measurements("simulated", kind, values, relevant, np.zeros(size, bool))


@pytest.fixture(scope="module")
def weights():
    return fit([simulated()], SIGNALS)


def test_fitting_recovers_the_true_log_odds(weights):
    article = weights.kinds[Kind.ARTICLE]
    assert article.prior + article.curves["a.overlap"].at(0.5) == pytest.approx(0.5, abs=0.3)
    assert article.curves["b.clash"].at(1) == pytest.approx(-3, abs=0.4)
    assert figures(simulated(seed=1), weights).ece < 0.03


def test_unseen_signals_and_kinds_borrow_and_say_so(weights):
    curves = weights.kinds[Kind.ARTICLE].curves
    assert curves["c.unseen"].points == curves["b.clash"].points
    assert (curves["c.unseen"].borrowed_from, curves["b.clash"].borrowed_from) == (
        "article: b.clash",
        None,
    )
    assert weights.kinds[Kind.BLOG].borrowed_from is Kind.ARTICLE


def test_leaving_out_a_useful_rule_costs_accuracy(weights):
    table = simulated(seed=2)
    assert figures(table, weights, without_rule="b").fp80 > figures(table, weights).fp80 + 0.05


def test_pairs_of_one_label_cannot_be_fitted():
    table = simulated()
    with pytest.raises(VerifierError, match="both relevant and irrelevant"):
        fit([table.subset(table.relevant)], SIGNALS)


def test_figures_on_a_worked_example():
    relevant = np.array([1, 1, 0, 1, 1, 0, 1], bool)
    scores = np.arange(3.0, -4, -1)
    result = Figures.of(relevant, scores, scores >= 1)
    assert (result.fp80, result.fp, result.recall, result.f1) == pytest.approx(
        (0.2, 1 / 3, 0.4, 0.5)
    )


def test_a_signal_that_says_nothing_earns_nothing():
    table = simulated()
    # It runs the wrong way, so any points would be a floor's.
    table.values["d.idle"] = np.where(table.relevant, np.nan, 1.0)
    curves = fit([table], SIGNALS | {"d.idle": FOR}).kinds[Kind.ARTICLE].curves
    assert not any(map(any, curves["d.idle"].by_length))


def test_a_value_is_weighed_by_how_much_text_there_is():
    brief = simulated(seed=3)
    brief.values["prior.article"] = np.ones(len(brief))
    brief.values["a.overlap"] = np.random.default_rng(4).random(len(brief))
    curve = fit([simulated(), brief], SIGNALS).kinds[Kind.ARTICLE].curves["a.overlap"]
    assert curve.at(1, brevity=1) < 1 < 4 < curve.at(1, brevity=0)


def test_other_languages_are_calibrated_and_leave_english_as_it_is(weights):
    """Across languages the overlap reads 0.2 too high, which costs one point."""
    across = simulated(size=2000, seed=3)
    across.values["a.overlap"] += 0.2
    across = across.subset(across.values["a.overlap"] < 1)
    across.values["languages.across"] = np.ones(len(across))
    english = simulated()
    english.values["languages.across"] = np.full(len(english), np.nan)
    signals = SIGNALS | {"languages.across": Signal("against", knots=(0, 1))}
    curves = fit([english, across], signals).kinds[Kind.ARTICLE].curves
    assert curves["languages.across"].at(1) == pytest.approx(-1, abs=0.3)
    assert curves["a.overlap"] == weights.kinds[Kind.ARTICLE].curves["a.overlap"]


def test_the_threshold_keeps_the_share_of_wrong_pairs_low_on_other_pairs():
    def clean(seed):
        table = simulated(seed=seed)
        chances = expit(-12 + 20 * table.values["a.overlap"])
        return replace(table, relevant=np.random.default_rng(seed + 9).random(len(table)) < chances)

    found = figures(clean(2), fit([clean(0), clean(1)], SIGNALS))
    assert 0.03 < found.fp < 0.07 and found.recall > 0.8
