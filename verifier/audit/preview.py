"""What other weights would change, worked out from stored breakdowns. Nothing is judged again."""

import time
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from verifier.audit.audits import update_frame
from verifier.audit.labels import Audited, Fingerprints, Performance
from verifier.audit.opinions import weights_name
from verifier.audit.settings import QualitySettings
from verifier.audit.versions import in_force, name_in_force
from verifier.model.decision import Decision
from verifier.model.item import Kind
from verifier.model.profile import Gate
from verifier.retrieval.collection import Progress
from verifier.scoring.chain import weigh
from verifier.scoring.weights import Weights
from verifier.store import Session, Store
from verifier.store.frame import SamplingFrame
from verifier.store.tuning import Tuning

_SEEDS_AT_ONCE = 200


class Flip(NamedTuple):
    before: Decision
    after: Decision


class AuditedRates(NamedTuple):
    """Against the weights in force, on a kind's audits less the `left_out` that taught."""

    kind: Kind
    audits: int
    left_out: int
    mended: int
    broken: int
    before: Performance
    after: Performance


def flips(
    store: Store, weights: Weights, since: float | None, progress: Progress, most_seeds: int = 0
) -> Iterator[Flip]:
    """Oldest first. With `most_seeds`, only among so many of the latest."""
    with store.reading() as session:
        seeds = session.of(Tuning).seeds(since)[-most_seeds:]
        for start in range(0, len(seeds), _SEEDS_AT_ONCE):
            for before in _open_decisions(session, {*seeds[start : start + _SEEDS_AT_ONCE]}):
                after = weigh(before, weights, before.chain)
                if after.passed != before.passed:
                    yield Flip(before, after)
            progress(start, len(seeds))


def _open_decisions(session: Session, seeds: set[str]) -> Iterator[Decision]:
    """The seeds' decisions in force, less those with a hidden item or that editors have settled."""
    links = [k for k in session.decisions.links_of(seeds) if k.seed in seeds and not k.override]
    served = session.decisions.served(link.seq for link in links if link.measured)
    return (served[seq] for seq in sorted(served) if served[seq].gate is not Gate.WITHDRAWN)


def effects(store: Store, weights: Weights, settings: QualitySettings) -> list[AuditedRates]:
    update_frame(store)
    found = []
    with store.reading() as session:
        after = session.of(SamplingFrame).place_before(time.time() - settings.window_seconds)
        name, current = name_in_force(session, settings), in_force(session, settings)
        for kind, ours in weights.kinds.items():
            audited = Audited.of(session, kind, after)
            if not audited.labels:
                continue
            tests = audited.without(session.of(Tuning).lessons(*Fingerprints.of(kind, ours)))
            # A file in force may be a worker's alone, so its own decisions speak for it.
            is_current = [weights_name(label.decision) == name for label in tests.labels]
            old = np.where(is_current, tests.had_passed, tests.passing(current.kinds[kind]))
            new = tests.passing(ours)
            is_right = new == [label.is_related for label in tests.labels]
            mended, broken = (int(((old != new) & side).sum()) for side in (is_right, ~is_right))
            counts = len(tests.labels), len(audited.labels) - len(tests.labels), mended, broken
            found.append(
                AuditedRates(kind, *counts, tests.performance(old), tests.performance(new))
            )
    return found
