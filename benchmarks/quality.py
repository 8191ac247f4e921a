"""Simulates audits and verdicts on labelled sets, whose labels stand in for the editor.

    python benchmarks/quality.py CHECK_SET...

Prints the tables of docs/quality.md. Audits are drawn with replacement, as from a long stream that
is like the set, so a small set gets no help from being nearly exhausted.
"""

import argparse
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import chain
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np
from msgspec.structs import replace

from verifier.audit.intervals import Share, miss_rate
from verifier.audit.labels import scores
from verifier.audit.sample import weigh
from verifier.audit.thresholds import Promise, Rescored, choose
from verifier.engine import Engine
from verifier.settings import Settings
from verifier.store.audits import Answer, Audit
from verifier.store.frame import Unit
from verifier.training.refit import refit
from verifier.training.sets import check_layout, measure_set

DRAWS = 1000
AUDITED_PASSES = 200
VERDICTS = 300
REFITS = 20
# The limit, and the audited passes. Half as many fails are audited, as in the console.
PROMISES = ((0.05, 200), (0.05, 1000), (0.1, 500))


def passing(table, weights):
    return scores(table, weights) >= weights.threshold


def wrong_share(table, passed):
    return float((~table.relevant[passed]).mean())


def recall(table, passed):
    return float(passed[table.relevant].mean())


def f1(table, weights):
    passed = passing(table, weights)
    return 2 * (passed & table.relevant).sum() / (passed.sum() + table.relevant.sum())


def covers(rates, truth):
    return f"{np.mean([rate.low <= truth <= rate.high for rate in rates]):.1%}"


def intervals(table, weights, chance):
    passed = passing(table, weights)
    wrong = table.relevant != passed
    false_positives, misses = [], []
    for _ in range(DRAWS):
        passes = Share(chance.choice(wrong[passed], AUDITED_PASSES).mean(), AUDITED_PASSES)
        fails = Share(
            chance.choice(wrong[~passed], AUDITED_PASSES // 2).mean(), AUDITED_PASSES // 2
        )
        false_positives.append(passes.rate())
        misses.append(miss_rate(passes, passed.sum(), fails, (~passed).sum()))
    return {
        "true rate": f"{wrong_share(table, passed):.3f}",
        "covered": covers(false_positives, wrong_share(table, passed)),
        "widest": f"{max(rate.high - rate.low for rate in false_positives):.3f}",
        "true miss rate": f"{1 - recall(table, passed):.3f}",
        "miss covered": covers(misses, 1 - recall(table, passed)),
        "mean width": f"{np.mean([rate.high - rate.low for rate in misses]):.3f}",
    }


def after_verdicts(table, weights, chance, favour=1.0):
    """Refitted weights, and the other pairs. A mistake is `favour` times likelier to be judged."""
    passed = passing(table, weights)
    odds = np.where(passed != table.relevant, favour, 1.0)
    taught = np.zeros(len(table), bool)
    taught[chance.choice(len(table), VERDICTS, replace=False, p=odds / odds.sum())] = True
    sides = np.where(passed[taught], 1.0, -1.0)
    return refit(weights, table.subset(taught), sides), table.subset(~taught)


def promises(table, weights, chance, limit, audited):
    rates, recalls = [], []
    for _ in range(REFITS):
        refitted, rest = after_verdicts(table, weights, chance)
        had_passed, new_scores = passing(rest, weights), scores(rest, refitted)
        for _ in range(DRAWS // REFITS):
            strata = []
            for rows, count in ((had_passed, audited), (~had_passed, audited // 2)):
                drawn = chance.choice(np.flatnonzero(rows), count)
                audits = new_scores[drawn], np.ones(count), ~rest.relevant[drawn]
                strata.append(Rescored(rows.sum(), new_scores[rows], *audits))
            if isinstance(found := choose(*strata, limit), Promise):
                passed = passing(rest, replace(refitted, threshold=found.threshold))
                rates.append(wrong_share(rest, passed))
                recalls.append(recall(rest, passed))
    kept = 1 - sum(rate > limit for rate in rates) / DRAWS
    left = f"{np.mean(recalls):.2f}" if recalls else "–"
    return f"{kept:.1%} / {len(rates) / DRAWS:.0%} / {left}"


def thresholds(table, weights, chance):
    return {"recall before": f"{recall(table, passing(table, weights)):.2f}"} | {
        f"{limit}, {audited} audits": promises(table, weights, chance, limit, audited)
        for limit, audited in PROMISES
    }


def learning(table, weights, chance):
    row = {"F1": f"{f1(table, weights):.3f}"}
    for name, favour in (("at random", 1.0), ("mistakes 5 times as often", 5.0)):
        gains = []
        for _ in range(REFITS):
            refitted, rest = after_verdicts(table, weights, chance, favour)
            gains.append(f1(rest, refitted) - f1(rest, weights))
        row[name] = f"{np.mean(gains):+.3f} ± {np.std(gains):.3f}"
    return row


def uneven_stream(chance, days=28):
    """The rate climbs from 5% to 30%, while audits dwindle and stop at weekends."""
    tickets, wrong, is_drawn, audits = np.empty(0), np.empty(0, bool), np.empty(0, bool), []
    for day in range(days):
        is_weekend = day % 7 < 2
        count = 150 if is_weekend else 400
        tickets = np.append(tickets, chance.random(count))
        wrong = np.append(wrong, chance.random(count) < 0.05 + 0.25 * day / (days - 1))
        is_drawn = np.append(is_drawn, np.zeros(count, bool))
        effort = 0 if is_weekend else 16 if day < days / 2 else 4
        for place in np.argpartition(tickets + is_drawn, effort)[:effort]:
            unit = Unit(place + 1, day, "", "", "article", True, 0, tickets[place])
            answer = Answer.UNRELATED if wrong[place] else Answer.RELATED
            audits.append(Audit(unit, len(tickets), answer))
            is_drawn[place] = True
    return wrong.mean(), audits


def drift(chance):
    runs = [uneven_stream(chance) for _ in range(DRAWS)]
    for name, weights_of in (
        ("weighted, as reported", lambda audits: weigh(audits, lambda after, until: until - after)),
        ("simply counted", lambda audits: np.ones(len(audits))),
    ):
        rates = [
            (truth, Share.of([audit.is_wrong for audit in audits], weights_of(audits)).rate())
            for truth, audits in runs
        ]
        yield {
            "audits": name,
            "bias": f"{np.mean([rate.estimate - truth for truth, rate in rates]):+.3f}",
            "covered": f"{np.mean([rate.low <= truth <= rate.high for truth, rate in rates]):.1%}",
        }


EXPERIMENTS = {
    f"Intervals from {AUDITED_PASSES} audited passes and half as many fails": intervals,
    "--max-fp: promise not broken / a threshold was given / recall at it": thresholds,
    f"Change in F1 on the other pairs after {VERDICTS} verdicts": learning,
}


def simulate(table, weights):
    """The set's row of each experiment."""
    chance, ours = np.random.default_rng(0), weights.kinds[table.kind]
    return [{"set": table.name} | run(table, ours, chance) for run in EXPERIMENTS.values()]


def measure_and_simulate(folder):
    print(f"Measuring {folder.name}", file=sys.stderr)
    engine = Engine.load(Settings())
    tables = measure_set(folder, engine, partial(print, file=sys.stderr), lambda *_: None)
    return [simulate(table, engine.chain.weights) for table in tables]


def print_table(title, rows):
    print(f"\n{title}\n")
    for cells in (rows[0], ["---"] * len(rows[0]), *(row.values() for row in rows)):
        print(f"| {' | '.join(cells)} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("sets", nargs="+", type=Path)
    parser.add_argument("--processes", type=int, default=2)
    arguments = parser.parse_args()
    check_layout(arguments.sets)
    with ProcessPoolExecutor(arguments.processes) as pool:
        results = list(chain(*pool.map(measure_and_simulate, arguments.sets)))
    for title, rows in zip(EXPERIMENTS, zip(*results, strict=True), strict=True):
        print_table(title, rows)
    print_table("A drifting stream, unevenly audited", list(drift(np.random.default_rng(0))))


if __name__ == "__main__":
    main()
