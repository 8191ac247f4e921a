"""Weighted overlap of words: overall, in the leads, in the headlines, and word for word."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz, utils

from verifier.profile import Zone
from verifier.rule import FOR, Finding, Pair, Side, Signal, quoted, rule, shared_rows

_SHOWN = 4
_USUAL_LEAD = 0.15
_USUAL_COVERAGE = 0.4
_USUAL_HEADLINE = 0.45


@rule(
    overlap=FOR,
    stands_out=FOR,
    leads=FOR,
    covered=Signal("for", _USUAL_COVERAGE),
    covers=FOR,
    headline_words=FOR,
    headlines=FOR,
    word_pairs=FOR,
)
def wording(pair: Pair) -> Iterator[Finding]:
    seed, candidate = pair.seed, pair.candidate
    ours, theirs = pair.shared_terms
    products = seed.weights[ours].astype(float) * candidate.weights[theirs]
    overlap = float(products.sum())
    if not len(ours):
        yield Finding("overlap", 0.0, "They share no words")
    else:
        words = _evidence(pair, products)
        yield Finding("overlap", overlap, f"Both use {quoted(seed, words[0])}", *words)
    margin = overlap - sum(side.crowd_wording for side, _ in pair.directions) / len(pair.directions)
    degree = "more" if margin > 0 else "no more"
    yield Finding("stands_out", margin, f"They share {degree} words than similar items usually do")
    yield from _leads(pair)
    yield from _coverage(pair)
    yield from _headlines(pair)
    yield from _word_pairs(pair)


def _evidence(pair: Pair, strengths: NDArray[np.float64]) -> tuple[list[tuple[int, int]], ...]:
    best = [row for row in np.argsort(-strengths)[:_SHOWN].tolist() if strengths[row] > 0]
    sides = zip((pair.seed, pair.candidate), pair.shared_terms, strict=True)
    return tuple([side.span_at(rows[row]) for row in best] for side, rows in sides)


def _prominent(side: Side, zone: Zone) -> NDArray[np.float64]:
    return np.where(side.profile.terms["zone"] <= zone, side.rarity.astype(float), 0)


def _leads(pair: Pair) -> Iterator[Finding]:
    ours, theirs = pair.shared_terms
    a, b = _prominent(pair.seed, Zone.LEAD), _prominent(pair.candidate, Zone.LEAD)
    products = a[ours] * b[theirs]
    if products.any():
        words = _evidence(pair, products)
        cosine = float(products.sum() / np.sqrt((a @ a) * (b @ b)))
        yield Finding("leads", cosine, f"Both open with {quoted(pair.seed, words[0])}", *words)


def _share_found(side: Side, rows: NDArray[np.intp], zone: Zone) -> float:
    weights = _prominent(side, zone) ** 2
    return float(weights[rows].sum() / (weights.sum() or 1))


def _coverage(pair: Pair) -> Iterator[Finding]:
    ours, theirs = pair.shared_terms
    covered = _share_found(pair.candidate, theirs, Zone.LEAD)
    covers = _share_found(pair.seed, ours, Zone.LEAD)
    headline = _share_found(pair.seed, ours, Zone.HEADLINE)
    if pair.is_between_seeds:
        covers, covered = sorted((covers, covered))
        headline = (headline + _share_found(pair.candidate, theirs, Zone.HEADLINE)) / 2
        whose, other = (
            "one lead's key words are in the other text",
            "the other lead's key words recur",
        )
        headlines = "the headlines' key words are in the other text"
    else:
        kind = pair.candidate.profile.item.kind
        whose, other = f"the {kind}'s key words are in the article", "the lead's key words recur"
        headlines = f"the headline's key words are in the {kind}'s text"
    only = "Only " if covered < _USUAL_COVERAGE else ""
    yield Finding("covered", covered, f"{only}{covered:.0%} of {whose}")
    if covers:
        yield Finding("covers", covers, f"{covers:.0%} of {other}")
    if headline:
        yield Finding("headline_words", headline, f"{headline:.0%} of {headlines}")


def _headlines(pair: Pair) -> Iterator[Finding]:
    seed, candidate = pair.seed.profile, pair.candidate.profile
    texts = seed.quote(seed.headline), candidate.quote(candidate.headline)
    likeness = fuzz.token_sort_ratio(*sorted(texts), processor=utils.default_process) / 100
    if likeness > _USUAL_HEADLINE and all(texts):
        reason = f"The headlines are {likeness:.0%} alike"
        excess = likeness - _USUAL_HEADLINE
        yield Finding("headlines", excess, reason, [seed.headline], [candidate.headline])


def _word_pairs(pair: Pair) -> Iterator[Finding]:
    a, b = pair.seed.profile.word_pairs, pair.candidate.profile.word_pairs
    ours, theirs = shared_rows(a, b)
    if not len(ours):
        return
    shown = np.argsort(-a["length"][ours].astype(int))[:3]
    spans = [
        [(start, start + length) for _, start, length, *_ in table[rows[shown]].tolist()]
        for table, rows in ((a, ours), (b, theirs))
    ]
    share = len(ours) / (min(len(a), len(b)) + 5)
    count = f"{len(ours)} two-word expressions, such as " if len(ours) > len(shown) else ""
    yield Finding("word_pairs", share, f"Both use {count}{quoted(pair.seed, spans[0])}", *spans)
