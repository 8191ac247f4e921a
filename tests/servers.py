"""Real PostgreSQL and Kafka servers on loopback, for tests and benchmarks."""

import os
import pwd
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
import uuid
import weakref
from abc import ABC, abstractmethod
from contextlib import closing, suppress
from pathlib import Path

import psycopg
import pytest
from kafka import KafkaAdminClient
from kafka.errors import KafkaError

HOST = "127.0.0.1"
LOCAL_KAFKA = Path(__file__).resolve().parents[1] / "deploy" / "local-kafka"

_ports_given = set()


def free_port(span=1):
    """The first of so many loopback ports that are free, and new to this process.

    They lie below those that the system hands out, or any outgoing connection might take one.
    """
    while True:
        first = 10_000 + secrets.randbelow(20_000)
        ports = range(first, first + span)
        if _ports_given.isdisjoint(ports):
            _ports_given.update(ports)
            with suppress(OSError):
                for port in ports:
                    socket.create_server((HOST, port)).close()
                return first


def require(program_name):
    """The program's path. If it is missing the test is skipped, or under CI fails."""
    # Debian keeps PostgreSQL's server programs off the PATH, in a folder for each version.
    postgres = sorted(
        Path("/usr/lib/postgresql").glob("[0-9]*/bin"),
        key=lambda folder: float(folder.parent.name),
        reverse=True,
    )
    search_path = os.pathsep.join([*os.get_exec_path(), *map(str, postgres)])
    if path := shutil.which(program_name, path=search_path):
        return path
    message = f"{program_name} is not installed"
    if os.environ.get("CI"):
        pytest.fail(message, pytrace=False)
    pytest.skip(message)


class Server(ABC):
    """A child process that keeps its port and its data from one start to the next."""

    start_timeout = 60
    stop_timeout = 30
    stop_signal = signal.SIGTERM
    port_span = 1

    def __init__(self, folder):
        self.folder = Path(folder).resolve()
        self.folder.mkdir(parents=True, exist_ok=True)
        self.log = self.folder / f"{type(self).__name__.lower()}.log"
        self.port = free_port(self.port_span)
        self._process = None

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    @property
    def running(self):
        return self._process is not None and self._process.poll() is None

    @property
    def pid(self):
        return self._process.pid

    @property
    def exit_status(self):
        return self._process.poll()

    def start(self, wait=True):
        """Start the server, unless it is running, and wait until it answers."""
        if not self.running:
            self._spawn()
        try:
            if wait:
                self._wait_until_ready()
        except BaseException:
            self.kill()
            raise

    def _spawn(self):
        with self.log.open("ab") as log:
            # A session of its own makes the server and its children one group to signal.
            self._process = self._launch(
                stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True
            )

    def stop(self):
        """Shut down cleanly; a server that takes too long over it is killed."""
        if self.running:
            self._process.send_signal(self.stop_signal)
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(self.stop_timeout)
        self.kill()

    def kill(self):
        """End the server as a crash would, with no chance to flush or to say goodbye."""
        if self.running:
            self._crash()
            self._process.wait()

    def restart(self):
        self.stop()
        self.start()

    def _wait_until_ready(self):
        deadline = time.monotonic() + self.start_timeout
        while not self._answers():
            if not self.running:
                raise self._failure(f"exited with status {self._process.returncode}")
            if time.monotonic() > deadline:
                raise self._failure(f"did not answer within {self.start_timeout} s")
            time.sleep(0.1)

    def _failure(self, what):
        tail = self.log.read_text(errors="replace")[-3000:]
        return RuntimeError(f"{type(self).__name__} {what}. {self.log} ends:\n{tail}")

    def _crash(self):
        os.killpg(self._process.pid, signal.SIGKILL)

    @abstractmethod
    def _launch(self, **options):
        """The server's process, started with these options of `Popen`."""

    @abstractmethod
    def _answers(self):
        """Whether a client can work with the server now."""


class Postgres(Server):
    """A PostgreSQL cluster whose superuser, `postgres`, needs no password.

    PostgreSQL refuses to run as root, and no other user can enter root's pytest folders. So under
    root only the log is in `folder`, and the data is in a temporary one that goes with this object.
    """

    # "Fast" shutdown. SIGTERM would wait for every client to leave.
    stop_signal = signal.SIGINT

    def __init__(self, folder, flushes=True):
        super().__init__(folder)
        self._settings = [] if flushes else ["-c", "fsync=off"]
        # Where the real initdb is, the rest of its version is too.
        self._programs = Path(require("initdb")).resolve().parent
        self._home = self.folder
        self._account = {}
        if os.geteuid() == 0:
            user = _unprivileged_user()
            self._home = Path(tempfile.mkdtemp(prefix="postgres-"))
            weakref.finalize(self, shutil.rmtree, self._home, ignore_errors=True)
            os.chown(self._home, user.pw_uid, user.pw_gid)
            self._account = {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": []}

    def program(self, name):
        """The path of a program such as `pg_dump`, in the server's own version."""
        return shutil.which(name, path=self._programs) or require(name)

    def new_database(self, template="template1"):
        """The URL of a new UTF-8 database."""
        name = f"test_{uuid.uuid4().hex}"
        with self._connect() as connection:
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        return self._url(name)

    def _url(self, database):
        return f"postgresql://postgres@{HOST}:{self.port}/{database}"

    def _connect(self):
        return psycopg.connect(self._url("postgres"), autocommit=True, connect_timeout=5)

    def _launch(self, **options):
        options |= {"cwd": self._home, **self._account}
        data = self._home / "pgdata"
        if not (data / "PG_VERSION").exists():
            initdb = [self.program("initdb"), "--username=postgres", "--auth=trust", "--no-sync"]
            initdb += ["--encoding=UTF8", "--locale=C", data]
            if subprocess.run(initdb, **options).returncode:
                raise self._failure("could not create its data folder")
        # An empty -k means no Unix socket, whose default folder is the system cluster's.
        command = [self.program("postgres"), "-D", data, "-h", HOST, "-p", str(self.port), "-k", ""]
        return subprocess.Popen([*command, *self._settings], **options)

    def _answers(self):
        with suppress(psycopg.OperationalError), self._connect():
            return True
        return False

    def _crash(self):
        # Each backend has a process group of its own, so after SIGKILL they would linger and block
        # the next start. SIGQUIT ends them all with no checkpoint: that start runs crash recovery.
        self._process.send_signal(signal.SIGQUIT)


class Kafka(Server):
    """A single broker, run by `deploy/local-kafka`; it reads `folder/extra.properties`."""

    # The first start on a machine downloads the broker.
    start_timeout = 300

    def __init__(self, folder):
        super().__init__(folder)
        require("java")
        require("mvn")
        self.address = f"{HOST}:{self.port}"
        self.controller_port = free_port()

    def create_topics(self, names, partitions=1):
        """Create topics, and wait until each partition has a leader."""
        topics = {name: {"num_partitions": partitions, "replication_factor": 1} for name in names}
        with self._admin() as admin:
            admin.create_topics(topics, wait_for_metadata=True)

    def _admin(self):
        return closing(KafkaAdminClient(bootstrap_servers=self.address))

    def _launch(self, **options):
        environment = os.environ | {"KAFKA_CONTROLLER_PORT": str(self.controller_port)}
        command = [LOCAL_KAFKA, self.folder, str(self.port)]
        return subprocess.Popen(command, env=environment, **options)

    def _answers(self):
        with suppress(OSError, KafkaError):
            # A client would spend its whole bootstrap timeout on a port that is still closed.
            socket.create_connection((HOST, self.port), timeout=1).close()
            with self._admin() as admin:
                return bool(admin.describe_cluster()["brokers"])
        return False


def _unprivileged_user():
    try:
        return pwd.getpwnam("postgres")
    except KeyError:
        return pwd.getpwnam("nobody")
