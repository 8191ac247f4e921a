import json

import pytest

from tests.news import send, verifier
from verifier.analysis.english.names import find_names
from verifier.analysis.knowledge.gazetteer import shipped_gazetteer
from verifier.analysis.knowledge.known_names import KnownName, KnownNames, NameKind
from verifier.analysis.page import lay_out
from verifier.errors import VerifierError
from verifier.model.item import Item
from verifier.vocabulary.names.accepted import accepted_names, add_name, remove_name


def agreement(ingest, rule):
    rows = ingest.judge("article", "photo").breakdown
    found = (row for row in rows if row.rule == rule and row.signal.startswith("same"))
    return {evidence.text for row in found if row.score > 0 for evidence in row.evidence}


@pytest.mark.parametrize(
    ("kind", "rule", "name", "alias"),
    [
        (NameKind.PERSON, "people", "Orla Quennell", "Lady Zed"),
        (NameKind.ORGANIZATION, "organizations", "Brantwick Wanderers", "Millermen"),
        (NameKind.PLACE, "places", "Sheffield", "Steelopolis"),
        (NameKind.PLACE, "places", "Quennell Fields", "Zedlands"),
    ],
)
def test_a_running_pipeline_recognises_an_accepted_alias(ingest, store, kind, rule, name, alias):
    article = {"id": "article", "title": f"Crowds gather to cheer for {name} after the parade"}
    photo = {"id": "photo", "kind": "image", "text": f"Fans of {alias} wave flags at the parade."}
    send(ingest, article, photo)
    assert alias not in agreement(ingest, rule)
    with store.writing() as session:
        add_name(session, kind, name, [alias], "ana")
    assert {name, alias} <= agreement(ingest, rule)


def test_aliases_gather_under_one_name_and_can_be_removed(store):
    with store.writing() as session:
        add_name(session, NameKind.PLACE, "New York", ["Gotham"], "ana")
        add_name(session, NameKind.PLACE, "gotham", ["Big Apple", "NEW YORK"], "ana")
        assert accepted_names(session).names == (
            KnownName(NameKind.PLACE, "New York", ("Gotham", "Big Apple")),
        )
        remove_name(session, "gotham", "ana")
        assert accepted_names(session).names[0].aliases == ("Big Apple",)
        remove_name(session, "New York", "ana")
        assert accepted_names(session).names == ()


@pytest.mark.parametrize(
    ("name", "aliases", "cause"),
    [
        ("Gotham", [], "already accepted as the place New York"),
        ("Bruce Wayne", ["Gotham"], "already stands for"),
        ("?!", [], "needs a word"),
        ("x" * 201, [], "at most 200"),
        ("The", [], "every sentence"),
    ],
)
def test_a_name_that_would_mislead_is_refused(store, name, aliases, cause):
    with store.writing() as session:
        add_name(session, NameKind.PLACE, "New York", ["Gotham"], "ana")
        with pytest.raises(VerifierError, match=cause):
            add_name(session, NameKind.PERSON, name, aliases, "ana")


def test_a_name_is_found_only_where_it_is_written_as_one():
    names = KnownNames([KnownName(NameKind.ORGANIZATION, "who", ("apple corps",))])
    text = "Who told the WHO? Apple Corps did, not apple corps or Apple\nCorps."
    assert [text[a:b] for _, (a, b) in names.mentions(text)] == ["WHO", "Apple Corps"]


@pytest.mark.parametrize(
    "text",
    [
        "A wildfire burns near Santa Fe, New Mexico.",
        "Schools close in New York and in West Virginia.",
        "The New York Rangers train in Mexico City.",
        "A play by Virginia Woolf opens on York Road.",
    ],
)
def test_the_longest_name_wins(engine, text):
    accepted = [KnownName(NameKind.PLACE, name) for name in ("mexico", "york", "virginia")]
    page, places = lay_out(Item(id="a", text=text), ()), shipped_gazetteer()
    assert find_names(page, places, KnownNames(accepted)) == find_names(page, places, KnownNames())


def test_a_later_format_is_refused():
    with pytest.raises(VerifierError, match="format"):
        KnownNames.from_bytes(b'{"format": 2, "names": []}')


def test_the_commands_add_and_list(tmp_path):
    verifier("entities", "add", "Leeds", "--kind", "place", "--alias", "Loidis", cwd=tmp_path)
    listed = verifier("entities", "list", "--format", "json", cwd=tmp_path).stdout
    assert json.loads(listed) == {"kind": "place", "name": "Leeds", "aliases": ["Loidis"]}
