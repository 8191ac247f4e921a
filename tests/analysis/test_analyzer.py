import pytest

from tests.news import ITEMS, record, sample
from verifier.analysis import downloads
from verifier.analysis.furniture import Furniture
from verifier.analysis.knowledge.background import Background
from verifier.errors import VerifierError
from verifier.model.profile import Profile

NOTICE = "We use cookies to improve your visit, and by reading on you accept our privacy policy."


def profile_of(engine, **fields):
    return engine.analyzer.analyze([record({"id": "a", **fields}).item])[0]


def test_a_profile_survives_storage_and_ignores_its_batch(engine):
    items = list(ITEMS.values())[:4]
    together = engine.analyzer.analyze(items)
    for item, profile in zip(items, together, strict=True):
        assert engine.analyzer.analyze([item])[0].pack() == profile.pack()
        assert Profile.unpack(profile.pack(), item).pack() == profile.pack()


@pytest.mark.parametrize("case", [str.title, str.upper])
def test_a_headlines_capitals_make_no_names(engine, case):
    profile = profile_of(
        engine, title=case("Storm topples old bridge in Rostock"), text="Nobody was hurt."
    )
    assert (profile.people, profile.organizations, profile.sites) == ((), (), ())
    assert [mention.place.name for mention in profile.places] == ["Rostock"]


def test_lemmas(engine):
    tokens = engine.analyzer.parse(
        "The women need boats and were flying the news to cities."
    ).tokens
    assert (
        " ".join(token.lemma for token in tokens[:-1])
        == "the woman need boat and be fly the news to city"
    )


def test_text_that_a_source_repeats_is_no_evidence(engine):
    keys = ["fire-leeds-1", "ferry-bergen-1", "fossil-winton-1"]
    items = [sample(key, source="Daily", text=f"{NOTICE}\n\n{ITEMS[key].text}") for key in keys]
    furniture = Furniture()
    for item in items:
        furniture.observe(item)
    for key, profile in zip(keys, engine.analyzer.analyze(items, furniture), strict=True):
        (clean,) = engine.analyzer.analyze([ITEMS[key]])
        assert list(profile.terms["key"]) == list(clean.terms["key"])
        assert profile.packed_embedding == clean.packed_embedding


def test_updates_of_one_article_are_not_furniture():
    furniture = Furniture()
    updates = [sample("fire-leeds-1", title=f"Leeds warehouse fire: update {n}") for n in range(5)]
    for item in updates:
        furniture.observe(item)
    assert furniture.within(updates[0]) == set()


def test_a_wire_copy_cut_short_and_retitled_has_the_same_key(engine):
    text = " ".join(ITEMS[key].text for key in ("fire-leeds-1", "fire-leeds-2"))
    whole = profile_of(engine, title="Two dead in fire", text=text)
    assert profile_of(engine, title="Depot blaze", text=text[:-200]).text_key == whole.text_key
    assert profile_of(engine, text=text.replace("Leeds", "Hull")).text_key != whole.text_key


def test_a_model_that_cannot_be_fetched_names_the_way_out(tmp_path):
    (tmp_path / "models").write_text("a file, where a folder should be")
    with pytest.raises(VerifierError, match="VERIFIER_MODELS"):
        downloads.parser_folder(tmp_path / "models")


def test_background_statistics_tell_names_from_words():
    background = Background.count(
        ["The mayor, Ann Lee, lost the vote. “It is over,” Lee said."] * 5
    )
    assert background.frequencies["vote"] == 5
    assert ("mayor" in background.ordinary_words, "lee" in background.ordinary_words) == (
        True,
        False,
    )
    assert (background.given_names, background.surnames) == ({"ann"}, {"lee"})


def test_a_live_blogs_revisions_are_not_furniture():
    furniture = Furniture()
    for title in ("Roof falls in", "Mayor visits site", "Owner questioned", "Roads reopen"):
        furniture.observe(sample("fire-leeds-1", title=title))
    assert furniture.within(ITEMS["fire-leeds-1"]) == set()


def test_a_credit_is_passed_over_only_as_a_whole_word(engine):
    profile = profile_of(engine, text="SINGAPORE (AP) — A ship sank. By AP staff.", credit="AP")
    assert ([m.place.name for m in profile.places], profile.organizations) == (["Singapore"], ())


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Renowned Zorbani potter dies.", ["Zorbani"]),
        (
            "Friends mourn Renowned Professor Ada Quill. Renowned Professor Ada Quill was 90.",
            ["Ada Quill"],
        ),
        ("Former Velmora striker retires.", ["Velmora"]),
        ("Bright Velmora opens a shop. Shares in Bright Velmora rose.", ["Bright Velmora"]),
    ],
)
def test_a_word_that_only_describes_is_no_name(engine, text, names):
    profile = profile_of(engine, text=text)
    assert [profile.quote(name.span) for name in profile.names] == names
