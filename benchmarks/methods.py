"""Table 2 of Galitsky et al. (2011) on labelled sets: fp80 by kind of candidate, for each method.

python benchmarks/methods.py --fit FIT_SET... --check CHECK_SET...

Every set is measured once. Each method's rules are then fitted alone on the first sets, and scored
on the second; a cell is the mean over the sets of that kind.
"""

import argparse
from pathlib import Path

import numpy as np

from verifier.commands.display.terminal import Refusals
from verifier.commands.fit import measure_sets
from verifier.engine import Engine
from verifier.scoring.registry import signals_of
from verifier.settings import Settings
from verifier.training.evaluate import figures
from verifier.training.fit import fit

PAPERS = {"generalization", "taxonomy", "thicket"}


def methods(every):
    return {
        "term frequencies": {"wording"},
        "generalization": {"generalization"},
        "taxonomy": {"taxonomy"},
        "generalization and taxonomy": {"generalization", "taxonomy"},
        "thickets": {"generalization", "thicket"},
        "term frequencies and all three": {"wording", *PAPERS},
        "the chain without generalization": every - {"generalization"},
        "the chain without the taxonomy": every - {"taxonomy"},
        "the chain without thickets": every - {"thicket"},
        "the chain without all three": every - PAPERS,
        "the whole chain": every,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fit", nargs="+", type=Path, required=True)
    parser.add_argument("--check", nargs="+", type=Path, required=True)
    parser.add_argument("--show", nargs="*", default=[], help="sets that get a column of their own")
    arguments = parser.parse_args()
    engine = Engine.load(Settings())
    rules = {rule.name: rule for rule in engine.chain.rules}
    train = measure_sets(arguments.fit, engine, Refusals(), to_fit=True)
    test = measure_sets(arguments.check, engine, Refusals())
    kinds = list(dict.fromkeys(table.kind for table in test))

    singled_out = [number for number, table in enumerate(test) if table.name in arguments.show]
    columns = ["method", *kinds, "all sets", *(test[number].name for number in singled_out)]

    def show(method, values):
        means = [
            np.mean([v for t, v in zip(test, values, strict=True) if t.kind is k]) for k in kinds
        ]
        cells = *means, np.mean(values), *(values[number] for number in singled_out)
        print("|", " | ".join([method, *(f"{cell:.3f}" for cell in cells)]), "|")

    print("|", " | ".join(columns), "|")
    print("|" + "---|" * len(columns))
    show("passing every pair", [1 - table.relevant.mean() for table in test])
    for method, names in methods(set(rules)).items():
        weights = fit(train, signals_of([rules[name] for name in sorted(names)]))
        show(method, [figures(table, weights).fp80 for table in test])


if __name__ == "__main__":
    main()
