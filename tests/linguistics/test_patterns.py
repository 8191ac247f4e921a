from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

from verifier.linguistics.patterns import Description, lattice

PHRASES = st.lists(st.sampled_from("abcde"), min_size=1, max_size=5).map(tuple)
DESCRIPTIONS = st.lists(PHRASES, max_size=4).map(Description.of)
LENGTHS = st.integers(1, 4)
quick = settings(max_examples=100, derandomize=True, deadline=None)


def described(*phrases):
    return Description.of(tuple(phrase.split()) for phrase in phrases)


def concepts(top):
    return [top, *(below for branch in top.branches for below in concepts(branch))]


def test_the_meet_is_the_maximal_common_phrases():
    met = described("big car bomb", "old capital").meet(
        described("car suicide bomb", "capital old")
    )
    assert met.maximal() == {("car", "bomb"), ("old",), ("capital",)}


@quick
@given(DESCRIPTIONS, DESCRIPTIONS, DESCRIPTIONS)
def test_the_meet_is_a_semilattice_operation(a, b, c):
    assert a.meet(a) == a
    assert a.meet(b) == b.meet(a)
    assert a.meet(b).meet(c) == a.meet(b.meet(c))
    assert (a <= b) == (a.meet(b) == a)


@quick
@given(DESCRIPTIONS, DESCRIPTIONS)
def test_maximal_phrases_lose_nothing(a, b):
    met = a.meet(b)
    assert Description.of(met.maximal()) == met
    assert all(Description.of(met.maximal() - {phrase}) != met for phrase in met.maximal())


@quick
@given(DESCRIPTIONS, DESCRIPTIONS, LENGTHS)
def test_the_projection_is_monotone_contractive_and_idempotent(a, b, length):
    assert a.meet(b).projected(length) <= a.projected(length)
    assert a.projected(length) <= a
    assert a.projected(length).projected(length) == a.projected(length)


@quick
@given(st.lists(DESCRIPTIONS, min_size=1, max_size=6))
def test_without_bounds_the_lattice_has_every_concept_once(texts):
    everyone = tuple(range(len(texts)))

    def closure(members):
        shared = Description.meet(*(texts[place] for place in members))
        return tuple(place for place in everyone if shared <= texts[place])

    groups = (group for size in range(2, len(texts)) for group in combinations(everyone, size))
    found = concepts(lattice(texts, most_concepts=100, most_branches=100))
    assert sorted(c.members for c in found) == sorted({everyone, *map(closure, groups)})


def test_the_bounds_hold_where_the_lattice_is_exponential():
    texts = [described(*(f"w{word}" for word in range(40) if word != n)) for n in range(40)]
    found = concepts(lattice(texts, most_concepts=20, most_branches=4))
    assert len(found) == 20
    assert max(len(concept.branches) for concept in found) == 4
