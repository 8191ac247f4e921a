"""What a rule is: a function from a pair to findings. Rules measure; weights are not their job."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from itertools import count
from statistics import fmean
from typing import Literal

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from verifier.linguistics.sounds import is_untranslated
from verifier.linguistics.words import Span, fold, term, terms
from verifier.model.mentions import Zone
from verifier.model.neighbourhood import BETWEEN_MODELS, Likeness, Neighbourhood, Rival
from verifier.model.profile import Profile

# Distinct content words: of a headline with its summary, and of a short article.
_BRIEF_TERMS, _FULL_TERMS = 25, 100
# Characters. Further down, an article turns to background that other stories share.
_FIRST_PARAGRAPHS = 1500


@dataclass(frozen=True, eq=False)
class Side:
    """A profile in the light of the corpus. The arrays follow the rows of `profile.terms`.

    `rarity` runs from 0, for a word in every item, to 1. A product of two `weights` is a cosine.
    """

    profile: Profile
    rarity: NDArray[np.float32]
    weights: NDArray[np.float32]
    neighbourhood: Neighbourhood

    @cached_property
    def rows(self) -> dict[int, int]:
        """Each term key's row."""
        return dict(zip(self.profile.terms["key"].tolist(), count()))

    @cached_property
    def lead_shares(self) -> NDArray[np.float64]:
        """Each term's share of what the headline and lead say. Rare words say more."""
        return self._shares(Zone.LEAD)

    @cached_property
    def headline_shares(self) -> NDArray[np.float64]:
        return self._shares(Zone.HEADLINE)

    @cached_property
    def early_weights(self) -> NDArray[np.float32]:
        """The `weights` of its first paragraphs, as if they were all of it."""
        weights = self.weights * (self.profile.terms["start"] < _FIRST_PARAGRAPHS)
        return np.divide(weights, np.linalg.norm(weights) or 1)

    def _shares(self, zone: Zone) -> NDArray[np.float64]:
        """Places and days have none."""
        counts = self.profile.terms["zone"] <= zone.value
        counts[[self.rows[key] for key in self.profile.setting_terms if key in self.rows]] = False
        shares = np.where(counts, self.rarity.astype(float) ** 2, 0)
        return np.divide(shares, shares.sum() or 1)

    def find(self, word: str) -> Span | None:
        """Where any form of the word stands most prominently."""
        row = self.rows.get(term(word))
        return None if row is None else self.span_at(row)

    def span_at(self, row: int) -> Span:
        _, start, length, _, _ = self.profile.terms.item(row)
        return start, start + length

    def rarity_of(self, word: str) -> float:
        return self.rarity_at(term(word))

    def rarity_at(self, key: int) -> float:
        row = self.rows.get(key)
        return 0.0 if row is None else float(self.rarity.item(row))


@dataclass(frozen=True, eq=False)
class Pair:
    seed: Side
    candidate: Side

    @cached_property
    def is_between_seeds(self) -> bool:
        return self.seed.profile.item.kind.is_seed == self.candidate.profile.item.kind.is_seed

    @cached_property
    def is_in_english(self) -> bool:
        """Only then are both parsed."""
        return self.seed.profile.language == self.candidate.profile.language == "en"

    @cached_property
    def is_across_languages(self) -> bool:
        return self.seed.profile.language != self.candidate.profile.language

    @property
    def brevity(self) -> float:
        """From 0, where one item is a full text, to 1, where neither is more than a summary."""
        terms = max(len(self.seed.weights), len(self.candidate.weights), _BRIEF_TERMS)
        return round(max(1 - math.log(terms / _BRIEF_TERMS, _FULL_TERMS / _BRIEF_TERMS), 0.0), 2)

    @property
    def days_apart(self) -> float:
        """0 unless both have a date."""
        ours, theirs = self.seed.profile.item.published, self.candidate.profile.item.published
        return abs(ours - theirs) / timedelta(days=1) if ours and theirs else 0.0

    @property
    def directions(self) -> tuple[tuple[Side, Side], ...]:
        """Whose words to look for in whom: a caption's in the article, two articles' both ways."""
        if self.is_between_seeds:
            return (self.candidate, self.seed), (self.seed, self.candidate)
        return ((self.candidate, self.seed),)

    @cached_property
    def likeness(self) -> Likeness:
        embeddings = self.seed.profile.embedding.astype(float), self.candidate.profile.embedding
        meaning = float(embeddings[0] @ embeddings[1])
        if (self.seed.profile.language == "en") != (self.candidate.profile.language == "en"):
            meaning *= BETWEEN_MODELS
        return Likeness(float(self.overlaps.sum()), meaning)

    @cached_property
    def rival(self) -> Rival:
        """The best other story: a caption's, or the mean of two seeds'."""
        rivals = [side.neighbourhood.rival(other.neighbourhood) for side, other in self.directions]
        levels = zip(*(rival.likeness for rival in rivals), strict=True)
        return Rival(Likeness(*map(fmean, levels)), any(rival.exists for rival in rivals))

    @cached_property
    def overlaps(self) -> NDArray[np.float64]:
        """What each of the shared terms adds to the likeness in wording."""
        ours, theirs = self.shared_terms
        return np.multiply(self.seed.weights[ours], self.candidate.weights[theirs], dtype=float)

    @property
    def wording_without_setting(self) -> float:
        return float(self.overlaps @ self.is_no_setting)

    @cached_property
    def headline_words(self) -> float:
        """The share of the seed's headline that the other text has; for two seeds, both ways."""
        sides = (self.seed, self.candidate) if self.is_between_seeds else (self.seed,)
        rows = zip(sides, self.shared_terms, strict=False)
        return sum(float(side.headline_shares[own].sum()) for side, own in rows) / len(sides)

    @cached_property
    def is_no_setting(self) -> NDArray[np.bool_]:
        """Of each shared term. A place or a day that either names is for its own rule to count."""
        setting = self.seed.profile.setting_terms | self.candidate.profile.setting_terms
        keys = self.seed.profile.terms["key"][self.shared_terms[0]].tolist()
        return np.array([key not in setting for key in keys], bool)

    @cached_property
    def shared_terms(self) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """The rows of the seed's and of the candidate's terms that are the same words or names."""
        ours, theirs = shared_rows(self.seed.profile.terms, self.candidate.profile.terms)
        if not self.is_across_languages:
            return ours, theirs
        respelt = {
            *_respelt(self.seed, self.candidate),
            *(rows[::-1] for rows in _respelt(self.candidate, self.seed)),
        }
        # A name that could be either of two is neither.
        seen = [Counter(rows) for rows in zip(*respelt, strict=True)]
        for a, b in sorted(respelt):
            if seen[0][a] == seen[1][b] == 1 and a not in ours and b not in theirs:
                ours, theirs = np.append(ours, a), np.append(theirs, b)
        return ours, theirs


def _respelt(side: Side, other: Side) -> Iterator[tuple[int, int]]:
    """The rows of one side's names, and of the other's words that only sound the same."""
    for name in side.profile.names:
        for word in name.words:
            for theirs, span, _ in other.profile.sounding_like(word, side.profile.quote(name.span)):
                key = (
                    term(theirs)
                    if term(theirs) in other.rows
                    else term(other.profile.in_english(span))
                )
                if term(word) in side.rows and key in other.rows and key != term(word):
                    yield side.rows[term(word)], other.rows[key]


def shared_rows(
    a: NDArray[np.void], b: NDArray[np.void]
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    if not len(b):
        return np.empty(0, np.intp), np.empty(0, np.intp)
    places = np.searchsorted(b["key"], a["key"])
    rows = np.flatnonzero(b["key"].take(places, mode="clip") == a["key"])
    return rows, places[rows]


class Finding(Struct, frozen=True, gc=False):
    """`value` is None when the items do not say. `seed` and `candidate` are the evidence.

    `reports` are the ids of other items that bear it out.
    """

    signal: str
    value: float | None
    reason: str
    seed: Sequence[Span] = ()
    candidate: Sequence[Span] = ()
    reports: Sequence[str] = ()


@dataclass(frozen=True)
class Signal:
    """Whether higher values speak for a match or against it, and the value that earns nothing.

    `kin`, as "rule.signal", lends its curve where the labelled pairs never show this signal.
    `knots` are where its curve may bend; without them, fitting spaces them by quantile.
    `reach` is how many times the points of an ordinary signal fitting should expect of it.
    `tells_look_alikes` has it fitted on right pairs given another city, name or year, too.
    `stands_in` for want of a corpus has it fitted on the pairs measured without theirs, too.
    `heeds_others` has its rule measure a weak link again when other reports arrive.
    """

    speaks: Literal["for", "against"]
    neutral: float = 0.0
    kin: str | None = None
    knots: tuple[float, ...] = ()
    reach: float = 1.0
    tells_look_alikes: bool = False
    stands_in: bool = False
    heeds_others: bool = False


FOR, AGAINST = Signal("for"), Signal("against")

Measure = Callable[[Pair], Iterator[Finding]]


@dataclass(frozen=True)
class Rule:
    name: str
    signals: dict[str, Signal]
    measure: Measure


def rule(**signals: Signal) -> Callable[[Measure], Rule]:
    """Make a function a rule that yields these signals, each at most once."""
    return lambda measure: Rule(measure.__name__, signals, measure)


def listed(words: Iterable[str]) -> str:
    *others, last = dict.fromkeys(" ".join(word.split()) for word in words)
    return f"{', '.join(others)} and {last}" if others else last


def quoted(side: Side, spans: Iterable[Span]) -> str:
    """Words of another language come with their gloss."""
    if not side.profile.gloss:
        return listed(f"“{side.profile.quote(span)}”" for span in spans)
    return listed(_explained([side.profile.quote(s)], side.profile.in_english(s)) for s in spans)


def quoted_in_both(pair: Pair, ours: Iterable[Span], theirs: Iterable[Span]) -> str:
    """Words that the two share, which outside English may be translations of each other."""
    if pair.is_in_english:
        return quoted(pair.seed, ours)
    seed, candidate = pair.seed.profile, pair.candidate.profile
    return listed(
        _explained([seed.quote(a), candidate.quote(b)], seed.in_english(a))
        for a, b in zip(ours, theirs, strict=True)
    )


def _explained(quotes: Sequence[str], english: str) -> str:
    forms = {fold(quote): f"“{quote}”" for quote in reversed(quotes)}
    is_plain = any(quote == english or terms(quote) == terms(english) for quote in quotes)
    is_plain |= any(is_untranslated(english, quote) for quote in quotes)
    # A word with a capital may be a name, whose gloss would mislead: Frei is not "free".
    is_plain |= len(forms) == 1 and quotes[0].istitle() and english.islower()
    return " / ".join(reversed(forms.values())) + ("" if is_plain else f" ({english})")
