"""What a stored decision tells of the chain's own opinion, and what other weights make of it."""

import math
from collections.abc import Sequence

import numpy as np

from verifier.model.decision import Decision
from verifier.model.item import Kind
from verifier.store.decisions import Opinion
from verifier.training.measurements import Measurements


def weights_name(decision: Decision | Opinion) -> str:
    """shipped, file, or v and a number."""
    return decision.chain.partition("-")[0]


def chain_passed(decision: Decision) -> bool:
    """Whatever an editor said afterwards."""
    return decision.as_measured().passed


def measurements(
    kind: Kind, decisions: Sequence[Decision], relevant: Sequence[bool]
) -> Measurements:
    """The values that the breakdowns keep, so that no text need be analysed again."""
    values: dict[str, list[float]] = {}
    for place, decision in enumerate(decisions):
        for row in decision.breakdown:
            if row.value is not None:
                if (name := f"{row.rule}.{row.signal}") not in values:
                    values[name] = [math.nan] * len(decisions)
                values[name][place] = row.value
    return Measurements(
        "store",
        kind,
        {name: np.array(column) for name, column in values.items()},
        np.array(relevant, bool),
        np.array([bool(decision.as_measured().gate) for decision in decisions], bool),
    )
