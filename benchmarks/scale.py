"""What an article costs as the article, its copies or its story grow.

From the repository's root: python -m benchmarks.scale --help
"""

import gc
import random
import tempfile
import time
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from itertools import islice
from pathlib import Path

from typer import Typer

from verifier import Item, Verifier
from verifier.readers import read_inputs

app = Typer(add_completion=False)
START = datetime(2020, 7, 1, tzinfo=UTC)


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
