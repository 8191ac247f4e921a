"""What the headlines and leads share across sentences: deeds and reasoning."""

import math
from collections.abc import Iterator, Sequence

from verifier.linguistics.generalization import Generalization, Node
from verifier.linguistics.quoting import excerpt
from verifier.linguistics.syntax import LABEL_TAGS, PhraseType
from verifier.linguistics.thicket import generalize_frames
from verifier.model.profile import Profile
from verifier.model.thicket import thicket_of
from verifier.rule import FOR, Finding, Pair, Side, Signal, rule

_FEWEST_SHARED_WORDS = 3
_RELATIONS = {
    "cause": "because of",
    "contrast": "in spite of",
    "condition": "on condition of",
    "sequence": "after",
    "circumstance": "at the time of",
    "purpose": "with the aim",
    "evidence": "on the evidence of",
    "elaboration": "with the detail",
}


@rule(
    deeds=FOR,
    rhetoric=Signal("for", kin="thicket.deeds"),
)
def thicket(pair: Pair) -> Iterator[Finding]:
    if not pair.is_in_english:
        return
    seed, candidate = pair.seed.profile, pair.candidate.profile
    if len(seed.parse.lemmas & candidate.parse.lemmas) < _FEWEST_SHARED_WORDS:
        return
    shared = generalize_frames(thicket_of(seed), thicket_of(candidate))
    size = math.sqrt(sum(seed.parse.weights) * sum(candidate.parse.weights))
    for signal, phrase_type, opening, word in (
        ("deeds", PhraseType.THICKET, "Both tell of", _words),
        ("rhetoric", PhraseType.RHETORICAL, "Both give", _reasoning),
    ):
        if found := [phrase for phrase in shared if phrase.type is phrase_type]:
            nodes = [node for node in found[0].nodes if node.has_content]
            yield Finding(
                signal,
                _strength(pair.seed, pair.candidate, found) / math.sqrt(size),
                f"{opening} {word(seed, found[0].nodes)}",
                sorted({node.left.span for node in nodes}),
                sorted({node.right.span for node in nodes}),
            )


def _strength(seed: Side, candidate: Side, found: Sequence[Generalization]) -> float:
    """Each shared word counts once, and more if it is rare."""
    lemmas = {lemma for phrase in found for lemma in phrase.content}
    return math.fsum(max(seed.rarity_of(lemma), candidate.rarity_of(lemma)) for lemma in lemmas)


def _words(profile: Profile, nodes: Sequence[Node]) -> str:
    spans = (node.left.span for node in nodes if node.has_content)
    return f"“{excerpt(profile.content, spans)}”"


def _halves(nodes: Sequence[Node]) -> tuple[Sequence[Node], Node, Sequence[Node]]:
    middle = next(place for place, node in enumerate(nodes) if node.left.tag in LABEL_TAGS)
    return nodes[:middle], nodes[middle], nodes[middle + 1 :]


def _reasoning(profile: Profile, nodes: Sequence[Node]) -> str:
    nucleus, relation, satellite = _halves(nodes)
    return f"{_words(profile, nucleus)} {_RELATIONS[relation.lemma]} {_words(profile, satellite)}"
