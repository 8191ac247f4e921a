"""What an article costs as the index, the article, its copies or its story grow.

From the repository's root: python -m benchmarks.scale --help
"""

import gc
import random
import resource
import shutil
import tempfile
import time
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from itertools import islice
from pathlib import Path

import numpy as np
from typer import Typer

from verifier import Item, Verifier
from verifier.engine import Engine
from verifier.ingest import Ingest
from verifier.model.index_entry import IndexEntry
from verifier.model.profile import TERM, pack_embedding, unpack_embedding
from verifier.readers import Record, read_inputs
from verifier.retrieval.index import Candidates
from verifier.settings import Settings
from verifier.store import Store
from verifier.store.items import Route

app = Typer(add_completion=False)
START = datetime(2020, 7, 1, tzinfo=UTC)


@app.command()
def index(store: Path, articles: Path, size: int, count: int = 512):
    """Time per article with SIZE items indexed: a store's own, and mixtures of their profiles.

    A mixture has half the terms of one stored item and half of another's, and the mean of their
    embeddings. It is searched like any item; when it is hit, the first of the two is judged.
    """
    with tempfile.TemporaryDirectory() as folder, Store(shutil.copy(store, folder)) as copy:
        ingest = Ingest(copy, Engine.load(Settings()), size + count)
        with copy.reading() as session:
            real = list(session.gists.entries(session.items.most_recent(size, [Route.NEWS])))
        held, stands_for = ingest.recent.index, {}
        for start in range(len(held), size, 10_000):
            mixtures = [mixture(n, real) for n in range(start, min(start + 10_000, size))]
            stands_for |= {entry.id: first.id for entry, first in mixtures}
            held.add(entry for entry, _ in mixtures)
        search = held.search

        def real_ones(ids):
            return (stands_for.get(key, key) for key in ids)

        held.search = lambda ids: (
            Candidates(found.copies, real_ones(found.seeds), list(map(real_ones, found.media)))
            for found in search(ids)
        )
        records = [Record("", item) for item in read(articles, count)]
        indexed, started = len(held), time.process_time()
        result = ingest.process(records)
        each = (time.process_time() - started) / len(result.changed)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(f"{indexed} indexed: {each * 1000:.1f} ms an article, {peak:.2f} GB at most")
    print(f"{len(result.decisions) / len(result.changed):.1f} pairs an article")


def mixture(number, entries):
    draw = random.Random(number)
    first, second = draw.sample(entries, 2)
    halves = [np.frombuffer(e.packed_terms, TERM)[draw.randrange(2) :: 2] for e in (first, second)]
    terms = np.concatenate(halves)
    terms = terms[np.unique(terms["key"], return_index=True)[1]]
    embedding = sum(unpack_embedding(e.packed_embedding) for e in (first, second))
    key, packed = f"{draw.getrandbits(80):020x}", (terms.tobytes(), pack_embedding(embedding))
    return IndexEntry(key, first.kind, key, first.published, first.recency, *packed), first


@app.command()
def length(corpus: Path, count: int = 60):
    """Articles as they are, and ten of them end to end."""
    items = read(corpus, 10 * count)
    long = [
        item.model_copy(update={"text": "\n\n".join(other.text for other in items[n::count])})
        for n, item in enumerate(items[:count])
    ]
    for name, batch in (("usual", items[:count]), ("ten times", long)):
        with fresh() as verifier:
            print(f"{name}: {milliseconds_each(verifier, batch):.1f} ms an article")


@app.command()
def copies(corpus: Path, count: int = 5000):
    """One article under many ids: the cost of each of the first 500, and of all."""
    (item,) = read(corpus, 1)
    items = [item.model_copy(update={"id": f"copy-{n}"}) for n in range(count)]
    with fresh() as verifier:
        first, rest = (milliseconds_each(verifier, part) for part in (items[:500], items[500:]))
        print(f"first 500: {first:.1f} ms each; the other {count - 500}: {rest:.1f} ms each")
        print(f"{len(verifier.stories())} story")


@app.command()
def story(corpus: Path, about: str, count: int = 2000):
    """Different reports of one event, over two days.

    Each draws its headline and eight paragraphs from the corpus's articles of the day on which
    most headlines contain ABOUT.
    """
    by_day = {}
    for item in read(corpus, None):
        if about in item.title and item.published:
            by_day.setdefault(item.published.date(), []).append(item)
    sources, draw = max(by_day.values(), key=len), random.Random(0)
    openings = [line for item in sources for line in paragraphs(item)[:2]]
    rest = [line for item in sources for line in paragraphs(item)[2:]]
    reports = [
        Item(
            id=str(n),
            title=draw.choice(sources).title,
            text="\n\n".join([draw.choice(openings), *draw.sample(rest, 7)]),
            published=START + n * timedelta(days=2) / count,
        )
        for n in range(count)
    ]
    with fresh() as verifier:
        each = milliseconds_each(verifier, reports)
        sizes = sorted(map(len, verifier.stories().values()), reverse=True)
    print(f"from {len(sources)} articles: {each:.1f} ms each, story sizes {sizes[:10]}")


def paragraphs(item):
    return [line for line in item.text.splitlines() if len(line) > 100]


def read(path, count):
    return [record.item for record in islice(read_inputs([str(path)]), count)]


@contextmanager
def fresh():
    with tempfile.TemporaryDirectory() as folder, Verifier(Path(folder, "news.db")) as verifier:
        yield verifier


def milliseconds_each(verifier, items):
    gc.collect()
    started = time.process_time()
    assert not verifier.add(items).refusals
    return (time.process_time() - started) / len(items) * 1000


if __name__ == "__main__":
    app()
