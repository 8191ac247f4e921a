"""The alert rules, under promtool and in a real Prometheus that scrapes a real console."""

import subprocess
import time
from contextlib import suppress
from pathlib import Path

import httpx2
import yaml

from tests.audit.newsroom import same_story, with_thresholds
from tests.console.serving import listening, services_of
from tests.news import ITEMS, send, verifier
from tests.servers import HOST, Server, require
from verifier.ingest import Ingest
from verifier.scoring.weights import Weights

DEPLOY = Path(__file__).parents[2] / "deploy" / "prometheus"
ALERT = 'ALERTS{alertname="FalsePositiveRateAboveTarget", alertstate="firing", kind="article"}'
RATE = 'verifier_quality_false_positive_rate{kind="article", scope="in_force", bound="estimate"}'


class Prometheus(Server):
    """With the shipped rules, less their waiting times."""

    def __init__(self, folder, target):
        super().__init__(folder)
        rules = yaml.safe_load((DEPLOY / "quality.rules.yml").read_text())
        for rule in rules["groups"][0]["rules"]:
            del rule["for"]
        configuration = {
            "global": {"scrape_interval": "2s", "evaluation_interval": "1s"},
            "rule_files": ["rules.yml"],
            "scrape_configs": [{"job_name": "console", "static_configs": [{"targets": [target]}]}],
        }
        (self.folder / "rules.yml").write_text(yaml.safe_dump(rules))
        (self.folder / "prometheus.yml").write_text(yaml.safe_dump(configuration))

    def values(self, query):
        reply = httpx2.get(f"http://{HOST}:{self.port}/api/v1/query", params={"query": query})
        return [float(row["value"][1]) for row in reply.raise_for_status().json()["data"]["result"]]

    def wait_for(self, query, condition=bool):
        deadline = time.monotonic() + 90
        while not condition(found := self.values(query)):
            assert time.monotonic() < deadline, f"{query} is still {found}"
            time.sleep(0.2)
        return found

    def _launch(self, **options):
        command = [require("prometheus"), f"--web.listen-address={HOST}:{self.port}"]
        command += ["--config.file=prometheus.yml", "--storage.tsdb.path=data"]
        return subprocess.Popen(command, cwd=self.folder, **options)

    def _answers(self):
        with suppress(httpx2.HTTPError):
            return self.values("vector(1)") == [1]
        return False


def test_promtool():
    command = [require("promtool"), "test", "rules", DEPLOY / "quality.test.yml"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def audit_everything(url):
    with httpx2.Client(base_url=url, timeout=60) as console:
        while pair := console.post("/api/audits").raise_for_status().json():
            is_related = same_story(pair["seed"]["id"], pair["candidate"]["id"])
            reply = {"answer": "related" if is_related else "unrelated"}
            console.put(f"/api/audits/{pair['id']}", json=reply).raise_for_status()


def test_bad_weights_fire_the_alert_and_rolling_back_clears_it(desk, engine, tmp_path, monkeypatch):
    monkeypatch.setenv("VERIFIER_GAUGE_SECONDS", "0")
    store, bad = desk.store, tmp_path / "bad.toml"
    bad.write_text(with_thresholds(Weights.load(), -99.0).as_toml())
    articles = [key for key, item in ITEMS.items() if item.kind == "article"]
    worker = Ingest(store, engine, 1000)
    with (
        listening(services_of(store, engine)) as url,
        Prometheus(tmp_path / "prometheus", httpx2.URL(url).netloc.decode()) as prometheus,
    ):
        send(worker, *articles[:4])
        prometheus.wait_for('verifier_quality_audits{kind="article"}')
        assert not prometheus.values(RATE)
        audit_everything(url)
        good = prometheus.wait_for(RATE)
        assert good == [0] and not prometheus.values(ALERT)

        verifier("versions", "add", "weights", bad, "--activate", "--db", store.name, check=True)
        assert {d.chain[:3] for d in send(worker, *articles[4:-1]).decisions} == {"v1-"}
        audit_everything(url)
        prometheus.wait_for(RATE, lambda found: found and found[0] > 0.3)
        prometheus.wait_for(ALERT)

        verifier("versions", "rollback", "--db", store.name, check=True)
        assert {d.chain[:8] for d in send(worker, articles[-1]).decisions} == {"shipped-"}
        prometheus.wait_for(f"({RATE} == 0) unless on (kind) {ALERT}")
