import json

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from tests.news import verifier
from tests.vocabulary.made_up import NOUNS, parsed, reports, term_map
from verifier.analysis.knowledge.taxonomy import Taxonomy
from verifier.analysis.knowledge.term_map import TermMap
from verifier.errors import VerifierError
from verifier.vocabulary.terms.arcs import uses_in
from verifier.vocabulary.terms.concepts import Concepts
from verifier.vocabulary.terms.learner import gather, learn_map
from verifier.vocabulary.terms.tagging import Tagger

SICK = ("health", "disease")


def test_a_noun_has_arcs_both_ways_and_bi_arcs():
    uses = {use.term: use for use in uses_in(parsed("Crews fought the huge forest fires."))}
    assert list(uses) == ["crew", "forest", "fire", "forest fire"]
    assert {"dobj<fight", "amod>huge", "dobj<fight nsubj>crew"} <= set(uses["fire"].arcs)
    assert "compound>forest" in set(uses["fire"].arcs) - set(uses["forest fire"].arcs)
    assert uses["forest fire"].span == (22, 34)


def test_inner_cells_have_six_neighbours():
    neighbours = np.isclose(cdist(term_map().positions, term_map().positions), 1).sum(axis=1)
    assert neighbours.max() == 6


def test_terms_of_one_class_lie_closer_than_those_of_two():
    def places(name):
        rows = [term_map().rows[noun] for noun in NOUNS[name] if noun in term_map().rows]
        return term_map().positions[term_map().cells[rows]]

    illness, weather = places("illness"), places("weather")
    assert cdist(illness, illness).mean() < cdist(illness, weather).mean() / 2


def test_a_cell_takes_the_narrowest_concept_that_has_enough_terms():
    known = {noun: (*SICK, noun) for noun in NOUNS["illness"][:-1]}
    found = Concepts(term_map(), known).of_cells()[term_map().cells[term_map().rows["croup"]]]
    assert found.concept == SICK
    assert set(found.witnesses) <= set(known)


def test_without_known_terms_no_cell_has_a_concept():
    assert not any(Concepts(term_map(), {}).of_cells())


def test_text_is_tagged_by_the_taxonomy_by_the_map_and_by_its_own_arcs():
    text = "The hurricane and the deluge ended. Doctors treated the chronic lurgy with new drugs."
    taxonomy = Taxonomy.load()
    tags = {text[slice(*t.span)]: t for t in Tagger(term_map(), taxonomy).tag(text, parsed(text))}
    assert tags["hurricane"].cell is None
    assert tags["deluge"].concept[0] == tags["hurricane"].concept[0]
    assert "lurgy" not in term_map().rows
    assert tags["lurgy"].concept[0] == "health"


def test_a_map_survives_storage_and_holds_no_sentence():
    content = term_map().to_bytes()
    assert TermMap.from_bytes(content).cells.tolist() == term_map().cells.tolist()
    assert b"battered the" not in content
    with pytest.raises(VerifierError, match="Cannot use the term map"):
        TermMap.from_bytes(content[:-9])


def test_too_little_text_is_a_clear_error():
    with pytest.raises(VerifierError, match="too little text"):
        learn_map(gather([("a", parsed("A storm hit the coast."))]))


def test_the_commands_learn_propose_and_tag(tmp_path):
    def concepts(*arguments):
        done = verifier("terms", *arguments, "--format", "json", cwd=tmp_path)
        assert done.returncode == 0, done.stderr
        return {row["term"]: row["concept"] for row in map(json.loads, done.stdout.splitlines())}

    (tmp_path / "news.jsonl").write_text("\n".join(map(json.dumps, reports())))
    assert "Version 1 is active" in verifier("terms", "learn", "news.jsonl", cwd=tmp_path).stderr
    proposed = concepts("propose")
    assert proposed["croup"].startswith("health")
    assert "cancer" not in proposed
    assert concepts("tag", "She has the croup.") == {"croup": proposed["croup"]}
