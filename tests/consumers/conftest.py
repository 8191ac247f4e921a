import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from types import SimpleNamespace

import pytest

from tests.servers import HOST, Kafka, free_port, require
from tests.stream import Stream
from verifier.ingest import Ingest
from verifier_consumers.health import Health
from verifier_consumers.metrics import Metrics
from verifier_consumers.relay import Relay
from verifier_consumers.worker import Worker


@pytest.fixture(scope="session")
def kafka(tmp_path_factory):
    """A broker with a second listener, `secure`, that wants TLS, a certificate and SCRAM."""
    server = Kafka(tmp_path_factory.mktemp("kafka"))
    folder, address = server.folder, f"{HOST}:{free_port()}"
    certificate, key = folder / "certificate.pem", folder / "key.pem"
    request = [require("openssl"), "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "2"]
    request += ["-subj", "/CN=test", "-addext", f"subjectAltName=IP:{HOST}"]
    subprocess.run([*request, "-keyout", key, "-out", certificate], check=True, capture_output=True)
    (folder / "both.pem").write_text(key.read_text() + certificate.read_text())
    listeners = f"PLAINTEXT://{server.address},SASL_SSL://{address}"
    (folder / "extra.properties").write_text(f"""
listeners={listeners},CONTROLLER://{HOST}:{server.controller_port}
advertised.listeners={listeners}
ssl.keystore.type=PEM
ssl.keystore.location=both.pem
ssl.truststore.type=PEM
ssl.truststore.location=certificate.pem
sasl.enabled.mechanisms=SCRAM-SHA-512
listener.name.sasl_ssl.ssl.client.auth=required
listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config=\\
org.apache.kafka.common.security.scram.ScramLoginModule required;
""")
    server.secure = SimpleNamespace(address=address, certificate=certificate, key=key)
    with server:
        yield server
        server.kill()


@pytest.fixture
def stream(kafka, tmp_path):
    with Stream(kafka, tmp_path / "news.db", tmp_path, partitions=2) as opened:
        yield opened


@pytest.fixture
def working(engine):
    """Runs a worker and a relay in threads, which spares a test the loading of the models."""

    @contextmanager
    def run(stream, engine=engine):
        settings, health, done = stream.settings, Health(60), threading.Event()
        metrics = Metrics(settings, health)
        worker = Worker(settings, Ingest(stream.store, engine, 1000), health, metrics)
        with ThreadPoolExecutor() as threads:
            relay = Relay(settings, stream.store, health, metrics)
            running = threads.submit(worker.run), threads.submit(relay.run, done)
            try:
                yield
                stream.settle(timeout=60)
            finally:
                health.stop.set()
                done.set()
                for future in running:
                    future.result()

    return run
