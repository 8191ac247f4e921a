"""Stores that each release wrote from the demo's items, by schema, and what it served from them."""

import json
import lzma
from contextlib import contextmanager
from pathlib import Path

import pytest
from alembic import command
from alembic.config import Config
from sqlalchemy import MetaData, create_engine, func, make_url, select

from tests.laws.doors import Portal, by_python, plainly
from tests.news import ITEMS, act, logged, related, sample, send
from verifier.audit.versions import checked
from verifier.editorial.actions import undo
from verifier.front.top import FrontPage
from verifier.ingest import Ingest, renewal
from verifier.model.profile import Gate
from verifier.serving.box import related_decisions
from verifier.serving.items import live_items
from verifier.serving.opening import open_store
from verifier.serving.outline import linked
from verifier.store.audits import Audits
from verifier.store.database import MIGRATIONS, VERSION_TABLE
from verifier.store.groups import Groups
from verifier.store.verdicts import Verdicts
from verifier.store.versions import Asset

RELEASED = Path(__file__).parent / "released"
THEN = json.loads((RELEASED / "0004.json").read_text())
# That release listed whichever copy of a text had been judged, and this one lists the original.
SERVED = {
    key: (box["story"], {other.replace("leeds-copy", "leeds-1") for other in box["related"]})
    for key, box in THEN["served"].items()
}


def tables_of(connection):
    metadata = MetaData()
    metadata.reflect(connection)
    return metadata.tables


def engine_of(db):
    url = make_url(db).set(drivername="postgresql+psycopg") if "://" in db else f"sqlite:///{db}"
    return create_engine(url, isolation_level="AUTOCOMMIT")


@contextmanager
def released(schema, db, tmp_path):
    """On PostgreSQL, the same rows in that release's tables."""
    file = tmp_path / "released.db" if "://" in db else Path(db)
    file.write_bytes(lzma.decompress((RELEASED / f"{schema}.db.xz").read_bytes()))
    if "://" in db:
        with engine_of(str(file)).connect() as source, engine_of(db).connect() as target:
            config = Config(attributes={"connection": target})
            config.set_main_option("script_location", str(MIGRATIONS))
            command.upgrade(config, schema)
            ours = tables_of(target)
            for name, table in tables_of(source).items():
                if name != VERSION_TABLE and (
                    rows := source.execute(select(table)).mappings().all()
                ):
                    target.execute(ours[name].delete())
                    target.execute(ours[name].insert(), rows)
    with open_store(db) as opened:
        yield opened


@pytest.fixture
def store(db, tmp_path):
    with released("0004", db, tmp_path) as opened:
        yield opened


def check_rows(db, counts):
    with engine_of(db).connect() as connection:
        tables = tables_of(connection)
        for name in filter(counts.get, counts):
            assert connection.scalar(select(func.count()).select_from(tables[name])) >= counts[name]


def test_a_store_of_schema_0010_opens_whole_and_work_goes_on_in_it(db, tmp_path, engine):
    then = json.loads((RELEASED / "0010.json").read_text())
    with released("0010", db, tmp_path) as store:
        check_rows(db, then["rows"])
        with store.reading() as session:
            items = session.items.get(then["served"]).values()
            assert then["served"] == {
                s.id: {"story": s.story, "related": sorted(e.id for e in linked(session, s))}
                for s in items
            }
            assert live_items(session, ["ferry-bergen-1"])["ferry-bergen-1"].thumbnail is None
            assert related_decisions(session, "strike-dublin-1")[0].gate is Gate.CAME_INSIDE
        assert Portal().follow(store).served(["inside"])["inside"][1] == [("strike-dublin-1", None)]

        ingest, merged = Ingest(store, engine, 100), then["served"]["ferry-seattle-1"]["story"]
        send(ingest, "strike-dublin-3", {"id": "ferry-seattle-1", "text": "The opera has closed."})
        assert by_python(store, ["ferry-seattle-1"])["ferry-seattle-1"][0] == merged
        assert "fossil-winton-video" in related(store, "strike-dublin-3")
        for seq in then["actions"].values():
            act(store, undo, seq)
        assert {"fire-bristol-3", "fire-bristol-photo"} <= {*related(store, "fire-bristol-1")}
        assert "ferry-seattle-2" not in related(store, "ferry-bergen-1")


def test_all_of_it_is_found(store, db):
    check_rows(db, THEN["rows"])
    with store.reading() as session:
        items = session.items.get(SERVED).values()
        assert {s.id: (s.story, {e.id for e in linked(session, s)}) for s in items} == SERVED
        assert len(FrontPage().top(session, hours=10_000, language="en")) == 7
    assert plainly(Portal().follow(store).served(SERVED)).keys() == SERVED.keys()
    with store.reading() as session:
        assert len(session.of(Verdicts).latest(10**9, 10)) == 2
        assert len(session.rulings.latest(10**9, 10)) == THEN["rows"]["rulings"]
        assert len(session.of(Audits).answered()) == 5
        assert session.of(Groups).members("fires") == ["fire-leeds-1"]
        assert session.versions.active() == dict.fromkeys(Asset, 1)
        for asset in Asset:
            assert checked(asset, session.versions.content(asset, 1))


def test_its_actions_can_be_undone(store):
    for seq in THEN["actions"].values():
        act(store, undo, seq)
    served = plainly(by_python(store, SERVED))
    stories = {}
    for key, (story, _) in served.items():
        stories.setdefault(story, set()).add(key.rpartition("-")[0])
    assert sorted(map(len, stories.values())) == [1] * 6
    assert {"fire-leeds-video", "fire-leeds-photo"} <= served["fire-leeds-1"][1]
    assert "stray-fire-photo" not in served["fire-leeds-1"][1]
    assert "fire-bristol-photo" in served["fire-bristol-1"][1]
    assert (
        Portal().follow(store).served(["ferry-seattle-1"])["ferry-seattle-1"][0]
        == served["ferry-seattle-1"][0]
    )


def test_work_goes_on_in_it(store, engine):
    ingest = Ingest(store, engine, 100)
    assert not send(ingest, "fire-leeds-1", "fossil-winton-video").changed
    result = send(ingest, "strike-dublin-3")
    assert {decision.chain[:2] for decision in result.decisions} == {"v1"}
    assert {"strike-dublin-1", "inside"} & set(related(store, "strike-dublin-3"))
    send(ingest, sample("fire-leeds-2", id="later", text=f"Later. {sample('fire-leeds-2').text}"))
    assert related(store, "later")[0] == "stray-fire-photo"


def test_an_upgraded_store_is_embedded_again_bit_by_bit_and_serves_meanwhile(
    db, tmp_path, engine, monkeypatch
):
    def vectors():
        with store.reading() as session:
            live = [item for item in session.items.get(ITEMS).values() if item.is_live]
            return {entry.id: entry.packed_embedding for entry in session.gists.entries(live)}

    monkeypatch.setattr(renewal, "_AT_ONCE", 5)
    with released("0010", db, tmp_path) as store:
        old, log = vectors(), logged(store)
        Ingest(store, engine, 1000).tend()
        assert 0 < sum(vector != old[key] for key, vector in vectors().items()) <= 5
        resumed = Ingest(store, engine, 1000)
        while not resumed.renewal.is_done:
            resumed.tend()
        with store.reading() as session:
            fresh = engine.analyzer.analyze(list(session.documents.items(old).values()))
        assert vectors() == {profile.item.id: profile.packed_embedding for profile in fresh}
        assert logged(store) == log
        assert Ingest(store, engine, 1000).renewal.is_done
