import re

import pytest

from verifier.linguistics.generalization import generalize, notation
from verifier.linguistics.reference import ArcKind
from verifier.linguistics.thicket import Thicket, generalize_thickets
from verifier.model.item import Item
from verifier.model.mentions import Zone
from verifier.model.thicket import sorts_in


@pytest.fixture(scope="module")
def read(engine):
    def read(text):
        parse = engine.analyzer.parse(text)
        (profile,) = engine.analyzer.analyze([Item(id="text", title=text)])
        return parse, Thicket(parse, sorts_in(profile, Zone.BODY))

    return read


def arcs(read, text, kind):
    parse, thicket = read(text)
    return [
        f"{parse.tokens[arc.source].lemma} {arc.label or '='} {parse.tokens[arc.target].lemma}"
        for arc in thicket.arcs
        if arc.kind is kind
    ]


@pytest.mark.parametrize(
    ("kind", "text", "expected"),
    [
        (ArcKind.COREFERENCE, "A nurse stopped the bus. She was unhurt.", ["she = nurse"]),
        (ArcKind.COREFERENCE, "A nurse stopped the bus. It was empty.", ["it = bus"]),
        (ArcKind.COREFERENCE, "The miners met a judge. They want pay.", ["they = miner"]),
        (ArcKind.COREFERENCE, "The bus left. It is hard to say why.", []),
        (ArcKind.SAME_ENTITY, "Ann Lee won the vote. Lee is 40.", ["lee = lee"]),
        (ArcKind.SAME_ENTITY, "A ferry hit a rock. The ferry was old.", ["ferry = ferry"]),
        (ArcKind.SAME_ENTITY, "Ann Lee won the vote. Tom Lee lost.", []),
        (ArcKind.SAME_ENTITY, "A red car crashed. The blue car drove on.", []),
        (
            ArcKind.TAXONOMIC,
            "A hurricane hit the coast. The storm sank boats.",
            ["storm = hurricane"],
        ),
        (
            ArcKind.TAXONOMIC,
            "Floods reached Manchester. The city is cut off.",
            ["city = manchester"],
        ),
        (ArcKind.TAXONOMIC, "A hurricane hit the coast. A storm is due in May.", []),
        (ArcKind.RHETORICAL, "The road closed because a dam burst.", ["close cause burst"]),
        (ArcKind.RHETORICAL, "The road closed because of snow.", ["close cause snow"]),
        (ArcKind.RHETORICAL, "A dam burst. As a result, the road closed.", ["close cause burst"]),
        (ArcKind.RHETORICAL, "It snowed. But the road opened.", ["open contrast snow"]),
        (ArcKind.RHETORICAL, "A dam burst before the road closed.", ["close sequence burst"]),
        (ArcKind.RHETORICAL, "Tests show that the dam leaked.", ["leak evidence test"]),
        (ArcKind.COMMUNICATIVE, "The dam leaked, engineers said.", ["engineer statement leak"]),
        (ArcKind.COMMUNICATIVE, "The owner denied that it leaked.", ["owner denial leak"]),
        (ArcKind.COMMUNICATIVE, "According to police, it leaked.", ["police statement leak"]),
    ],
)
def test_arcs(read, kind, text, expected):
    assert arcs(read, text, kind) == expected


@pytest.mark.parametrize(
    ("a", "b", "phrase"),
    [
        (
            "A nurse boarded the bus. She revived the driver.",
            "The driver was revived by a nurse.",
            "tp [NN-nurse VB-revived NN-driver]",
        ),
        (
            "Mayor Ann Lee opened the bridge. Lee resigned on Monday.",
            "The mayor resigned on Monday.",
            "tp [NN-mayor VBD-resigned NNP-monday]",
        ),
        (
            "A hurricane hit the coast. The storm destroyed the harbour.",
            "A hurricane destroyed the harbour.",
            "tp [NN-hurricane VBD-destroyed NN-harbour]",
        ),
        (
            "A dam burst. As a result, the road closed.",
            "The road closed because a dam burst.",
            "rp [NN-road VBD-closed RST-cause NN-dam",
        ),
        (
            "An engineer inspected the site. She claimed that the dam leaked.",
            "The dam leaked, an engineer said.",
            "cp [NN-engineer CA-statement NN-dam VBD-leaked]",
        ),
    ],
)
def test_each_arc_gives_a_phrase_that_no_pair_of_sentences_has(read, a, b, phrase):
    found = generalize_thickets(*read(a), *read(b))
    (wanted,) = [shared for shared in found if notation([shared], a, b).startswith(phrase)]
    for sentence in re.split(r"(?<=\.) ", a):
        alone = generalize(read(sentence)[0], read(b)[0])
        assert not any(set(wanted.content) <= set(shared.content) for shared in alone)
    assert [shared.mirrored() for shared in generalize_thickets(*read(b), *read(a))] == found


def test_cause_and_effect_do_not_change_places(read):
    a, b = "The road closed because a dam burst.", "A dam burst because the road closed."
    assert "RST" not in notation(generalize_thickets(*read(a), *read(b)), a, b)
