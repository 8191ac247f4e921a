"""Suggestions from an archive, their speed, and how well copies of a photo are known.

From the repository's root: python -m benchmarks.picture_desk --help
"""

import csv
import io
import random
import tempfile
import time
from collections import Counter, defaultdict
from datetime import timedelta
from pathlib import Path
from statistics import mean, median

import typer
from PIL import Image, ImageDraw, ImageOps

from verifier import Verifier
from verifier.ingest.picture_desk import PictureDesk
from verifier.readers import Record, read_inputs, read_message
from verifier.settings import Settings
from verifier.store import Store

app = typer.Typer(help=__doc__, no_args_is_help=True, pretty_exceptions_enable=False)
chance = random.Random(0)


def items_of(path):
    return [each.item for each in read_inputs([str(path)]) if isinstance(each, Record)]


@app.command()
def archive(labelled: Path, drafts: int = 200):
    """How often a right photo is in the first five, fresh and backdated by one to ten years."""
    items, right = items_of(labelled / "items.jsonl"), defaultdict(set)
    with (labelled / "pairs.tsv").open() as table:
        for row in csv.DictReader(table, delimiter="\t"):
            right[row["seed"]].update([row["candidate"]] * (row["relevant"] == "1"))
    asked = chance.sample([item for item in items if right[item.id]], drafts)
    for years in (range(1), range(1, 11)):
        with tempfile.TemporaryDirectory() as scratch, Verifier(f"{scratch}/news.db") as news:
            news.add(
                item.model_copy(
                    update={"published": item.published - timedelta(365 * chance.choice(years))}
                )
                if item.kind == "image" and item.published
                else item
                for item in items
                if item not in asked
            )
            found = (
                {s.id for s in news.suggest(d, "image", 5, archive=True)} & right[d.id]
                for d in asked
            )
            print(f"up to {years[-1]} years old: {mean(map(bool, found)):.3f}", flush=True)


@app.command()
def speed(db: str, drafts: Path, count: int = 50):
    """The median time of an answer from a filled store."""
    with Verifier(db) as news:
        times = []
        for draft in items_of(drafts)[:count]:
            started = time.perf_counter()
            news.suggest(draft, archive=True)
            times.append(time.perf_counter() - started)
    print(f"first {times[0]:.1f} s, median {median(times):.3f} s")


def cropped(picture, share):
    width, height = picture.size
    left, top = chance.random() * share * width, chance.random() * share * height
    return picture.crop((left, top, left + width * (1 - share), top + height * (1 - share)))


def with_a_bar(picture):
    pen = ImageDraw.Draw(picture := cropped(picture, 0.1))
    pen.rectangle((0, 0.82 * picture.height, *picture.size), "black")
    pen.text(
        (8, 0.84 * picture.height), "BREAKING: big news", "white", font_size=picture.height / 10
    )
    return picture


CHANGES = {
    "halved and recompressed": lambda picture: picture.reduce(2),
    "mirrored": ImageOps.mirror,
    "cropped by a tenth, with a bar": with_a_bar,
    "cropped by a quarter": lambda picture: cropped(picture, 0.25),
}


@app.command()
def copies(photos: Path, each: int = 60):
    """Lists the photos that are taken for one frame, and counts the copies that are known."""
    files = sorted(photos.iterdir())
    records = [read_message(file.read_bytes(), file.name)[0] for file in files]
    changes = [(name, at) for name in CHANGES for at in chance.sample(range(len(files)), each)]
    for number, (name, at) in enumerate(changes):
        CHANGES[name](Image.open(files[at]).convert("RGB")).save(
            packed := io.BytesIO(), "JPEG", quality=50
        )
        records += read_message(packed.getvalue(), f"{number}.jpg")
    with tempfile.TemporaryDirectory() as scratch, Store(f"{scratch}/news.db") as store:
        desk, started = PictureDesk(store, Settings()), time.process_time()
        framed = [record.item.extra for record in desk.prepared(records)]
    print(f"{(time.process_time() - started) / len(records):.3f} s a photo")
    for extra in (extra for extra in framed[: len(files)] if "first_seen" in extra):
        print(extra["file"], extra["first_seen"]["id"].partition("#")[0])
    made = zip(changes, framed[len(files) :], strict=True)
    known = Counter(name for (name, at), extra in made if extra["frame"] == framed[at]["frame"])
    print(*(f"{name}: {known[name] / each:.0%}" for name in CHANGES), sep="\n")


if __name__ == "__main__":
    app()
