"""What holds for every decision, checked on all pairs of the sample."""

import math
import random
from itertools import combinations
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.news import ITEMS, record
from verifier.audit.opinions import measurements
from verifier.errors import VerifierError
from verifier.model.profile import fields_of
from verifier.retrieval.collection import Collection
from verifier.scoring.chain import weigh
from verifier.scoring.registry import signals_of
from verifier.scoring.weights import Curve, Weights

SEEDS = [key for key, item in ITEMS.items() if item.kind.is_seed]


@pytest.fixture(scope="module")
def collection(engine):
    return Collection(map(record, ITEMS), engine.analyzer)


@pytest.fixture(scope="module")
def decisions(engine, collection):
    pairs = [(seed, other) for seed in SEEDS for other in ITEMS if seed != other]
    return {pair: engine.chain.judge(collection.pair(*pair)) for pair in pairs}


def test_the_breakdown_adds_up_to_the_score(decisions):
    for decision in decisions.values():
        assert math.isclose(
            sum(row.score for row in decision.breakdown), decision.score, abs_tol=1e-9
        )
        assert decision.passed == (decision.score >= decision.threshold)
        assert all(row.reason for row in decision.breakdown)


def test_evidence_is_the_stored_text_at_its_offsets(decisions):
    for (seed, candidate), decision in decisions.items():
        fields = {"seed": fields_of(ITEMS[seed]), "candidate": fields_of(ITEMS[candidate])}
        for span in (span for row in decision.breakdown for span in row.evidence):
            assert fields[span.side][span.field][span.start : span.end] == span.text != ""


def test_two_items_of_one_kind_score_the_same_either_way_round(decisions):
    for a, b in combinations(SEEDS, 2):
        if ITEMS[a].kind == ITEMS[b].kind:
            assert (decisions[a, b].score, decisions[a, b].id) == (
                decisions[b, a].score,
                decisions[b, a].id,
            )


def test_ids_sources_and_order_do_not_matter(engine, decisions):
    items = [
        item.model_copy(update={"id": item.id[::-1], "source": "x"}) for item in ITEMS.values()
    ]
    random.Random(3).shuffle(items)
    disguised = Collection(map(record, items), engine.analyzer)
    for seed, candidate in list(decisions)[::7]:
        decision = engine.chain.judge(disguised.pair(seed[::-1], candidate[::-1]))
        assert decision.score == decisions[seed, candidate].score


def test_every_shipped_curve_is_centred_and_runs_its_signals_way(engine):
    for weights in engine.chain.weights.kinds.values():
        for name, signal in signals_of(engine.chain.rules).items():
            curve = weights.curves[name]
            assert curve.at(signal.neutral) == curve.at(signal.neutral, brevity=1) == 0
            for points in curve.by_length:
                way = {"for": 1, "against": -1}[signal.speaks]
                assert (points[-1] - points[0]) * way >= 0, name


def test_a_breakdown_s_values_are_all_that_weighing_needs(engine, decisions):
    weights = engine.chain.weights
    for kind in {decision.kind for decision in decisions.values()}:
        made = [decision for decision in decisions.values() if decision.kind is kind]
        scores = measurements(kind, made, [False] * len(made)).scores(weights)
        assert scores == pytest.approx([decision.score for decision in made], abs=0.005)


def test_text_between_brief_and_full_gets_a_blend():
    curve = Curve((0.0, 1.0), (0.0, 4.0), brief_points=(0.0, 2.0))
    assert [curve.at(0.5, brevity) for brevity in (0, 0.5, 1)] == [2, 1.5, 1]


def test_weights_of_format_1_still_tell_the_sample_s_stories_apart(engine, decisions):
    old = Weights.load(Path(__file__).with_name("weights-format-1.toml"))
    assert Weights.parse(old.as_toml()) == old
    passed = {pair for pair, decision in decisions.items() if decision.passed}
    under_old = {pair for pair, decision in decisions.items() if weigh(decision, old, "").passed}
    assert len(passed & under_old) >= 0.9 * len(passed | under_old)


NUMBERS = st.floats(-100, 100)


@settings(derandomize=True)
@given(st.lists(NUMBERS, min_size=1, unique=True), st.data(), NUMBERS, NUMBERS)
def test_a_curve_is_monotone_and_stays_within_its_points(values, data, x, y):
    points = sorted(data.draw(st.lists(NUMBERS, min_size=len(values), max_size=len(values))))
    curve = Curve(tuple(sorted(values)), tuple(points))
    low, high = curve.at(min(x, y)), curve.at(max(x, y))
    assert points[0] - 1e-9 <= low <= high + 1e-9 <= points[-1] + 2e-9


def test_weights_survive_their_file(engine):
    assert Weights.parse(engine.chain.weights.as_toml()) == engine.chain.weights


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("format = 3", "format = 4", "format"),
        ("most_seeds =", "most_sedes =", "most_sedes"),
        ("most_seeds = ", "most_seeds = -", "most_seeds"),
        ("prior =", "priar =", "priar"),
        ("[0.0, ", "[9e5, ", "curve"),
    ],
)
def test_a_bad_weights_file_is_refused_with_its_cause(engine, tmp_path, old, new, cause):
    path = tmp_path / "weights.toml"
    path.write_text(engine.chain.weights.as_toml().replace(old, new))
    with pytest.raises(VerifierError, match=cause):
        Weights.load(path)
