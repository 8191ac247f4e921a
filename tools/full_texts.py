"""Makes two fitting sets of full articles that all appear within one week.

    python -m tools.full_texts CORPUS FOLDER

Public sets of full articles span years, so a date alone tells most of their pairs apart. Each of
these lays seven weeks of the corpus over one another. A model grouped their articles into the
stories and threads of `full_text_labels.tsv.xz`.
"""

import csv
import hashlib
import json
import lzma
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.neighbors import kneighbors_graph
from xopen import xopen

from verifier.analysis.embedder import MOST_TOKENS, Embedder

LABELS = Path(__file__).parent / "full_text_labels.tsv.xz"

_MONDAY = datetime(2020, 7, 6, tzinfo=UTC)
_NEAREST = 5


class Article(NamedTuple):
    item: dict[str, str]
    story: str
    thread: str


def _key(item: dict[str, str]) -> str:
    return hashlib.blake2b((item["title"] + item["published"]).encode(), digest_size=6).hexdigest()


def _in_the_one_week(item: dict[str, str]) -> dict[str, str]:
    """The weekday stays, since the text names it."""
    day = _MONDAY + timedelta(days=datetime.fromisoformat(item["published"]).weekday())
    return item | {"published": day.isoformat()}


def _pairs(articles: Sequence[Article]) -> Iterator[tuple[str, str, int]]:
    """The nearest in wording and in meaning, less those from two stories of one thread."""
    texts = [f"{each.item['title']} {each.item['text']}" for each in articles]
    words = TfidfVectorizer(sublinear_tf=True, stop_words="english").fit_transform(texts)
    encoder = Embedder.english()
    meanings = np.array([encoder.embed(text, MOST_TOKENS) for text in texts])
    near = sum(kneighbors_graph(each, _NEAREST, metric="cosine") for each in (words, meanings))
    for row, column in np.argwhere(np.triu((near + near.T).toarray())):
        a, b = articles[row], articles[column]
        if a.story == b.story or a.thread != b.thread:
            yield a.item["id"], b.item["id"], int(a.story == b.story)


def _write_table(path: Path, columns: str, rows: Iterable[Sequence[object]]) -> None:
    with path.open("w", newline="") as table:
        csv.writer(table, delimiter="\t").writerows([columns.split(), *rows])


def main(corpus: Path, out: Path) -> None:
    with xopen(corpus, encoding="utf-8") as lines:
        items = {_key(item): item for item in map(json.loads, lines)}
    sets = defaultdict(list)
    with lzma.open(LABELS, "rt") as lines:
        for row in csv.DictReader(lines, delimiter="\t"):
            item = _in_the_one_week(items[row["article"]])
            sets[out / row["set"]].append(Article(item, row["story"], row["thread"]))
    for folder, articles in sets.items():
        articles.sort(key=lambda each: (each.item["published"], each.item["id"]))
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "items.jsonl").write_text("".join(json.dumps(a.item) + "\n" for a in articles))
        labels = ((each.item["id"], each.story, each.thread) for each in articles)
        _write_table(folder / "stories.tsv", "id story thread", labels)
        _write_table(folder / "pairs.tsv", "seed candidate relevant", _pairs(articles))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
