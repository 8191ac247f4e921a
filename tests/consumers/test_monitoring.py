"""The dashboard and the alerts, on a real Prometheus that scrapes a real worker and console."""

import json
import os
import re
import subprocess
import time
from pathlib import Path
from urllib.parse import urlencode

import yaml

from tests.news import COMMAND, ITEMS
from tests.servers import HOST, Server, require
from tests.stream import get, until
from verifier.audit import audits
from verifier.audit.settings import QualitySettings
from verifier.console.settings import digest
from verifier.store.audits import Answer

DEPLOY = Path(__file__).parents[2] / "deploy"
KEY = "the scraper's key"


class Console(Server):
    def __init__(self, folder, db):
        super().__init__(folder)
        self._db = db

    def _launch(self, **options):
        accounts = json.dumps({"prometheus": {"rights": ["reader"], "key_sha256": digest(KEY)}})
        command = [*COMMAND, "serve", "--db", self._db, "--port", str(self.port)]
        variables = {"VERIFIER_ACCOUNTS": accounts, "VERIFIER_GAUGE_SECONDS": "1"}
        return subprocess.Popen(command, env=os.environ | variables, **options)

    def _answers(self):
        return get(f"http://{HOST}:{self.port}/healthz")[0] == 200


class Prometheus(Server):
    """With the shipped configuration, but for its addresses and its pace."""

    def __init__(self, folder, ports):
        super().__init__(folder)
        config = yaml.safe_load((DEPLOY / "prometheus" / "prometheus.yml").read_text())
        config["global"] = {"scrape_interval": "1s", "evaluation_interval": "1s"}
        config["rule_files"] = [str(DEPLOY / "prometheus" / name) for name in config["rule_files"]]
        for job in config["scrape_configs"]:
            job.pop("dns_sd_configs", None)
            job["static_configs"] = [{"targets": [f"{HOST}:{ports[job['job_name']]}"]}]
            if "authorization" in job:
                job["authorization"] = {"credentials": KEY}
        (self.folder / "prometheus.yml").write_text(yaml.safe_dump(config))

    def ask(self, path, **parameters):
        status, body = get(f"http://{HOST}:{self.port}/api/v1/{path}?{urlencode(parameters)}")
        assert status == 200, body
        return json.loads(body)["data"]

    def has_figures(self, query):
        series = self.ask("query", query=query.replace("$__rate_interval", "5m"))["result"]
        return any(one["value"][1] != "NaN" for one in series)

    def _launch(self, **options):
        command = [require("prometheus"), "--config.file=prometheus.yml"]
        command += ["--storage.tsdb.path=data", f"--web.listen-address={HOST}:{self.port}"]
        return subprocess.Popen(command, cwd=self.folder, **options)

    def _answers(self):
        return get(f"http://{HOST}:{self.port}/-/ready")[0] == 200


def test_every_panel_has_figures_and_every_alert_reads_real_metrics(stream, tmp_path):
    worker, console = stream.worker(), Console(tmp_path, stream.settings.db)
    ports = {"verifier-worker": worker.port, "verifier-console": console.port}
    prometheus = Prometheus(tmp_path / "prometheus", ports)
    for server in (worker, console, prometheus):
        stream.callback(server.kill)
        server.start(wait=False)
    for server in (worker, console, prometheus):
        server.start()

    items = list(ITEMS.values())
    stream.send("items", *items[:8])
    until(lambda: prometheus.has_figures("verifier_rule_points_net"))
    stream.send("items", *items[8:], (b"bad", b"{"))
    stream.settle()
    audits.update_frame(stream.store)
    for _ in range(40):
        if question := audits.draw(stream.store, "ana", QualitySettings()):
            audits.answer(stream.store, question.id, "ana", Answer.RELATED)

    panels = json.loads((DEPLOY / "grafana" / "dashboard.json").read_text())["panels"]
    empty = queries = [target["expr"] for panel in panels for target in panel.get("targets", [])]
    deadline = time.monotonic() + 30
    while empty and time.monotonic() < deadline:
        time.sleep(0.5)
        empty = [query for query in empty if not prometheus.has_figures(query)]
    assert queries and not empty

    def rules():
        return [rule for group in prometheus.ask("rules")["groups"] for rule in group["rules"]]

    until(lambda: any(r["name"] == "VerifierDeadLetters" and r["alerts"] for r in rules()))
    assert {rule["health"] for rule in rules()} == {"ok"}
    ours = (DEPLOY / "prometheus" / "service.rules.yml").read_text()
    assert set(re.findall(r"verifier_\w+", ours)) <= set(prometheus.ask("label/__name__/values"))
