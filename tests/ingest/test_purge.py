import zlib
from contextlib import suppress
from pathlib import Path

from sqlalchemy import MetaData, create_engine

from tests.news import related, sample, send, stories
from verifier.lifecycle.purge import purge


def everything_in(db):
    """Every cell of every table, decompressed."""
    engine = create_engine(db if "://" in db else f"sqlite:///{db}")
    tables, cells = MetaData(), []
    tables.reflect(engine)
    with engine.connect() as connection:
        for table in tables.tables.values():
            for cell in (cell for row in connection.execute(table.select()) for cell in row):
                with suppress(zlib.error, TypeError):
                    cell = zlib.decompress(cell)
                cells.append(str(cell))
    engine.dispose()
    return "\n".join(cells).lower()


def test_purging_leaves_no_word_of_an_item_or_of_what_came_inside_it(ingest, store, db):
    article = sample(
        "fire-leeds-1",
        title="Zebedee Quillfeather dies in Leeds fire",
        url="https://example.org/zq",
    )
    photo = sample(
        "fire-leeds-photo", parent="fire-leeds-1", title="Xanthe Marrowby at the Leeds fire"
    )
    send(ingest, article, photo, "fire-leeds-2")
    assert "quillfeather" in everything_in(db)

    assert purge(store, ["fire-leeds-1"]) == 2
    assert not any(word in everything_in(db) for word in ("quillfeather", "marrowby", "org/zq"))
    if "://" not in db:
        assert not any(b"org/zq" in path.read_bytes() for path in Path(db).parent.glob("news.db*"))
    assert (related(store, "fire-leeds-2"), stories(store)) == ([], [{"fire-leeds-2"}])

    send(ingest, article, photo, "fire-leeds-video")
    assert "quillfeather" not in everything_in(db)
    assert related(store, "fire-leeds-video") == ["fire-leeds-2"]
