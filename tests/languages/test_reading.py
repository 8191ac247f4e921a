"""What analysis finds in other languages."""

from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from verifier.analysis.languages.detection import language_of
from verifier.analysis.languages.glossing import gloss
from verifier.linguistics.language_names import LANGUAGES
from verifier.linguistics.sounds import sound_of
from verifier.model.item import Item
from verifier.model.mentions import Measure

# Friday the 6th of March, about Tuesday's flood.
FLOODS = {
    "de": "Am Dienstag gab es in München mindestens 1.250 Tote und zwölf Verletzte. "
    "Der Schaden seit dem 14. Februar beträgt 2,5 Milliarden Euro.",
    "es": "Hubo al menos 1.250 muertos y doce heridos el martes en Múnich. "
    "Los daños desde el 14 de febrero suman 2.500 millones de euros.",
    "fr": "Il y a eu au moins 1 250 morts et douze blessés mardi à Munich. "
    "Les dégâts depuis le 14 février atteignent 2,5 milliards d’euros.",
    "it": "Almeno 1.250 morti e dodici feriti martedì a Monaco di Baviera. "
    "I danni dal 14 febbraio ammontano a 2,5 miliardi di euro.",
    "pt": "Houve pelo menos 1.250 mortos e doze feridos na terça-feira em Munique. "
    "Os danos desde 14 de fevereiro somam 2,5 bilhões de euros.",
}


def read(engine, text, language=None):
    item = Item(id="a", text=text, language=language, published="2026-03-06T12:00:00Z")
    return engine.analyzer.analyze([item])[0]


@pytest.mark.parametrize("language", FLOODS)
def test_tolls_sums_days_and_places(engine, language):
    profile = read(engine, FLOODS[language])
    assert (profile.language, profile.gate, profile.tokens) == (language, None, ())
    figures = {(q.measure, q.value) for q in profile.quantities}
    assert figures == {(Measure.DEAD, 1250), (Measure.INJURED, 12), (Measure.SUM, 2.5e9)}
    assert profile.quantities[0].bounds == (1250, float("inf"))
    days = {date.fromordinal(mention.days[0]) for mention in profile.dates}
    assert days == {date(2026, 3, 3), date(2026, 2, 14)}
    assert [mention.place.name for mention in profile.places] == ["Munich"]
    assert profile.quote(profile.places[0].span)[0] == "M"
    assert not profile.names


def test_german_nouns_are_no_names(engine):
    profile = read(
        engine,
        "Regierung beschließt Hilfen für Bauern nach Überschwemmungen. Die Wiederaufbauhilfe "
        "kommt im Sommer, sagte Ministerin Anna Brückendorf in Augsburg.",
    )
    assert [profile.quote(name.span) for name in profile.names] == ["Anna Brückendorf"]
    assert [mention.place.name for mention in profile.places] == ["Augsburg"]


@pytest.mark.parametrize(
    ("text", "declared", "language"),
    [
        ("Jürgen Klopp, José Mourinho and Zlatan Ibrahimović in São Paulo", None, "en"),
        ("Emmanuel Macron, Élysée Palace, Paris", None, "en"),
        ("Ursula von der Leyen with Lula da Silva", None, "en"),
        ("A bowl of spaghetti alla carbonara", None, "en"),
        ("Le fleuve a débordé et des centaines de personnes ont fui.", "en-US", "fr"),
        ("Kanzler trifft polnischen Präsidenten", "und", "de"),
        ("Река вышла из берегов, сотни людей эвакуированы", None, "ru"),
        ("河水泛滥，数百人被疏散", None, "zh"),
        ("فاض النهر وتم إجلاء مئات الأشخاص", None, "ar"),
        ("Zwölf Tote bei Gasexplosion in München", None, "de"),
        ("STREIK AM FLUGHAFEN FRANKFURT", None, "de"),
        ("Séisme au Maroc : 200 morts", None, "fr"),
        ("Fuerte terremoto sacude Chile", None, "es"),
        ("Fans celebrate Día de los Muertos in Oaxaca", None, "en"),
        ("López Obrador visits San Cristóbal de las Casas", None, "en"),
        ("河水泛滥", "cn", "zh"),
        ("The prefecture opened a help desk for foreign residents on Monday.", "ja", "en"),
        ("Las escuelas de la provincia abrirán los sábados desde octubre.", "de", "es"),
        ("Paris", "pt_BR", "pt"),
        ("Paris", "ger", "de"),
        ("Paris", "French", "fr"),
    ],
)
def test_which_language(text, declared, language):
    assert language_of(text, declared) == language


@pytest.mark.parametrize(
    ("language", "text", "english"),
    [
        ("es", "treinta y dos muertos", "32 dead"),
        ("es", "dos mil quinientos heridos", "2500 injured"),
        ("es", "el 5 por ciento", "5 percent"),
        ("es", "Plácido Domingo", "Plácido Domingo"),
        ("fr", "deux cents morts, vingt et un blessés", "200 dead, 21 injured"),
        ("pt", "dois mil mortos no Recife", "2000 dead in Recife"),
        ("de", "einundzwanzig Tote am 15.03.2026", "21 dead 15 March 2026"),
        ("de", "Gasexplosion in Köln", "gas explosion in Köln"),
        ("fr", "Paris… Ce mardi", "Paris. Tuesday"),
        ("it", "tre morti a Parigi", "three dead in Paris"),
        ("de", "Wahl in Sachsen-Anhalt", "choice in Sachsen-Anhalt"),
        ("de", "Thorsten Frei sagte, Frei", "Thorsten Frei, Frei"),
        ("ar", "حصار غزة", "siege Gaza"),
        ("it", "Aiuteremo l'italiano Antonio Filosa", "help Italian and Antonio Filosa"),
        ("nl", "München", "Munich"),
        ("ja", "ミュンヘン", "Munich"),
        ("uk", "Вибух у Мюнхені", "vibukh Munich"),
    ],
)
def test_a_gloss(language, text, english):
    assert gloss(text, language).text == english


@pytest.mark.parametrize("spelling", ["Selenskyj", "Zełenski", "Зеленский", "زيلينسكي"])
def test_a_name_sounds_the_same_in_any_spelling(spelling):
    assert sound_of(spelling).is_like(sound_of("Zelensky"))
    assert not sound_of(spelling).is_like(sound_of("Sikorski"))


def test_short_names_need_their_vowels_too():
    assert sound_of("Poutine").is_like(sound_of("Putin"))
    assert not sound_of("Biden").is_like(sound_of("Boudouin"))
    assert not sound_of("Lula").is_like(sound_of("Lyle"))


WORDS = st.sampled_from(
    [
        *" ".join(FLOODS.values()).split(),
        "河水",
        "泛",
        "النهر",
        "Река",
        "€",
        "٣٤",
        "l'",
        "\n",
        "İ",
        "ʻ",
    ]
)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.lists(WORDS | st.text(max_size=6), max_size=20),
    st.sampled_from(["", " "]),
    st.sampled_from(sorted(LANGUAGES.keys() - {"en"})),
)
def test_every_word_of_a_gloss_leads_back_into_the_source(words, gap, language):
    text = gap.join(words)
    glossed = gloss(text, language)
    spans = [glossed.source_span((at, at + 1)) for at, c in enumerate(glossed.text) if c.isalnum()]
    assert spans == sorted(spans)
    assert all(0 <= start < end <= len(text) for start, end in spans)
    assert all(glossed.of(span) for span in spans)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(WORDS | st.text(max_size=4), min_size=1), st.sampled_from(["de", "zh", "ar", "th"]))
def test_any_text_can_be_read(engine, words, language):
    profile = read(engine, " ".join(words) + ".", language)
    for mention in (*profile.names, *profile.places, *profile.quantities, *profile.dates):
        assert profile.quote(mention.span).strip()
