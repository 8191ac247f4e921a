"""Picks a story's headline and sentences. Nothing is reworded."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

import numpy as np
from msgspec import Struct

from verifier.analysis.languages.glossing import in_english
from verifier.front.reports import GARBLED, STOP, LeadReport
from verifier.linguistics.words import WORD, stem, term
from verifier.retrieval.rarity import general_rarity

_HOUR = 3600
_HALF_AS_CURRENT = 8 * _HOUR
_FRESHNESS_SHARE = 0.08
_WORTH_OF_A_SUMMARY = 0.15
_WORTH_OF_COMMON_WORDS = 1.5
_MOST_SENTENCES = 3
# A story's outlying reports tell of something else as often as not.
_TELLS_THE_SAME = 0.6
# What was said earlier than the headline may no longer be so.
_OVERTAKEN_AFTER = 20 * 60
_MOST_REPEATED = 0.4
_LEAST_BORNE_OUT = 0.6
_THIRD_MUST_ADD = 0.4
_LULL, _LONGEST_WAVE = 3 * _HOUR, 8 * _HOUR


class Sentence(Struct, frozen=True):
    """Word for word from the report `item`."""

    text: str
    source: str | None
    item: str
    language: str


class Wave(Struct, frozen=True):
    """Reports that came close together, and the sentence of theirs that says most that was new."""

    start: datetime
    articles: int
    added: Sentence


def by_merit(reports: Sequence[LeadReport]) -> list[LeadReport]:
    """Straight news first; then the nearest to what the latest reports are about."""
    currency = _currency(reports)
    centre = currency @ np.array([report.embedding for report in reports])
    nearness = np.array([report.embedding @ centre for report in reports]) / (
        np.linalg.norm(centre) or 1
    )
    nearness += [_WORTH_OF_A_SUMMARY * bool(report.sentences) for report in reports]
    nearness += _WORTH_OF_COMMON_WORDS * _in_common(reports, currency) * np.sqrt(currency)
    merit = dict(zip(reports, nearness + _FRESHNESS_SHARE * currency, strict=True))
    is_legible = {
        r: bool(
            r.item.title
            and not GARBLED.search(r.item.title)
            and not r.item.title.endswith(("...", "…"))
        )
        for r in reports
    }
    return sorted(reports, key=lambda r: (not is_legible[r], not r.is_straight, -merit[r]))


def _in_common(reports: Sequence[LeadReport], currency: np.ndarray) -> np.ndarray:
    """How far each headline is worded like the others, as one on a side issue is not."""
    words = [_stems(report.item.title, report) for report in reports]
    overlap = np.array([[len(a & b) / len(a | b) for b in words] for a in words])
    np.fill_diagonal(overlap, 0)
    return np.asarray(overlap @ currency / currency.sum())


def summarize(best_first: Sequence[LeadReport]) -> list[Sentence]:
    """Each next sentence adds most of the words that several reports share."""
    shared, lead = _shared(best_first), best_first[0]
    # Outside English each report offers only its first sentence, and those all say the same.
    others = best_first[1:] if lead.language == "en" else []
    tellers = [lead] + [
        report
        for report in others
        if report.is_straight
        and report.embedding @ lead.embedding >= _TELLS_THE_SAME
        and report.moment >= lead.moment - _OVERTAKEN_AFTER
    ]
    rank = {report: place for place, report in enumerate(tellers)}
    left = {(r, text): _stems(text, r) for r in tellers for text in r.sentences}
    told = Counter(word for report in best_first for word in _all_stems(report))
    # A sentence whose words no other report has is on a side issue.
    left = {
        (report, text): words
        for (report, text), words in left.items()
        if report is lead or sum(told[word] > 1 for word in words) >= _LEAST_BORNE_OUT * len(words)
    }
    summary: list[Sentence] = []
    said: set[str] = set()
    headline, first_gain = _stems(lead.item.title, lead), 0.0

    def repeats(report: LeadReport, words: set[str]) -> bool:
        """Only the headline's own report may spell it out."""
        known = said if report is lead else said | headline
        return len(words & known) >= _MOST_REPEATED * min(len(words), len(known))

    def gain(found: tuple[LeadReport, str]) -> float:
        new = sum(shared[word] for word in left[found] - said)
        report, text = found
        distance = 1 + rank[report] / len(rank) + report.sentences.index(text) / 2
        return float(new / len(left[found]) ** 0.3 / distance)

    while left and len(summary) < _MOST_SENTENCES:
        # It opens as the report whose headline it has, so that the two cannot disagree.
        best = max(left, key=gain) if summary else next(iter(left))
        if len(summary) == 2 and gain(best) < _THIRD_MUST_ADD * first_gain:
            break
        first_gain = first_gain or gain(best)
        summary.append(_said(*best))
        said |= left[best]
        # A standfirst has no stop, so it neither follows nor is followed.
        left = {
            (report, text): words
            for (report, text), words in left.items()
            if not repeats(report, words) and STOP.search(text) and STOP.search(best[1])
        }
    return summary


def timeline(reports: Sequence[LeadReport]) -> list[Wave]:
    said: set[str] = set()
    waves = []
    for wave in _waves(reports):
        shared, tellers = _shared(wave), [report for report in wave if report.is_straight] or wave
        options = [(r, text) for r in tellers for text in r.sentences or [r.item.title]]
        report, text = max(options, key=lambda o: sum(shared[w] for w in _stems(o[1], o[0]) - said))
        added = _said(report, text)
        waves.append(Wave(datetime.fromtimestamp(wave[0].moment, UTC), len(wave), added))
        said |= shared.keys()
    return waves


def _said(report: LeadReport, text: str) -> Sentence:
    return Sentence(text, report.item.source, report.item.id, report.language)


def _waves(reports: Sequence[LeadReport]) -> Iterator[list[LeadReport]]:
    wave: list[LeadReport] = []
    for report in sorted(reports, key=lambda report: report.moment):
        if wave and (
            report.moment - wave[-1].moment > _LULL
            or report.moment - wave[0].moment > _LONGEST_WAVE
        ):
            yield wave
            wave = []
        wave.append(report)
    if wave:
        yield wave


def _shared(reports: Sequence[LeadReport]) -> Counter[str]:
    """What each word is worth: more if it is rare, and the more recent reports have it."""
    worth: Counter[str] = Counter()
    for report, currency in zip(reports, _currency(reports).tolist(), strict=True):
        worth.update({word: currency * general_rarity(word) for word in _all_stems(report)})
    return worth


def _all_stems(report: LeadReport) -> set[str]:
    return _stems(" ".join([report.item.title, *report.sentences]), report)


def _currency(reports: Sequence[LeadReport]) -> np.ndarray:
    """1 for the latest report, and less for those that it may have overtaken."""
    moments = np.array([report.moment for report in reports])
    return np.asarray(0.5 ** ((moments.max() - moments) / _HALF_AS_CURRENT))


def _stems(text: str, report: LeadReport) -> set[str]:
    text = in_english(text, report.language)
    return {stem(word) for word in WORD.findall(text) if term(word)} or {""}
