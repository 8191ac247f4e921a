"""Runs the application, and polls feeds and lifts embargoes while it runs."""

import logging
import socket
import threading
from collections.abc import Sequence

import uvicorn

from verifier.audit.audits import update_frame
from verifier.chores import doing_chores
from verifier.console.app import create_app
from verifier.console.feeds import take_polls
from verifier.console.services import Services
from verifier.errors import VerifierError
from verifier.lifecycle.following import follow

_ROUND_SECONDS = 2
_RETRY_SECONDS = 15
_SHUTDOWN_SECONDS = 20

log = logging.getLogger(__name__)


class Server(uvicorn.Server):
    """Listens from the moment that it is made, so that `url` knows the port."""

    def __init__(
        self, services: Services, feeds: Sequence[str] = (), interval: float = 300
    ) -> None:
        app, host, port = create_app(services), services.settings.host, services.settings.port
        self._stopped = threading.Event()
        self._polls = follow(services.store, feeds, interval, self._stopped)
        super().__init__(
            uvicorn.Config(
                app,
                log_level="warning",
                server_header=False,
                timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
            )
        )
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            self._socket = socket.create_server((host, port), family=family)
        except OSError as error:
            raise VerifierError(f"Cannot listen on {host}, port {port}: {error.strerror}") from None
        # Accepted connections inherit this; without it, each small answer waits 40 ms for an ACK.
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._services = services
        self.url = f"http://{f'[{host}]' if ':' in host else host}:{self._socket.getsockname()[1]}"

    def serve_until_stopped(self) -> None:
        services, stopped = self._services, self._stopped
        threads = [
            threading.Thread(target=self._keep_house, args=[stopped], daemon=True),
            threading.Thread(target=take_polls, args=[services, self._polls, stopped], daemon=True),
        ]
        for thread in threads:
            thread.start()
        try:
            with doing_chores(services.store, services.settings):
                self.run([self._socket])
        finally:
            stopped.set()
            services.replayer.stop()
            for thread in threads:
                thread.join(_SHUTDOWN_SECONDS)

    def _keep_house(self, stopped: threading.Event) -> None:
        """The first round also loads the models and indexes, while pages are being served."""
        pause = 0
        while not stopped.wait(pause):
            try:
                self._catch_up()
                pause = _ROUND_SECONDS
            except Exception as error:
                log.error("%s", error, exc_info=not isinstance(error, VerifierError))
                pause = _RETRY_SECONDS

    def _catch_up(self) -> None:
        """So that no editor's click has to wait for all that the workers wrote meanwhile."""
        services = self._services
        with services.ingest() as ingest:
            ingest.prepare_to_serve()
            for refusal in ingest.tend().refusals:
                log.warning("%s: not judged: %s", refusal.origin, refusal.cause)
            with services.store.reading() as session:
                ingest.pairing(session)
        with services.store.reading() as session:
            services.finder.catch_up(session)
        update_frame(services.store)
