"""A worker's /metrics, /healthz and /readyz."""

import json
import logging
import socket
import threading
from collections.abc import Iterable
from socketserver import ThreadingMixIn
from typing import Any
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer
from wsgiref.types import StartResponse, WSGIEnvironment

from prometheus_client import CollectorRegistry, make_wsgi_app

from verifier.errors import VerifierError
from verifier_consumers.health import Health

USUAL_PORT = 9464

log = logging.getLogger(__name__)


class _Handler(WSGIRequestHandler):
    timeout = 10

    def log_message(self, format: str, *args: Any) -> None:
        """Scrapes and probes are not news."""


class _Server(ThreadingMixIn, WSGIServer):
    daemon_threads = True

    def __init__(self, host: str, port: int) -> None:
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        super().__init__((host, port), _Handler)

    def handle_error(self, request: Any, client_address: Any) -> None:
        log.debug("A request from %s failed", client_address, exc_info=True)


def serve(
    host: str, port: int | None, number: int, registry: CollectorRegistry, health: Health
) -> None:
    """Worker `number` listens that many ports above the first, until the process ends."""
    metrics = make_wsgi_app(registry)
    checks = {"/healthz": health.stalls, "/readyz": health.obstacles}

    def app(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if environ["PATH_INFO"] == "/metrics":
            return list(metrics(environ, start_response))
        if check := checks.get(environ["PATH_INFO"]):
            problems = check()
            status = "503 Service Unavailable" if problems else "200 OK"
            start_response(status, [("Content-Type", "application/json")])
            return [json.dumps({"ok": not problems, "problems": problems}).encode()]
        start_response("404 Not Found", [("Content-Type", "text/plain")])
        return [b"There are /metrics, /healthz and /readyz.\n"]

    server = _listen(host, port, number)
    server.set_app(app)
    threading.Thread(target=server.serve_forever, name="endpoints", daemon=True).start()
    log.info("Metrics and health checks are at http://%s:%d", host, server.server_port)


def _listen(host: str, port: int | None, number: int) -> _Server:
    """A port that was asked for must be had; if the usual one is taken, any will do."""
    wanted = (port or USUAL_PORT) + number
    try:
        return _Server(host, wanted)
    except OSError as error:
        if port:
            raise VerifierError(f"Cannot listen on {host}:{wanted}: {error}") from None
        return _Server(host, 0)
