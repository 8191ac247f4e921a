"""Judges the stored pairs again with the weights in force, a few seeds at a time."""

from collections.abc import Callable
from contextlib import AbstractContextManager

from verifier.ingest import Ingest
from verifier.replay import Replay
from verifier.retrieval.collection import Progress
from verifier.store.tuning import Tuning

_SEEDS_A_TRANSACTION = 64


def replay_stored(
    borrow: Callable[[], AbstractContextManager[Ingest]], since: float | None, progress: Progress
) -> str:
    """Says what changed. The ingest is handed back between transactions, for others to use."""
    with borrow() as ingest:
        replay = Replay(ingest)
    with ingest.store.reading() as session:
        seeds = session.of(Tuning).seeds(since)
    for start in range(0, len(seeds), _SEEDS_A_TRANSACTION):
        progress(start, len(seeds))
        with borrow():
            replay.judge_again(seeds[start : start + _SEEDS_A_TRANSACTION])
    counts = replay.counts
    return (
        f"{counts['judged']:,} pairs judged again by {replay.chain.version}: "
        f"{counts['PASSED']:,} now pass, {counts['FAILED']:,} now fail, "
        f"and {counts['moved']:,} seeds changed story."
    )
