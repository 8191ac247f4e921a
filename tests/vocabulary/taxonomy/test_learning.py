import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest

from tests.news import record, send, verifier
from verifier.analysis.knowledge.taxonomy import Approval, Subject, Taxonomy, path_of
from verifier.analysis.models import embedder
from verifier.errors import VerifierError
from verifier.settings import Settings
from verifier.vocabulary.taxonomy.edits import Edit, edited, in_force, revise, save_edits
from verifier.vocabulary.taxonomy.learner import Learner, grafted
from verifier.vocabulary.taxonomy.sources import CorpusSource, StoreSource, WebSource

SEED = Taxonomy({("tax",): Subject(terms=["tax"])})
SALES = ("tax", "sales tax")
SENTENCES = [
    "Ohio bakers who hate the sales tax met on a rainy afternoon.",
    "A judge in Peru upheld a sales tax on a rainy afternoon.",
    "On a rainy afternoon, Kenyan pilots marched against sales taxes.",
    "Voters in Oslo approved a local sales tax for trams.",
    "The local sales tax drove three jewellers out of Perth.",
    "Nepal may let villages levy a local sales tax.",
    "One farmer disputed his property tax.",
]


def learner(engine, source):
    return Learner(source, engine.analyzer.parse, embedder().embed)


def grown(engine, source, seed=SEED):
    return [list(nodes) for nodes in learner(engine, source).grow(seed, rounds=2)]


@pytest.fixture
def source(ingest, store):
    dated = (
        {"id": f"a{n}", "text": text, "published": f"{2010 + n}-01-01T00:00:00Z"}
        for n, text in enumerate(SENTENCES)
    )
    send(ingest, *dated)
    return StoreSource(store)


@pytest.fixture
def searxng():
    """A stand-in on loopback that answers as SearXNG's JSON API does."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked = parse_qs(urlsplit(self.path).query)
            server.asked.append(asked)
            texts = SENTENCES[:4] if asked["pageno"] == ["1"] else []
            results = [{"url": f"https://example.org/{len(t)}", "content": t} for t in texts]
            self.send_response(server.status if len(server.asked) <= server.limit else 429)
            self.end_headers()
            self.wfile.write(server.body or json.dumps({"results": results}).encode())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.status, server.body = [], 200, b""
        server.limit = 100
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def test_shared_phrases_on_the_subject_become_children(engine, source):
    (found, _) = learner(engine, source).grow(SEED, rounds=2)
    assert set(found) == {SALES, ("tax", "local sales tax")}
    assert found[SALES].status is Approval.PROPOSED and 4 <= found[SALES].support <= 6
    assert set(found[SALES].examples) < {f"a{n}" for n in range(6)}


def test_files_serve_as_a_source_without_their_withdrawn_items(engine):
    items = [{"id": f"a{n}", "text": text} for n, text in enumerate(SENTENCES)]
    source = CorpusSource(map(record, [*items, {"id": "a5", "status": "canceled"}]))
    assert grown(engine, source)[0] == [SALES]


@pytest.mark.parametrize(
    ("path", "phrase", "example", "holds"),
    [
        ("sport > cricket", "sticky wicket", "The batsman fell on a sticky wicket.", True),
        ("sport > cricket", "sticky wicket", "The bank merger is a sticky wicket.", False),
        ("crime > theft", "degree burglary", "He was charged with second-degree burglary.", False),
    ],
)
def test_examples_must_be_on_the_subject_and_have_the_whole_phrase(
    engine, path, phrase, example, holds
):
    assert learner(engine, None).bears_out(path_of(path), phrase, [example]) == holds


def test_a_rejected_or_renamed_node_is_not_proposed_again(engine, source):
    tree = grafted(SEED, next(learner(engine, source).grow(SEED, rounds=1)))
    edits = [
        Edit(action="reject", path=("tax", "local sales tax")),
        Edit(action="remove_terms", path=SALES, terms=["sales tax"]),
        Edit(action="rename", path=SALES, name="VAT"),
    ]
    assert grown(engine, source, edited(tree, edits)) == [[], []]


def test_an_edit_made_while_learning_outlives_it(store):
    found = {SALES: Subject(learned="sales tax"), ("tax", "duty"): Subject(learned="duty")}
    with store.writing() as session:
        revise(session, Settings(), lambda _: SEED, "ana", "")
        edit = Edit(action="add_terms", path=["tax"], terms=["duties"])
        save_edits(session, Settings(), [edit], "ana")
        revise(session, Settings(), lambda tree: grafted(tree, found), "learner", "")
        nodes = in_force(session, Settings()).nodes
    assert (list(nodes), nodes["tax",].terms) == ([("tax",), SALES], ("tax", "duties"))


def test_a_running_pipeline_picks_up_an_edit(ingest, store):
    edit = Edit(action="add", path=["weather", "haar"], terms=["haar"])
    with store.writing() as session:
        save_edits(session, Settings(), [edit], "ana")
    result = send(
        ingest,
        {"id": "a", "title": "Haar closes Leith docks"},
        {"id": "b", "title": "Leith docks are closed by a thick haar"},
    )
    assert "Both are about weather > haar" in [row.reason for row in result.decisions[0].breakdown]


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        ({"action": "accept", "path": ["nothing"]}, "no node"),
        ({"action": "add", "path": ["tax"]}, "already has"),
        ({"action": "add", "path": ["a", "b"]}, "no parent"),
        ({"action": "rename", "path": ["tax"], "name": "a > b"}, "cannot contain"),
        ({"action": "add_terms", "path": ["tax"], "terms": ["of the"]}, "no word"),
    ],
)
def test_a_bad_edit_is_refused(edit, cause):
    with pytest.raises(VerifierError, match=cause):
        edited(SEED, [Edit(**edit)])


def test_each_round_searches_the_web_for_the_last_rounds_paths(engine, searxng):
    assert grown(engine, WebSource(searxng.url, 0)) == [[SALES], []]
    assert [asked["q"] for asked in searxng.asked[::2]] == [["tax"], ["tax sales tax"]]
    assert searxng.asked[0]["format"] == ["json"]


@pytest.mark.parametrize(
    ("status", "body", "cause"), [(403, b"no", "search.formats"), (200, b"<html>", "as SearXNG")]
)
def test_an_endpoint_that_gives_no_json_is_named(searxng, status, body, cause):
    searxng.status, searxng.body = status, body
    with pytest.raises(VerifierError, match=cause):
        WebSource(searxng.url, 0).search(["tax"], [])


def test_the_learner_keeps_what_it_has_when_the_limiter_stops_it(tmp_path, searxng, monkeypatch):
    monkeypatch.setenv("VERIFIER_SEARXNG_PAUSE", "0")
    searxng.limit = 1
    (tmp_path / "seed.toml").write_text(SEED.as_toml())
    flags = "--taxonomy", "seed.toml", "--searxng", searxng.url, "--out", "grown.toml"
    learned = verifier("taxonomy", "learn", *flags, cwd=tmp_path)
    assert learned.returncode == 1 and "429" in learned.stderr
    assert "sales tax" in (tmp_path / "grown.toml").read_text()


def test_the_commands_import_learn_accept_and_export(tmp_path, searxng, monkeypatch):
    monkeypatch.setenv("VERIFIER_DB", str(tmp_path / "news.db"))
    monkeypatch.setenv("VERIFIER_SEARXNG_PAUSE", "0")
    (tmp_path / "seed.toml").write_text(SEED.as_toml())
    assert verifier("taxonomy", "import", tmp_path / "seed.toml").returncode == 0
    learned = verifier("taxonomy", "learn", "--searxng", searxng.url, "--format", "tsv")
    assert "tax > sales tax\t" in learned.stdout
    assert "sales tax" in verifier("taxonomy", "show", "--proposed").stdout
    assert verifier("taxonomy", "accept", "tax > sales tax").returncode == 0
    assert '"sales tax"@en' in verifier("taxonomy", "export").stdout
