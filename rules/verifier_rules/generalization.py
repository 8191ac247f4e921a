"""What the parse trees of the two headlines and leads share, and who did what to whom."""

import math
from collections.abc import Iterator

from verifier.linguistics.generalization import generalize, notation
from verifier.linguistics.quoting import excerpt
from verifier.linguistics.syntax import PhraseType, Token
from verifier.linguistics.words import Span
from verifier.model.profile import Profile
from verifier.rule import FOR, Finding, Pair, Signal, quoted, rule
from verifier_rules._template import template

_SHOWN = 3


@rule(
    phrases=FOR,
    swapped_roles=Signal("against", kin="people.other_lead"),
    template=Signal(
        "against", knots=(0.4, 0.5, 0.6, 0.7, 0.85, 1), reach=6, tells_look_alikes=True
    ),
)
def generalization(pair: Pair) -> Iterator[Finding]:
    if not pair.is_in_english:
        return
    seed, candidate = pair.seed.profile, pair.candidate.profile
    # Single words are the business of the rules on nouns and wording.
    shared = generalize(seed.parse, candidate.parse, fewest_words=2)
    if not shared:
        yield Finding("phrases", 0.0, "The leads share no phrase")
    else:
        size = math.sqrt(sum(seed.parse.weights) * sum(candidate.parse.weights))
        nodes = [node for found in shared[:_SHOWN] for node in found.nodes if node.has_content]
        phrases = notation(shared[:_SHOWN], seed.content, candidate.content)
        words = excerpt(seed.content, (n.left.span for n in shared[0].nodes if n.has_content))
        yield Finding(
            "phrases",
            sum(found.score for found in shared) / size,
            f"The leads share “{words}”: {phrases}",
            [node.left.span for node in nodes],
            [node.right.span for node in nodes],
        )

    ours, theirs = _deeds(seed), _deeds(candidate)
    swapped = sorted(deed for deed in ours if deed[::-1] in theirs)
    if swapped and ours.keys().isdisjoint(theirs):
        deed = swapped[0]
        reason = f"{quoted(pair.seed, ours[deed][::2])} change places around “{deed[1]}”"
        yield Finding("swapped_roles", 1.0, reason, ours[deed], theirs[deed[::-1]])
    yield from template(pair)


def _deeds(profile: Profile) -> dict[tuple[str, ...], list[Span]]:
    clauses: list[list[Token]] = [
        [profile.tokens[index] for index in phrase.words]
        for phrase in profile.phrases
        if phrase.type is PhraseType.CLAUSE and len(phrase.words) == 3
    ]
    return {tuple(t.lemma for t in clause): [t.span for t in clause] for clause in clauses}
