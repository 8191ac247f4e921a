"""What the rules about names have in common."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from verifier.linguistics.words import Span
from verifier.model.profile import Name, Zone
from verifier.rule import Finding, Pair, Side, listed

PROMINENCE = {Zone.HEADLINE: 1.0, Zone.LEAD: 0.8, Zone.BODY: 0.4}
_SHOWN = 3


class Match(NamedTuple):
    strength: float
    seed: Span
    candidate: Span


def agreement(signal: str, wording: str, pair: Pair, matches: Iterable[Match]) -> Iterable[Finding]:
    """One finding for all matches. Names come in clusters, so each further one counts less."""
    strongest = sorted(matches, reverse=True)
    if not strongest:
        return ()
    value = sum(match.strength / rank for rank, match in enumerate(strongest, 1))
    _, ours, theirs = zip(*strongest[:_SHOWN], strict=True)
    names = (
        max(pair.seed.profile.quote(a), pair.candidate.profile.quote(b), key=len)
        for a, b in zip(ours, theirs, strict=True)
    )
    return (Finding(signal, value, f"{wording} {listed(names)}", ours, theirs),)


def match_names(
    pair: Pair,
    names: Callable[[Side], Sequence[Name]],
    find: Callable[[Name, Side], tuple[Span, Zone] | None],
) -> tuple[list[Match], dict[Side, list[Name]]]:
    """The names that both sides have, and each side's names that the other lacks."""
    strengths: dict[tuple[Span, Span], float] = {}
    lacking: dict[Side, list[Name]] = {pair.seed: [], pair.candidate: []}
    for side, other in ((pair.seed, pair.candidate), (pair.candidate, pair.seed)):
        for name in names(side):
            if not (found := find(name, other)):
                lacking[side].append(name)
                continue
            span, zone = found
            spans = (name.span, span) if side is pair.seed else (span, name.span)
            strength = rarity(name, side) ** 2 * (PROMINENCE[name.zone] + PROMINENCE[zone]) / 2
            strengths[spans] = max(strength, strengths.get(spans, 0))
    return [Match(strength, *spans) for spans, strength in strengths.items()], lacking


def rarity(name: Name, side: Side) -> float:
    return max(map(side.rarity_of, name.words))


def written_in(name: Name, words: Sequence[str], other: Side) -> tuple[Span, Zone] | None:
    """The name's words with their capitals in the other text, where it was not taken for a name."""
    if not all(map(other.find, words)):
        return None
    span = other.find(max(words, key=other.rarity_of))
    return (span, Zone.BODY) if span and other.profile.content[span[0]].isupper() else None


def absence(signal: str, pair: Pair, lacking: dict[Side, list[Name]]) -> Iterable[Finding]:
    """Names from the top of one item that the other never gives."""
    leading = {
        side: [name for name in lacking[side] if name.zone < Zone.BODY][:_SHOWN]
        for side, _ in pair.directions
    }
    if not any(leading.values()):
        return ()
    totals = [sum(rarity(name, side) for name in names) for side, names in leading.items()]
    shown = _SHOWN - pair.is_between_seeds
    quotes = [side.profile.quote(n.span) for side, names in leading.items() for n in names[:shown]]
    spans = ([name.span for name in leading.get(side, [])] for side in (pair.seed, pair.candidate))
    who = "Only one of them names" if pair.is_between_seeds else "The article never names"
    return (Finding(signal, sum(totals) / len(totals), f"{who} {listed(quotes)}", *spans),)
