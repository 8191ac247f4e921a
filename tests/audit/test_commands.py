import json

import pytest

from tests.audit.newsroom import weights, with_thresholds
from tests.news import send, verifier
from verifier.audit.audits import update_frame
from verifier.audit.versions import checked
from verifier.errors import VerifierError
from verifier.ingest import Ingest
from verifier.scoring.weights import Weights
from verifier.store.versions import Asset


@pytest.fixture
def run(desk, tmp_path):
    (tmp_path / "start.toml").write_text(weights().as_toml())

    def run(line, status=0):
        done = verifier(*line.split(), "--db", desk.store.name, cwd=tmp_path)
        assert done.returncode == status, done.stderr
        return done

    return run


def rows(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_report(desk, run):
    desk.decide(3, likeness=2, related=True)
    desk.decide(1, likeness=2, related=False, source="stock")
    assert "unknown" in run("report").stdout
    desk.audit()
    (row,) = rows(run("report --format json"))
    assert (row["fp"], row["miss"], row["audited_passes"]) == (0.25, None, 4)
    assert (row["rules"][0]["rule"], row["sources"][0]["source"]) == ("likeness", "stock")


def test_fit_from_a_store_and_preview(desk, run, tmp_path):
    desk.decide(600)
    update_frame(desk.store)  # Here the audit tickets are seeded; in a command they would not be.
    assert "no verdicts or audits" in run("fit", status=2).stderr
    refused = run("fit --max-fp 0.05 --weights start.toml --out new.toml", status=2)
    assert "80 more audits" in refused.stderr and not (tmp_path / "new.toml").exists()
    desk.give_verdicts(desk.decisions[:100])
    desk.audit(300)
    assert "recall" in run("fit --max-fp 0.1 --weights start.toml --out new.toml").stderr
    assert desk.true_rates(Weights.load(tmp_path / "new.toml"))[0] < 0.1
    types = [row["type"] for row in rows(run("replay --weights new.toml --format json"))]
    assert set(types[:-1]) == {"flip"} and types[-1] == "effect"


def test_replay_apply_activates_the_file_once(desk, run, engine, tmp_path):
    send(Ingest(desk.store, engine, 10), "fire-leeds-1", "fire-leeds-photo")
    (tmp_path / "strict.toml").write_text(with_thresholds(Weights.load(), 99.0).as_toml())
    assert "1 now fail" in run("replay --weights strict.toml --apply --author ana").stderr
    shipped, added = rows(run("versions list weights --format json"))
    assert (shipped["in_force"], added["in_force"], added["author"]) == (False, True, "ana")


def test_versions_of_any_asset(desk, run, tmp_path):
    run("versions export taxonomy shipped --out ours.toml")
    assert run("versions add taxonomy ours.toml").stdout == "v1\n"
    assert run("versions export taxonomy v1").stdout == (tmp_path / "ours.toml").read_text("utf-8")
    assert "no version 7" in run("versions activate taxonomy v7", status=2).stderr
    run("versions activate taxonomy v1")
    with desk.store.reading() as session:
        assert session.versions.active() == {Asset.TAXONOMY: 1}
    assert "taxonomy shipped" in run("versions rollback taxonomy").stderr


@pytest.mark.parametrize("asset", Asset)
@pytest.mark.parametrize("content", [b"", b"\xff\x00", b"format = 1", b'{"a": 1}'])
def test_a_file_that_workers_could_not_load_is_refused(asset, content):
    with pytest.raises(VerifierError):
        checked(asset, content)
