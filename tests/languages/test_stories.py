"""One fictional event in several languages, through every door."""

import shutil
import subprocess
import sys
import time

import pytest

from tests.console.serving import client_of, services_of
from tests.news import judge, related, send, stories, verifier
from verifier.analysis import downloads, models
from verifier.engine import Engine
from verifier.errors import VerifierError
from verifier.ingest import Ingest
from verifier.scoring.sentence import sentence
from verifier.scoring.weights import SHIPPED, Weights
from verifier.settings import Settings
from verifier.store import Store

SAID = {
    "en": (
        "Zelensky opens bridge in Munich",
        "Volodymyr Zelensky opened a new railway bridge in Munich on Tuesday before 4,300 guests.",
    ),
    "de": (
        "Selenskyj eröffnet Brücke in München",
        "Wolodymyr Selenskyj hat am Dienstag in München vor 4.300 Gästen eine Brücke eröffnet.",
    ),
    "es": (
        "Zelenski inaugura un puente en Múnich",
        "Volodímir Zelenski inauguró el martes en Múnich un nuevo puente ante 4.300 invitados.",
    ),
    "ru": (
        "Зеленский открыл мост в Мюнхене",
        "Владимир Зеленский во вторник открыл в Мюнхене новый мост в присутствии 4300 гостей.",
    ),
    "ar": (
        "زيلينسكي يفتتح جسرا في ميونخ",
        "افتتح فولوديمير زيلينسكي يوم الثلاثاء جسرا جديدا للسكك الحديدية في ميونخ بحضور 4300 ضيف.",
    ),
    "nl": (
        "Zelensky opent brug in München",
        "Volodymyr Zelensky heeft dinsdag in München voor 4.300 gasten een nieuwe brug geopend.",
    ),
}
REPORTS = {
    code: {
        "id": code,
        "title": title,
        "text": body,
        "source": code,
        "published": f"2026-03-10T1{n}:00Z",
    }
    for n, (code, (title, body)) in enumerate(SAID.items())
}
ELSEWHERE = {
    "id": "lyon",
    "title": "Le maire inaugure un pont à Lyon",
    "text": "Le maire Paul Verdanne a inauguré mardi un nouveau pont à Lyon devant 650 invités.",
    "published": "2026-03-10T12:30Z",
}


def without_id(report):
    return {name: value for name, value in report.items() if name != "id"}


@pytest.mark.parametrize("other", ["de", "es", "ru"])
def test_evidence_is_marked_in_both_texts(engine, other):
    decision = judge(engine, without_id(REPORTS["en"]), without_id(REPORTS[other]))
    marked = {row.signal: [e.text for e in row.evidence] for row in decision.breakdown}
    name, *_, city = SAID[other][0].split()
    assert decision.passed
    assert marked["same_city"] == ["Munich", city]
    ours, theirs = marked.get("same_people") or marked["same_names"]
    assert "Zelensky" in ours and name in theirs
    assert marked["same_figure"][0] == "4,300"
    assert not {"nouns", "generalization", "thicket"} & {row.rule for row in decision.breakdown}
    assert not [row.reason for row in decision.breakdown if row.signal == "missing"]


def test_an_unknown_name_is_matched_by_its_sound(engine):
    decision = judge(
        engine,
        "The harbour master, Yuri Shcherbanenko, 54, closed the port after the storm.",
        "Hafenmeister Juri Schtscherbanenko hat den Hafen nach dem Sturm geschlossen.",
    )
    reasons = [row.reason for row in decision.breakdown if row.reason.startswith("Both name")]
    assert len(reasons) == 1 and "Shcherbanenko / " in reasons[0] and "Schtscherb" in reasons[0]


@pytest.fixture
def client(ingest, engine):
    send(ingest, *REPORTS.values(), ELSEWHERE)
    return client_of(services_of(ingest.store, engine))


def test_they_are_one_story_that_can_be_asked_for_in_a_language(client, store):
    assert stories(store) == [set(REPORTS), {"lyon"}]
    (card,) = client.get("/api/top", params={"language": "es-MX"}).json()["stories"]
    assert (card["headline"], card["language"], card["articles"]) == (SAID["es"][0], "es", 6)
    assert [said["text"] for said in card["summary"]] == [SAID["es"][1]]
    for code in REPORTS.keys() - {"de"}:
        box = client.get("/api/related", params={"id": "de", "language": code}).json()["related"]
        assert [(entry["id"], entry["language"]) for entry in box] == [(code, code)]


def test_a_card_is_in_the_language_of_most_reports_or_else_in_english(client, ingest):
    def card():
        return client.get("/api/top").json()["stories"][0]

    assert card()["language"] == "en"
    send(ingest, REPORTS["de"] | {"id": "de-2", "text": f"{SAID['de'][1]} Der Bau war teuer."})
    assert card()["language"] == "de"


@pytest.mark.parametrize("path", ["/api/top?", "/api/related?id=de&"])
def test_an_unknown_language_is_an_error(client, path):
    answer = client.get(f"{path}language=Deutsch")
    assert answer.status_code == 400 and "'Deutsch' is none of" in answer.json()["detail"]


def test_the_sentence_on_why_gives_no_language_as_a_reason(engine):
    why = sentence(judge(engine, without_id(REPORTS["de"]), without_id(REPORTS["en"])))
    assert "Munich" in why or "Zelensky" in why or "4.300" in why
    assert "English" not in why


def test_pages_say_the_language_and_the_direction(client):
    assert f'lang="ar" dir="rtl">{SAID["ar"][0]}' in client.get("/item?id=ar").text
    page = client.get("/", params={"language": "de"}).text
    assert 'lang="de" dir="auto"' in page and SAID["de"][0] in page and "Russian" in page
    assert client.get("/api/items?id=ar").json()["language"] is None


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("Munchen", "de"),
        ("Brücken", "de"),
        ("puentes", "es"),
        ("моста", "ru"),
        ("ميونخ", "ar"),
        ("gasten", "nl"),
    ],
)
def test_search_finds_words_in_any_form(client, query, found):
    assert found in [
        hit["id"] for hit in client.get("/api/search", params={"q": query}).json()["hits"]
    ]


def test_english_words_find_other_languages_and_are_marked_there(client):
    assert "<mark>Brücke</mark>" in client.get("/search", params={"q": "bridge"}).text


@pytest.fixture
def cut_off(tmp_path, monkeypatch):
    """A models folder without the multilingual model, and a function that ends the outage."""
    real = downloads.multilingual_folder(Settings().models)
    (tmp_path / downloads.PARSER).symlink_to(real.parent / downloads.PARSER)

    def refuse(scratch):
        raise OSError("no route to the hub")

    def restore():
        monkeypatch.setattr(
            downloads, "_download_multilingual", lambda to: shutil.copytree(real, to)
        )

    monkeypatch.setattr(downloads, "_download_multilingual", refuse)
    monkeypatch.setattr(models, "RETRY_SECONDS", 0)
    return Engine.load(Settings(models=tmp_path)), restore


def test_without_the_model_items_wait_and_are_judged_when_it_comes(store, cut_off, caplog):
    engine, restore = cut_off
    result = send(Ingest(store, engine, 100), *REPORTS.values())
    assert set(result.awaiting_model) == REPORTS.keys() - {"en"}
    assert "no route to the hub" in caplog.text and "wait until then" in caplog.text
    assert not any(decision.passed for decision in result.decisions)
    assert len(stories(store)) == len(REPORTS)
    assert not Ingest(store, engine, 100).tend().changed

    restore()
    Ingest(store, engine, 100).tend()
    assert stories(store) == [set(REPORTS)]
    assert not Ingest(store, engine, 100).tend().changed


def test_a_service_does_not_stall_for_the_download(tmp_path, cut_off):
    engine, restore = cut_off
    restore()
    engine.analyzer.prepare_to_serve()
    with Store(tmp_path / "news.db") as store:
        send(Ingest(store, engine, 100), REPORTS["en"], REPORTS["de"])
        while not engine.analyzer.has_multilingual_model():
            time.sleep(0.05)
        Ingest(store, engine, 100).tend()
        assert related(store, "en") == ["de"]


def test_a_setting_limits_the_languages_and_a_command_judges_the_rest_later(db, store):
    limited = Engine.load(Settings(languages="en, German"))
    send(Ingest(store, limited, 100), REPORTS["en"], REPORTS["de"], REPORTS["es"])
    assert stories(store) == [{"de", "en"}, {"es"}]
    assert "1 items judged" in verifier("reread", "--db", db).stderr
    assert stories(store) == [{"de", "en", "es"}]
    assert "0 items judged" in verifier("reread", "--db", db).stderr
    with pytest.raises(VerifierError, match="'klingon' is none of"):
        Settings.load(languages="en,Klingon")


def test_english_alone_loads_no_second_model():
    program = f"""
from verifier import verify
from verifier.analysis import models
from verifier.analysis.languages.lexicon import lexicon_of
assert verify({REPORTS["en"]}, {REPORTS["en"] | {"id": "b"}}).passed
from verifier.settings import Settings
print(models.multilingual(Settings().models)._model, lexicon_of.cache_info().currsize)
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "None 0\n"


def test_weights_that_know_only_english_borrow_the_curves_for_the_rest():
    lines = SHIPPED.read_text().splitlines()
    old = Weights.parse("\n".join(line for line in lines if not line.startswith('"languages.')))
    for kind, ours in Weights.load().kinds.items():
        curve = old.kinds[kind].curves["languages.across"]
        assert curve.borrowed_from == "shipped"
        assert curve.by_length == ours.curves["languages.across"].by_length
