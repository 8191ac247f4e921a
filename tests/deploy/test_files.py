"""What can be checked without a container engine or a cluster."""

import json
import re
import subprocess
import sys
from pathlib import Path

import kubernetes_validate
import pytest
import yaml

from tests.news import verifier
from tests.servers import require
from verifier.console.settings import ConsoleSettings
from verifier_consumers.settings import KafkaSettings

DEPLOY = Path(__file__).parents[2] / "deploy"
COMPOSE = yaml.safe_load((DEPLOY / "compose.yml").read_text())


def test_alerts_fire_when_they_should():
    folder = DEPLOY / "prometheus"
    for arguments in (
        ["check", "config", "--syntax-only", "prometheus.yml"],
        ["test", "rules", "service.test.yml"],
    ):
        done = subprocess.run([require("promtool"), *arguments], cwd=folder, capture_output=True)
        assert done.returncode == 0, (done.stdout + done.stderr).decode()
    alerts = re.findall(r"alert: (\w+)", (folder / "service.rules.yml").read_text())
    assert set(alerts) == set(
        re.findall(r"alertname: (\w+)", (folder / "service.test.yml").read_text())
    )


def test_compose_follows_its_specification_and_mounts_files_that_exist():
    check = [sys.executable, "-m", "check_jsonschema", "--builtin-schema", "vendor.compose-spec"]
    subprocess.run([*check, DEPLOY / "compose.yml"], check=True)
    services = COMPOSE["services"].values()
    mounts = [volume.split(":")[0] for service in services for volume in service.get("volumes", [])]
    assert all((DEPLOY / mount).exists() or mount in COMPOSE["volumes"] for mount in mounts)
    assert all(port.startswith("127.0.0.1:") for s in services for port in s.get("ports", []))


def test_make_env_gives_compose_its_secrets_and_the_console_its_accounts(tmp_path):
    make = [DEPLOY / "make-env", tmp_path / ".env"]
    subprocess.run(make, check=True)
    assert subprocess.run(make).returncode == 2
    assert (tmp_path / ".env").stat().st_mode & 0o077 == 0
    secrets = dict(line.split("=") for line in (tmp_path / ".env").read_text().splitlines())
    assert set(re.findall(r"\$\{(\w+)", (DEPLOY / "compose.yml").read_text())) <= secrets.keys()
    accounts = COMPOSE["services"]["console"]["environment"]["VERIFIER_ACCOUNTS"]
    filled = re.sub(r"\$\{(\w+):\?\}", lambda found: secrets[found[1]], accounts)
    settings = ConsoleSettings(accounts=json.loads(filled))
    assert settings.accounts["editor"].opens_with(secrets["EDITOR_KEY"])
    assert settings.accounts["prometheus"].opens_with(secrets["PROMETHEUS_KEY"])


@pytest.mark.parametrize("name", ["worker.yaml", "console.yaml"])
def test_manifests_follow_the_kubernetes_api(name):
    for resource in yaml.safe_load_all((DEPLOY / "kubernetes" / name).read_text()):
        kubernetes_validate.validate(resource, "1.33", strict=True)


def test_deployments_name_only_settings_and_flags_that_exist():
    files = "Dockerfile", "compose.yml", "kubernetes/kustomization.yaml"
    named = re.findall(r"VERIFIER_(\w+)", "".join((DEPLOY / name).read_text() for name in files))
    known = KafkaSettings.model_fields.keys() | ConsoleSettings.model_fields.keys()
    assert named and {name.lower() for name in named} <= known
    assert verifier(*COMPOSE["services"]["console"]["command"], "--help").returncode == 0
