"""What a large index costs, and what its older part misses.

From the repository's root: python -m benchmarks.large_index --help
"""

import random
import resource
import shutil
import tempfile
import time
from itertools import islice
from pathlib import Path

import numpy as np
from msgspec.structs import asdict, replace
from typer import Typer

from verifier.engine import Engine
from verifier.ingest import Ingest
from verifier.model.index_entry import pack_gist
from verifier.model.profile import TERM, pack_embedding, unpack_embedding
from verifier.readers import read_inputs
from verifier.retrieval.index import Candidates, Index
from verifier.retrieval.recent import RecentItems
from verifier.scoring.weights import Weights
from verifier.settings import Settings
from verifier.store import Store, schema
from verifier.store.gists import gists
from verifier.store.items import Route

app = Typer(add_completion=False)
AT_ONCE = 20_000


@app.command()
def fill(store: Path, out: Path, size: int):
    """A copy of a SQLite store with SIZE items to index: its own, and older mixtures of them.

    A mixture has half the terms of one stored item and half of another's, and the mean of their
    embeddings. It has no text: when it is hit, the first of the two is judged.
    """
    with Store(shutil.copy(store, out)) as copy:
        with copy.reading() as session:
            states = session.items.most_recent(size, [Route.NEWS])
            real = list(zip(states, session.gists.entries(states), strict=True))
        oldest, draw = min(state.recency for state in states), random.Random(0)
        for end in range(size, len(real), -AT_ONCE):
            ages = range(end, max(end - AT_ONCE, len(real)), -1)
            made = [mixture(draw, real, oldest - 60 * age) for age in ages]
            with copy.writing() as session:
                for table, rows in zip((schema.items, gists), zip(*made, strict=True), strict=True):
                    session.items._insert(table, rows)


def mixture(draw, real, published):
    (state, first), (_, second) = draw.sample(real, 2)
    halves = [np.frombuffer(e.packed_terms, TERM)[draw.randrange(2) :: 2] for e in (first, second)]
    terms = np.concatenate(halves)
    terms = terms[np.unique(terms["key"], return_index=True)[1]]
    embedding = sum(unpack_embedding(e.packed_embedding) for e in (first, second))
    text_key = f"{draw.getrandbits(80):020x}"
    key = f"{text_key}|{state.id}"
    placeless = {"story": None, "formed": None, "copy_of": None}
    state = replace(state, id=key, published=published, recency=published, **placeless)
    gist = pack_gist(text_key, "en", terms.tobytes(), pack_embedding(embedding))
    return asdict(state), {"id": key, "gist": gist}


@app.command()
def cost(store: Path, articles: Path, count: int = 1024, batch: int = 64):
    """Time until ready, then CPU time an article, on a copy of any SQLite store."""
    records = list(islice(read_inputs([str(articles)]), count))
    with tempfile.TemporaryDirectory() as folder, Store(shutil.copy(store, folder)) as copy:
        started = time.perf_counter()
        ingest = Ingest(copy, Engine.load(Settings()), 10**7)
        ingest.prepare_to_serve()
        index, ready = ingest.recent.index, time.perf_counter() - started
        search, indexed = index.search, len(index)

        def real_ones(ids):
            return (key.rpartition("|")[2] for key in ids)

        index.search = lambda ids, tuning: (
            Candidates(found.copies, real_ones(found.seeds), list(map(real_ones, found.media)))
            for found in search(ids, tuning)
        )
        started = time.process_time()
        parts = (records[at : at + batch] for at in range(0, len(records), batch))
        pairs = sum(len(ingest.process(part).decisions) for part in parts)
        each = (time.process_time() - started) / len(records)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(f"{indexed:,} indexed: ready in {ready:.1f} s, {peak:.2f} GB at most")
    print(f"{each * 1000:.1f} ms and {pairs / len(records):.1f} stored pairs an article")


@app.command()
def recall(store: Path, count: int = 1000):
    """The search among gists alone, against the search in full, for random stored seeds."""
    with Store(store, create=False) as opened, opened.reading() as session:
        states = session.items.most_recent(10**7, [Route.NEWS])
        asked = random.Random(0).sample([s for s in states if s.kind.is_seed], count)
        analyzer, found = Engine.load(Settings()).analyzer, []
        for in_full in (len(states), len(states) // 10):
            recent = RecentItems(Index(10**7, in_full=in_full), [Route.NEWS], analyzer)
            recent.catch_up(session)
            recent.ensure_indexed(session, asked)
            found.append(
                [
                    list(islice(c.seeds, 24))
                    for c in recent.index.search([s.id for s in asked], Weights.load().search)
                ]
            )
        links = session.decisions.links_of((s.id for s in asked), only_passed=True)
    passed = {frozenset((link.seed, link.candidate)) for link in links}
    best, passing = [], []
    for state, exact, rough in zip(asked, *found, strict=True):
        older = [key for key in exact if key not in recent.index]
        best += (key in rough for key in older if key in exact[:5])
        passing += (key in rough for key in older if {state.id, key} in passed)
    print(f"of the 5 best candidates: {np.mean(best):.3f} ({len(best):,})")
    print(f"of the candidates that passed: {np.mean(passing):.3f} ({len(passing):,})")


if __name__ == "__main__":
    app()
