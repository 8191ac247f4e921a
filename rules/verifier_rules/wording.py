"""Weighted overlap of words: overall, in the leads, in the headlines, and word for word."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz, utils

from verifier.linguistics.words import Span
from verifier.rule import FOR, Finding, Pair, Signal, quoted_in_both, rule, shared_rows

_SHOWN = 4
_LIKE_LENGTHS = 2
_USUAL_COVERAGE = 0.4
_USUAL_HEADLINE_LIKENESS = 0.45


@rule(
    overlap=FOR,
    beats_rivals=Signal("for", heeds_others=True),
    leads=Signal("for", reach=2),
    covered=Signal("for", _USUAL_COVERAGE),
    headline_words=FOR,
    headlines=FOR,
    word_pairs=FOR,
    lengths=FOR,
)
def wording(pair: Pair) -> Iterator[Finding]:
    yield shared_words("overlap", pair)

    margin = pair.wording_without_setting - pair.rival.likeness.wording
    reason = "They share more words" if margin > 0 else "They share fewer words"
    than = "the nearest other story does" if pair.rival.exists else "near misses usually do"
    yield Finding("beats_rivals", margin, f"{reason} than {than}")
    yield from _leads(pair)
    yield from _key_words(pair)
    yield from _headlines(pair)
    yield from _word_pairs(pair)

    fewer, more = sorted(len(side.weights) + 1 for side in (pair.seed, pair.candidate))
    if len(pair.overlaps) and more > _LIKE_LENGTHS * fewer:
        reason = "One text is much the shorter, which excuses how few words they share"
        yield Finding("lengths", math.log(more / (_LIKE_LENGTHS * fewer)), reason)


def shared_words(signal: str, pair: Pair) -> Finding:
    words = _strongest(pair, pair.overlaps * pair.is_no_setting)
    reason = "They share no words" + " but places and days" * bool(len(pair.overlaps))
    reason = f"Both use {quoted_in_both(pair, *words)}" if words[0] else reason
    return Finding(signal, pair.wording_without_setting, reason, *words)


def _strongest(pair: Pair, strengths: NDArray[np.float64]) -> tuple[list[Span], list[Span]]:
    best = [row for row in (-strengths).argsort()[:_SHOWN].tolist() if strengths.item(row)]
    ours, theirs = pair.shared_terms
    return (
        [pair.seed.span_at(ours.item(row)) for row in best],
        [pair.candidate.span_at(theirs.item(row)) for row in best],
    )


def _leads(pair: Pair) -> Iterator[Finding]:
    """Of a headline with its summary, the overlap has said it all."""
    if pair.brevity == 1:
        return
    ours, theirs = pair.shared_terms
    products = pair.seed.early_weights[ours] * pair.candidate.early_weights[theirs]
    products = np.multiply(products, pair.is_no_setting, dtype=float)
    if cosine := float(products.sum()):
        words = _strongest(pair, products)
        yield Finding("leads", cosine, f"Both use {quoted_in_both(pair, *words)} early on", *words)


def _key_words(pair: Pair) -> Iterator[Finding]:
    ours, theirs = pair.shared_terms
    a, b = pair.seed.lead_shares[ours], pair.candidate.lead_shares[theirs]
    covered, headline = float(b.sum()), pair.headline_words
    if pair.is_between_seeds:
        covered = max(covered, float(a.sum()))
        coverage = "one lead's key words are in the other text"
        headlines = "the headlines' key words are in the other text"
    else:
        kind = pair.candidate.profile.item.kind
        coverage = f"the {kind}'s key words are in the article"
        headlines = f"the headline's key words are in the {kind}'s text"
    share = f"{covered:.0%}" if covered >= _USUAL_COVERAGE else f"Only {covered:.0%}"
    yield Finding("covered", covered, f"{share if covered else 'None'} of {coverage}")
    if headline:
        yield Finding("headline_words", headline, f"{headline:.0%} of {headlines}")


def _headlines(pair: Pair) -> Iterator[Finding]:
    seed, candidate = pair.seed.profile, pair.candidate.profile
    texts = [
        (profile.in_english if pair.is_across_languages else profile.quote)(profile.headline)
        for profile in (seed, candidate)
    ]
    likeness = fuzz.token_sort_ratio(*texts, processor=utils.default_process) / 100
    if likeness > _USUAL_HEADLINE_LIKENESS and all(texts):
        excess, reason = (
            likeness - _USUAL_HEADLINE_LIKENESS,
            f"The headlines are {likeness:.0%} alike",
        )
        yield Finding("headlines", excess, reason, [seed.headline], [candidate.headline])


def _word_pairs(pair: Pair) -> Iterator[Finding]:
    a, b = pair.seed.profile.word_pairs, pair.candidate.profile.word_pairs
    ours, theirs = shared_rows(a, b)
    if not len(ours):
        return
    longest = a["length"][ours].argsort()[:-4:-1].tolist()
    here, there = (
        [
            (start, start + length)
            for _, start, length, _, _ in (table.item(rows.item(n)) for n in longest)
        ]
        for table, rows in ((a, ours), (b, theirs))
    )
    spans = here, there
    share = len(ours) / (min(len(a), len(b)) + 5)
    count = f"{len(ours)} two-word expressions, such as " if len(ours) > len(longest) else ""
    yield Finding("word_pairs", share, f"Both use {count}{quoted_in_both(pair, *spans)}", *spans)
