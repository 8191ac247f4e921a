# ruff: noqa: E501
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from verifier.analysis.knowledge.skos import read_skos, write_skos
from verifier.analysis.knowledge.taxonomy import Subject, Taxonomy
from verifier.errors import VerifierError
from verifier.linguistics.words import terms

TAX = Taxonomy.parse("""
format = 1
[nodes]
"tax" = ["tax"]
"tax > relief" = ["deduct"]
"tax > relief > medical costs" = { terms = ["medical costs"], learned = "medical costs", support = 4 }
"tax > fraud" = { terms = ["fraud"], status = "proposed" }
"tax > fraud > fines" = ["fine"]
""")

TOPICS = """<?xml version="1.0" encoding="utf-8"?>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
    xmlns:skos="http://www.w3.org/2004/02/skos/core#" xmlns:ikos="http://cv.iptc.org/newscodes/ikos/">
  <skos:ConceptScheme rdf:about="urn:x:all"><skos:prefLabel>Topics</skos:prefLabel></skos:ConceptScheme>
  <rdf:Description rdf:about="urn:x:1">
    <skos:prefLabel xml:lang="en-GB">harbours</skos:prefLabel>
    <skos:prefLabel xml:lang="en-US">harbors</skos:prefLabel>
    <skos:prefLabel xml:lang="de">Häfen</skos:prefLabel>
    <skos:narrower><rdf:Description rdf:about="urn:x:2"/></skos:narrower>
  </rdf:Description>
  <skos:Concept rdf:about="urn:x:2">
    <skos:prefLabel xml:lang="en-GB">moorings</skos:prefLabel>
    <ikos:retired>2020-01-01</ikos:retired>
  </skos:Concept>
  <skos:Concept rdf:about="urn:x:3">
    <skos:prefLabel xml:lang="en-GB">ferry</skos:prefLabel>
    <skos:altLabel xml:lang="en-GB">car ferry</skos:altLabel>
    <skos:broader rdf:resource="urn:x:2"/>
  </skos:Concept>
</rdf:RDF>"""
PREFIX = "@prefix s: <http://www.w3.org/2004/02/skos/core#> .\n"


def mentioned(text):
    return {path[-1] for path, _, _ in TAX.mentions(terms(text))}


def saved(folder, name, text):
    (folder / name).write_text(text, "utf-8")
    return folder / name


def test_a_learned_node_counts_only_beside_its_parent():
    assert mentioned("Medical costs rose.") == set()
    assert mentioned("Deducting a medical cost") == {"relief", "medical costs"}


def test_proposals_match_nothing_and_outdate_no_profile():
    assert mentioned("A fine for tax fraud") == {"tax"}
    assert TAX.proposals() == [("tax", "fraud")]
    assert TAX.digest == Taxonomy(TAX.in_force).digest


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.text(max_size=20), st.text(max_size=20))
def test_any_wording_survives_the_file(wording, origin):
    node = Subject(terms=[wording], examples=[origin], labels={origin: [wording]})
    assert Taxonomy.parse(Taxonomy({("a",): node}).as_toml()).nodes == {("a",): node}


@pytest.mark.parametrize(
    ("line", "cause"),
    [('"a > b" = []', "no parent"), ('"a > " = []', "1 to 200"), ("a = { term = [] }", "term")],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, line, cause):
    with pytest.raises(VerifierError, match=cause):
        Taxonomy.load(saved(tmp_path, "t.toml", f"format = 1\n[nodes]\n{line}"))


def test_skos_keeps_languages_and_drops_retired_concepts(tmp_path):
    french = saved(tmp_path, "fr.ttl", f'{PREFIX}<urn:x:3> s:prefLabel "bac"@fr .')
    files = [saved(tmp_path, "topics.rdf", TOPICS), french]
    tree = read_skos(files)
    assert {path: node.terms for path, node in tree.nodes.items()} == {
        ("harbours",): ("harbours", "harbors"),
        ("harbours", "ferry"): ("ferry", "car ferry"),
    }
    assert tree.nodes["harbours", "ferry"].labels["fr"] == ("bac",)
    assert list(read_skos(files, "de").nodes) == [("Häfen",), ("Häfen", "ferry")]
    assert read_skos([saved(tmp_path, "again.ttl", write_skos(tree))]).nodes == tree.nodes


@pytest.mark.parametrize(("name", "syntax"), [("t.ttl", "turtle"), ("t.rdf", "xml")])
@pytest.mark.parametrize("tree", [TAX, Taxonomy.load()], ids=["tax", "shipped"])
def test_skos_keeps_what_is_in_force(tmp_path, tree, name, syntax):
    def facts(nodes):
        return {path: (set(n.terms), n.learned, n.support) for path, n in nodes.items()}

    again = read_skos([saved(tmp_path, name, write_skos(tree, syntax))])
    assert facts(again.nodes) == facts(tree.in_force)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("t.ttl", "not turtle", "Cannot read"),
        ("t.rdf", "<a", "Cannot read"),
        ("t.jsonld", "{}", "must end in"),
        ("t.ttl", PREFIX, "no SKOS concept"),
        (
            "t.ttl",
            f'{PREFIX}<x:a> s:prefLabel "a"; s:broader <x:b>. <x:b> s:prefLabel "b"; s:broader <x:a>.',
            "cycle",
        ),
    ],
)
def test_bad_skos_is_refused(tmp_path, name, text, cause):
    with pytest.raises(VerifierError, match=cause):
        read_skos([saved(tmp_path, name, text)])


def test_an_xml_entity_reads_no_file(tmp_path):
    secret = saved(tmp_path, "secret.txt", "hidden")
    doctype = f'<!DOCTYPE r [<!ENTITY e SYSTEM "{secret.as_uri()}">]><rdf:RDF '
    text = TOPICS.replace("<rdf:RDF ", doctype).replace(">ferry<", ">ferry&e;<")
    assert "hidden" not in read_skos([saved(tmp_path, "t.rdf", text)]).as_toml()
