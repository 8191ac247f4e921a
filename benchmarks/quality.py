"""Simulates audits and verdicts on labelled sets, whose labels stand in for the editor.

    verifier verify SET/items.jsonl --pairs SET/pairs.tsv --out DECISIONS/SET.jsonl
    python -m benchmarks.quality DECISIONS SET...

Audits are drawn with replacement, as from a long stream that is like the set, so a small set gets
no help from being nearly exhausted.
"""

import csv
from pathlib import Path

import msgspec
import numpy as np
import typer

from verifier.audit.audits import PASSES_TO_A_FAIL
from verifier.audit.bands import BANDS, band_of, interest_of, risk_of
from verifier.audit.intervals import Share, miss_rate
from verifier.audit.labels import scores
from verifier.audit.opinions import measurements
from verifier.audit.thresholds import Promise, Rescored, choose
from verifier.model.decision import Decision
from verifier.scoring.weights import SHARE_WRONG, Weights
from verifier.training.refit import refit

DRAWS, FITS = 1000, 200
AUDITS = 300
OF_PASSES = PASSES_TO_A_FAIL / (PASSES_TO_A_FAIL + 1)


class Outcome:
    """The pairs that passed, or those that failed."""

    def __init__(self, scored, relevant, passed, chance):
        self.scores, self.relevant, self.passed, self.chance = scored, relevant, passed, chance
        self.wrong = relevant != passed
        self.bands = np.array([BANDS.index(band_of(score)) for score in scored])
        self.sizes = np.bincount(self.bands)
        interest = np.bincount(self.bands, interest_of(scored, passed=passed))
        self.chances = (interest / np.maximum(self.sizes, 1))[self.bands] / interest.sum()

    def draw(self, count):
        rows = self.chance.choice(len(self.scores), round(count), p=self.chances)
        bands = self.bands[rows]
        return rows, self.sizes[bands] / np.bincount(bands)[bands]

    def audited(self, count):
        rows, weights = self.draw(count)
        return Share.of(self.wrong[rows], weights, risk_of(self.scores[rows], passed=self.passed))

    def rescored(self, count):
        rows, weights = self.draw(count)
        audits = self.scores[rows], weights, ~self.relevant[rows]
        return Rescored(len(self.scores), self.scores, *audits)


def covered(rates, truth):
    return f"{np.mean([rate.low <= truth <= rate.high for rate in rates]):.1%}"


def width(rates):
    return np.mean([rate.high - rate.low for rate in rates])


def intervals(passes, fails):
    """`saved` is against a plain draw of two passes to a fail, for as narrow an interval."""
    shares = [passes.audited(AUDITS * OF_PASSES) for _ in range(DRAWS)]
    rates, sizes = [share.rate() for share in shares], (len(passes.scores), len(fails.scores))
    misses = [
        miss_rate(share, sizes[0], fails.audited(AUDITS * (1 - OF_PASSES)), sizes[1])
        for share in shares[:FITS]
    ]
    truth = passes.wrong.mean()
    plain = next(
        size
        for size in range(100, 2000, 5)
        if width(Share(k / size, size).rate() for k in passes.chance.binomial(size, truth, 500))
        <= width(rates)
    )
    return {
        "wrong": f"{truth:.3f}",
        "covered": covered(rates, truth),
        "width": f"{width(rates):.3f}",
        "saved": f"{1 - AUDITS / (1.5 * plain):.0%}",
        "misses covered": covered(
            misses, fails.wrong.sum() / (fails.wrong.sum() + passes.relevant.sum())
        ),
    }


def promises(passes, fails):
    counts = 2 * AUDITS * OF_PASSES, 2 * AUDITS * (1 - OF_PASSES)
    found = (
        choose(passes.rescored(counts[0]), fails.rescored(counts[1]), SHARE_WRONG)
        for _ in range(FITS)
    )
    scored, relevant = (
        np.append(passes.scores, fails.scores),
        np.append(passes.relevant, fails.relevant),
    )
    rates = [1 - relevant[scored >= f.threshold].mean() for f in found if isinstance(f, Promise)]
    broken = sum(rate > SHARE_WRONG for rate in rates)
    return {"promised": f"{len(rates) / FITS:.0%}", "broken": f"{broken / FITS:.1%}"}


def two_overrules(table, weights, chance):
    passed = scores(table, weights) >= weights.threshold
    picked = np.isin(
        np.arange(len(table)), chance.permutation(np.flatnonzero(passed & ~table.relevant))[:2]
    )
    after = refit(weights, table.subset(picked), np.ones(picked.sum()))
    lost = 1 - (scores(table, after) >= weights.threshold).sum() / passed.sum()
    return {"passes lost to two overrules": f"{lost:.1%}"}


def main(decisions: Path, sets: list[Path]):
    chance = np.random.default_rng(0)
    for folder in sets:
        with (folder / "pairs.tsv").open() as lines:
            rows = csv.DictReader(lines, delimiter="\t")
            labels = {(row["seed"], row["candidate"]): row["relevant"] == "1" for row in rows}
        lines = (decisions / f"{folder.name}.jsonl").read_bytes()
        made = [d for d in msgspec.json.Decoder(Decision).decode_lines(lines) if not d.gate]
        made = [d for d in made if d.kind is made[0].kind]
        table = measurements(made[0].kind, made, [labels[d.seed, d.candidate] for d in made])
        weights = Weights.load().kinds[table.kind]
        scored = scores(table, weights)
        passes, fails = (
            Outcome(scored[rows], table.relevant[rows], passed, chance)
            for passed in (True, False)
            for rows in [(scored >= weights.threshold) == passed]
        )
        found = (
            intervals(passes, fails)
            | promises(passes, fails)
            | two_overrules(table, weights, chance)
        )
        print(
            folder.name, *(f"{name} {value}" for name, value in found.items()), sep="; ", flush=True
        )


if __name__ == "__main__":
    typer.run(main)
