import json
import random

import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.news import send, verifier
from tests.vocabulary.made_up import VERBS, WORDS, concept_of, passage, senses, texts
from verifier.analysis.knowledge.senses import MOST_SENSES, Senses
from verifier.analysis.knowledge.word_space import spaced_words
from verifier.errors import VerifierError
from verifier.vocabulary import review
from verifier.vocabulary.senses.deconvolution import unmix
from verifier.vocabulary.senses.learner import learn_senses
from verifier.vocabulary.senses.network import Network
from verifier.vocabulary.senses.soft_groups import soft_groups
from verifier.vocabulary.texts import given_texts, stored_texts

BY_THE_RIVER = "A heron stood on the bank among the reeds as a canoe went upstream"
IN_TOWN = "The bank raised the interest on every loan, mortgage and overdraft"


def concept_in(model, text, word):
    reading = model.read(text)
    (at,) = np.flatnonzero(reading.rows == model.row_of(word))
    return model.semantic.parts[reading.chosen[at]]


def test_a_word_of_two_subjects_is_a_mixture_of_both():
    first, second = senses().semantic.of(senses().row_of("Bank"))[:2]
    subjects = [s for sense in (first, second) for s in WORDS if sense.words[-1] in WORDS[s][1:]]
    assert sorted(subjects) == ["money", "river"]
    assert second.share > 0.3


def test_context_picks_the_sense():
    assert concept_in(senses(), BY_THE_RIVER, "bank") == concept_of("river")
    assert concept_in(senses(), IN_TOWN, "bank") == concept_of("money")


def test_every_mixture_is_a_distribution_over_a_few_exemplars():
    for row in range(1, len(senses().space.words)):
        mixture = senses().semantic.of(row)
        assert 1 <= len({sense.exemplar for sense in mixture}) == len(mixture) <= MOST_SENSES
        assert sum(sense.share for sense in mixture) == pytest.approx(1, abs=1e-4)


def test_syntactic_exemplars_tell_verbs_from_nouns():
    def likes(word):
        return {w for role in senses().syntactic.of(senses().row_of(word)) for w in role.words}

    assert likes("found") <= set(VERBS)
    assert likes("heron")
    assert likes("heron").isdisjoint(VERBS)


def test_unmixing_recovers_a_recipe():
    exemplars = np.array([[0.5, 0.5, 0], [0, 0.2, 0.8]], np.float32)
    assert unmix(np.array([[0.75, 0.25]]) @ exemplars, exemplars)[0] == pytest.approx(
        [0.75, 0.25], abs=0.01
    )


def test_another_script_is_learned_as_well():
    hindi = str.maketrans({chr(97 + n): f"{chr(0x915 + n)}\u093f" for n in range(26)})
    model = learn_senses(text.lower().translate(hindi) for text in texts())
    bank = "bank".translate(hindi)
    picks = {concept_in(model, t.lower().translate(hindi), bank) for t in (BY_THE_RIVER, IN_TOWN)}
    assert len(picks) == 2


def test_the_same_texts_give_the_same_model_and_it_survives_storage():
    assert Senses.from_bytes(learn_senses(texts()).to_bytes()).digest == senses().digest


@pytest.mark.parametrize("change", [{"format": 2}, {"packed_senses": b"junk"}, {"space": {}}])
def test_a_damaged_or_later_model_is_refused(change):
    content = msgspec.msgpack.encode(msgspec.msgpack.decode(senses().to_bytes()) | change)
    with pytest.raises(VerifierError, match="Cannot use the word senses"):
        Senses.from_bytes(content)


@pytest.mark.parametrize("few", [[], [""], ["one two three"] * 50])
def test_too_little_text_is_a_clear_error(few):
    with pytest.raises(VerifierError, match="too little text"):
        learn_senses(few)


def test_a_word_of_one_text_alone_is_not_kept():
    assert b"quennell" not in learn_senses([*texts(), "Quennell " * 50]).to_bytes()


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.sampled_from(["bank", "İ", "loan", "heron"]) | st.text(max_size=4)))
def test_any_text_is_read_with_true_spans_and_probabilities(words):
    text, model = " ".join(words), senses()
    reading = model.read(text)
    found = [spaced_words(text[start:end])[0] for start, end in reading.spans]
    assert found == [model.space.words[row] for row in reading.rows]
    assert np.allclose(reading.odds.sum(axis=1), 1)


def test_summaries_are_alike_without_a_word_in_common():
    river, money = senses().summary("otter trout willow"), senses().summary("cashier vault debt")
    assert senses().summary("heron canoe reeds") @ river > 0.8 > 0.2 > river @ money


def test_concepts_that_share_a_word_are_linked():
    strengths = {
        link.concept: link.strength for link in Network(senses()).links(concept_of("river"))
    }
    assert strengths[concept_of("money")] > strengths.get(concept_of("sport"), 0)


def test_a_document_of_two_subjects_is_in_two_groups():
    chance = random.Random(2)
    documents = [passage("sport", chance) + passage("health", chance), "", *texts()[:40]]
    groups = soft_groups(senses(), np.array(list(map(senses().summary, documents))), 4)
    assert [sum(row in group.members for group in groups) for row in range(4)] == [2, 0, 1, 1]


def test_activated_senses_show_in_a_running_pipelines_breakdown(ingest, store):
    def findings(candidate):
        rows = ingest.judge("river", candidate).breakdown
        return {row.signal: row for row in rows if row.rule == "senses"}

    send(
        ingest,
        {"id": "river", "title": BY_THE_RIVER},
        {"id": "town", "kind": "image", "text": IN_TOWN},
        {"id": "otter", "kind": "image", "text": "An otter eats a trout in the mud of the bank"},
    )
    with store.writing() as session:
        number = review.propose_senses(session, senses(), "", "ana")
    assert findings("town") == {}
    with store.writing() as session:
        review.accept_senses(session, str(number), "ana")
    assert list(findings("otter")) == ["same_sense"]
    assert list(findings("town")) == ["other_sense"]
    assert [evidence.text for evidence in findings("town")["other_sense"].evidence] == ["bank"] * 2


def test_learners_read_nothing_withdrawn_or_embargoed(ingest, store, tmp_path):
    items = [
        {"id": "open", "title": BY_THE_RIVER},
        {"id": "later", "title": IN_TOWN, "embargoed_until": "2999-01-01T00:00:00Z"},
        {"id": "held", "title": "A withheld report on the derby", "status": "withheld"},
    ]
    send(ingest, *items)
    (file := tmp_path / "items.jsonl").write_text("\n".join(map(json.dumps, items)))
    assert [text.item for text in stored_texts(store)] == ["open"]
    assert [text.item for text in given_texts([str(file)], pytest.fail)] == ["open"]


def test_the_commands_learn_from_plain_text_and_show_the_result(tmp_path):
    def rows(*arguments):
        done = verifier("senses", *arguments, "--format", "json", cwd=tmp_path)
        assert done.returncode == 0, done.stderr
        return [json.loads(line) for line in done.stdout.splitlines()]

    (tmp_path / "texts.txt").write_text("\n".join(texts()))
    assert (
        "Version 1 awaits review" in verifier("senses", "learn", "texts.txt", cwd=tmp_path).stderr
    )
    assert {row["kind"] for row in rows("show", "bank")} == {"semantic", "syntactic"}
    assert {r["word"]: r["concept"] for r in rows("tag", IN_TOWN)}["bank"] == concept_of("money")
    assert rows("summary", BY_THE_RIVER)[0]["concepts"][0]["concept"] == concept_of("river")
    assert concept_of("money") in {row["linked"] for row in rows("network", "heron")}
    assert len({row["group"] for row in rows("groups", "texts.txt", "--count", 4)}) == 4
