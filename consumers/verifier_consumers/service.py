"""Puts a worker together, and runs several."""

import gc
import logging
import multiprocessing
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.process import BaseProcess

from verifier.audit.audits import update_frame
from verifier.chores import doing_chores
from verifier.commands.display.terminal import COULD_NOT_RUN
from verifier.engine import Engine
from verifier.errors import VerifierError
from verifier.ingest import Ingest
from verifier.serving.opening import open_store
from verifier.store import Store, StoreUnavailableError
from verifier_consumers import broker, endpoints, logs, recovery
from verifier_consumers.health import Health, StoppedError
from verifier_consumers.metrics import Metrics
from verifier_consumers.monitor import Monitor
from verifier_consumers.relay import Relay
from verifier_consumers.settings import KafkaSettings
from verifier_consumers.worker import Worker

_COUNTING_PAUSE = 60

log = logging.getLogger(__name__)


def run_worker(settings: KafkaSettings, number: int = 0) -> None:
    """Until SIGTERM or SIGINT. A fatal error is logged like any other, and ends the process."""
    logs.configure(settings)
    health = Health(settings.stall_timeout)
    _stop_on_signals(health.stop)
    try:
        with suppress(StoppedError):
            _work(settings, number, health)
    except Exception as error:
        log.critical("%s", error, exc_info=not isinstance(error, VerifierError | OSError))
        sys.exit(COULD_NOT_RUN)
    log.info("Stopped")


def _work(settings: KafkaSettings, number: int, health: Health) -> None:
    metrics = Metrics(settings, health)
    endpoints.serve(settings.metrics_host, settings.metrics_port, number, metrics.registry, health)
    health.patiently("worker", lambda: broker.create_missing_topics(settings))
    with health.patiently("worker", lambda: open_store(settings.db)) as store:
        health.patiently("worker", lambda: recovery.check_store_is_current(settings, store))
        for lost in health.patiently("worker", lambda: recovery.expired_input(settings, store)):
            log.error("%s: %s", lost.origin, lost.cause)
        engine = Engine.load(settings)
        ingest = health.patiently("worker", lambda: Ingest(store, engine, settings.index_size))
        health.patiently("worker", ingest.prepare_to_serve)
        gc.freeze()  # The models stay for good, so the collector need never look at them.
        log.info("Consuming %s into %s", ", ".join(settings.inputs), store.name)

        worker_done = threading.Event()
        threading.Thread(target=_keep_counting, args=(store, worker_done), daemon=True).start()
        with doing_chores(store, settings), ThreadPoolExecutor() as threads:

            def beside(work: Callable[[], None]) -> Future[None]:
                future = threads.submit(work)
                future.add_done_callback(lambda _: health.stop.set())
                return future

            relay = beside(lambda: Relay(settings, store, health, metrics).run(worker_done))
            monitor = beside(Monitor(settings, store, health, metrics).run)
            try:
                Worker(settings, ingest, health, metrics).run()
            finally:
                health.stop.set()
                worker_done.set()
        relay.result()
        monitor.result()


def _keep_counting(store: Store, stop: threading.Event) -> None:
    """So that a first `verifier report` does not have to read the whole log."""
    while not stop.wait(_COUNTING_PAUSE):
        with suppress(StoreUnavailableError):
            update_frame(store)


def run_workers(settings: KafkaSettings) -> None:
    """A process a worker. One that is killed is replaced; one that gives up ends them all."""
    logs.configure(settings)
    stop = threading.Event()
    _stop_on_signals(stop)

    def start(number: int) -> BaseProcess:
        # Spawned, because neither Kafka clients nor database connections survive a fork.
        context = multiprocessing.get_context("spawn")
        process = context.Process(target=run_worker, args=(settings, number))
        process.start()
        return process

    processes = [start(number) for number in range(settings.workers)]
    while not stop.wait(0.5) and not any((p.exitcode or 0) > 0 for p in processes):
        for number, process in enumerate(processes):
            if process.exitcode is not None and process.exitcode <= 0:
                log.warning("Worker %d ended (%d), and is started again", number, process.exitcode)
                processes[number] = start(number)
    for process in processes:
        process.terminate()
    for process in processes:
        process.join()
    if any((process.exitcode or 0) > 0 for process in processes):
        sys.exit(COULD_NOT_RUN)


def _stop_on_signals(stop: threading.Event) -> None:
    """Also when the supervisor, if there is one, is killed."""

    def request_stop(*_: object) -> None:
        # The handler may have interrupted stop.wait(), and so must not take the event's lock.
        threading.Thread(target=stop.set).start()

    def outlive(parent: BaseProcess) -> None:
        parent.join()
        stop.set()

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, request_stop)
    if parent := multiprocessing.parent_process():
        threading.Thread(target=outlive, args=(parent,), daemon=True).start()
