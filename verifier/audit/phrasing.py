"""Rates, lessons and the effects of new weights, in words and rows."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from verifier.audit.dial import Point
from verifier.audit.intervals import Rate
from verifier.audit.report import Estimates, KindReport
from verifier.audit.thresholds import Promise, Shortfall
from verifier.linguistics.language_names import language_name
from verifier.store.frame import ACROSS

if TYPE_CHECKING:
    from verifier.audit.learning import Lesson
    from verifier.audit.preview import AuditedRates

Cells = dict[str, object]


def percent(share: float | None) -> str:
    return "unknown" if share is None else f"{share:.1%}"


def rate_in_words(rate: Rate | None) -> str:
    return f"{rate.estimate:.1%} ({rate.low:.1%} to {rate.high:.1%})" if rate else "unknown"


def languages_in_words(language: str) -> str:
    return "Across languages" if language == ACROSS else language_name(language)


def rates_in_words(estimates: Estimates) -> Cells:
    passes, fails = estimates.passes, estimates.fails
    return {
        "false positives": rate_in_words(estimates.false_positives),
        "passes audited": f"{len(passes.audits):,} of {passes.size:,}",
        "misses": rate_in_words(estimates.misses),
        "fails audited": f"{len(fails.audits):,} of {fails.size:,}",
        "unsure": passes.unsure + fails.unsure,
    }


def rates_in_figures(estimates: Estimates) -> Cells:
    """An unknown figure is None."""
    row: Cells = {}
    for name, rate in (("fp", estimates.false_positives), ("miss", estimates.misses)):
        row |= zip((name, f"{name}_low", f"{name}_high"), rate or (None,) * 3, strict=True)
    for name, sample in (("passes", estimates.passes), ("fails", estimates.fails)):
        row |= {name: sample.size, f"audited_{name}": len(sample.audits)}
    return row | {"unsure": estimates.passes.unsure + estimates.fails.unsure}


def kind_in_words(part: KindReport, estimates: Estimates) -> Cells:
    overruled = {"overruled passes": part.overruled_passes, "overruled fails": part.overruled_fails}
    return {"kind": part.kind, **rates_in_words(estimates), **overruled}


def kind_in_figures(part: KindReport, estimates: Estimates) -> Cells:
    overruled = {"overruled_passes": part.overruled_passes, "overruled_fails": part.overruled_fails}
    return {"kind": part.kind, **rates_in_figures(estimates), **overruled}


def point_in_words(point: Point) -> Cells:
    def share(audited: Rate | None, expected: float) -> str:
        return rate_in_words(audited) if audited else f"{expected:.1%} expected, not audited"

    return {
        "threshold": f"{point.threshold:g}{' (in force)' * point.is_in_force}",
        "wrong": share(point.wrong, point.expected_wrong),
        "right links kept": share(point.kept, point.expected_kept),
        "more audits of passes to promise the target": "out of reach"
        if point.audits is None
        else f"about {point.audits:,}"
        if point.audits
        else "none",
    }


def point_in_figures(point: Point) -> Cells:
    rates = {
        name: rate and rate._asdict()
        for name, rate in (("wrong", point.wrong), ("kept", point.kept))
    }
    return point._asdict() | rates


def awaiting_in_words(counts: Mapping[str, int]) -> str:
    parts = (f"{count:,} by {weights}" for weights, count in counts.items())
    return f"Until a replay, stored pairs stand as other weights judged them: {', '.join(parts)}."


def describe_lesson(lesson: "Lesson", max_fp: float | None) -> str:
    labels = "1 label" if lesson.taught_by == 1 else f"{lesson.taught_by:,} labels"
    learned = f"{lesson.kind}: learned from {labels}."
    before, after, tests = lesson.before, lesson.after, f"{lesson.held_out} other audits"
    match lesson.promise:
        case Promise(threshold, _, kept):
            return (
                f"{learned} By {tests}, the threshold {threshold:g} keeps false positives under "
                f"{percent(max_fp)} with 95% confidence. It passes {kept:.0%} as many pairs; "
                f"recall was {percent(before.recall)} and is {percent(after.recall)}."
            )
        case Shortfall(None):
            return (
                f"{learned} NO PROMISE: by {tests}, even the highest scores are wrong too often "
                f"for {percent(max_fp)}. It keeps its starting threshold."
            )
        case Shortfall() if lesson.has_no_pass_left:
            return (
                f"{learned} NO PROMISE: every pass has been audited, and they are too few to speak "
                "for those to come. It keeps its starting threshold."
            )
        case Shortfall(audits):
            return (
                f"{learned} NO PROMISE: it needs about {audits:,} more audits of passes. "
                "It keeps its starting threshold."
            )
    if not lesson.held_out:
        return f"{learned} There are no other audits to test on."
    return (
        f"{learned} On {tests}: false positives {_change(before.fp, after.fp)}, "
        f"recall {_change(before.recall, after.recall)}, F1 {_change(before.f1, after.f1)}."
    )


def effect_in_words(effect: "AuditedRates") -> Cells:
    return _counts(effect) | {
        "false positives": _change(effect.before.fp, effect.after.fp),
        "recall": _change(effect.before.recall, effect.after.recall),
    }


def effect_in_figures(effect: "AuditedRates") -> Cells:
    return _counts(effect) | {
        f"{name}_{when}": value
        for when, figures in (("before", effect.before), ("after", effect.after))
        for name, value in figures._asdict().items()
    }


def _counts(effect: "AuditedRates") -> Cells:
    return {key: value for key, value in effect._asdict().items() if key not in ("before", "after")}


def _change(before: float | None, after: float | None) -> str:
    return "unknown" if before is after is None else f"{percent(before)} → {percent(after)}"
