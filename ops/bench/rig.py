"""Throwaway servers and books to measure, with the service's parts as real processes."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import cached_property
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from bench.checkouts import Checkout
from bench.client import Client
from pitbook import wiring
from pitbook.log.book import Book
from pitbook.log.checkpoints import backlog
from pitbook.log.database import connect
from pitbook.settings import Settings
from pitbook_ops.servers import postgres, redis

PITBOOK = (sys.executable, "-m", "pitbook")
_START_SECONDS = 60
_LACKS_ODDS = "SELECT count(DISTINCT rules) > (SELECT count(*) FROM odds_cache) FROM rule_sets"
# The job's lock in this release, and in the first.
_HOLD_ODDS = """
    SELECT pg_advisory_lock(hashtextextended('odds', 0)), pg_advisory_lock(hashtext('pitbook.odds'))
"""
# Each part, and what its command line holds.
_PARTS = {
    "API": "pitbook api",
    "settling": "--queue settle",
    "jobs": "--queue jobs",
    "Postgres": "/postgres ",
}


class Rig:
    def __init__(self, folder: Path, owner_url: str, redis_url: str) -> None:
        self.folder = folder
        self._owner_url = owner_url
        self._redis_url = redis_url
        self._numbers = count()

    @contextmanager
    def database(self) -> Iterator[str]:
        name = f"bench_{next(self._numbers)}"
        with connect(self._owner_url) as connection:
            connection.execute(f"CREATE DATABASE {name}")
            # So that no measurement pays for writing out the pages of the one before.
            connection.execute("CHECKPOINT")
            yield self._owner_url.replace("/pitbook?", f"/{name}?")
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")

    def cpu_seconds(self) -> dict[str, float]:
        """What each part has used so far. The senders are this process."""
        own = psutil.Process()
        used = {"senders": sum(own.cpu_times()[:2]), "commands": sum(own.cpu_times()[2:4])}
        for child in own.children():
            words = " ".join(child.cmdline())
            name = next((name for name, word in _PARTS.items() if word in words), "other")
            for process in (child, *child.children(recursive=True)):
                with suppress(psutil.NoSuchProcess):
                    used[name] = used.get(name, 0) + sum(process.cpu_times()[:4])
        return used

    @contextmanager
    def book(self, checkout: Checkout | None = None) -> Iterator["Subject"]:
        with self.database() as url, TemporaryDirectory(dir=self.folder) as data:
            values = {"timezone": "UTC", "database_url": url, "redis_url": self._redis_url}
            with closing(Book(Settings(Path(data), values), wiring.projectors)) as book:
                yield Subject(book, checkout)


class Subject:
    """A book, a feed, and a user who may do all that is measured.

    A checkout's book may have another schema, so only its commands and its API touch it.
    """

    def __init__(self, book: Book, checkout: Checkout | None = None) -> None:
        self.book = book
        self.port = free_port()
        self._checkout = checkout
        self.environment = {**os.environ, **book.settings.environment()}
        self.environment |= checkout.environment if checkout else {}
        self._output_of("migrate")
        # Made at once, as some benchmarks record as this user without its token.
        self.token = self._add_user("bench", "feed", "operator", "cashier", "compliance")

    @cached_property
    def feed_token(self) -> str:
        """As a table has. What staff send also goes into the audit log."""
        return self._add_user("feed", "feed")

    @contextmanager
    def api(self) -> Iterator[None]:
        # A killed API's processes may hold its port a moment longer.
        self.port = free_port()
        with running([*PITBOOK, "api", "--port", str(self.port)], self.environment):
            wait_for_port(self.port)
            yield

    @contextmanager
    def workers(self) -> Iterator[None]:
        with ExitStack() as stack:
            for part in (*(["worker", "--queue", q] for q in ("settle", "jobs")), ["scheduler"]):
                stack.enter_context(running([*PITBOOK, *part], self.environment))
            yield

    @contextmanager
    def without_odds(self) -> Iterator[None]:
        """Odds take a worker seconds, once for each set of rules and not for each event."""
        with connect(self.book.settings.database_url) as connection:
            connection.execute(_HOLD_ODDS)
            yield

    def drained(self) -> None:
        with closing(Client(self.port, self.feed_token)) as client:
            while True:
                if self._checkout:
                    status = json.loads(client.call("/api/v1/status"))
                    events, failing = status["backlog"], status["failing"]
                else:
                    behind = backlog(self.book)
                    events, failing = behind.events, behind.failing
                if failing:
                    raise RuntimeError(f"Settlement fails: {failing}")
                if not events:
                    return
                time.sleep(0.03)

    def warmed(self) -> None:
        """Wait for the odds too. They take a worker seconds, once for each set of rules."""
        self.drained()
        with self.book.connection() as connection:
            while connection.execute(_LACKS_ODDS).fetchone() == (True,):
                time.sleep(0.2)

    def command(self, *arguments: str) -> tuple[float, int]:
        """Run a command. Gives its seconds, and the peak megabytes of its largest process."""
        started = time.perf_counter()
        launch = [sys.executable, str(Path(__file__).with_name("peak.py")), *PITBOOK, *arguments]
        peak = subprocess.check_output(launch, env=self.environment)
        return time.perf_counter() - started, int(peak)

    def _add_user(self, name: str, *roles: str) -> str:
        added = self._output_of("user", "add", name, *(f"--role={r}" for r in roles), "--json")
        return str(json.loads(added)["token"])

    def _output_of(self, *arguments: str) -> bytes:
        return subprocess.check_output([*PITBOOK, *arguments], env=self.environment)


@contextmanager
def open_rig() -> Iterator[Rig]:
    with (
        TemporaryDirectory(prefix="pitbook-bench-") as folder,
        postgres(Path(folder)) as database,
        redis(Path(folder)) as broker,
    ):
        yield Rig(Path(folder), database.url, broker.url)


@contextmanager
def running(command: Sequence[str], environment: dict[str, str]) -> Iterator[None]:
    process = subprocess.Popen(command, env=environment, start_new_session=True)
    try:
        yield
    finally:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def peak_megabytes(process: psutil.Process) -> int:
    """It needs Linux."""
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) // 1024


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return int(server.getsockname()[1])


def wait_for_port(port: int) -> None:
    deadline = time.monotonic() + _START_SECONDS
    while time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.05)
    raise TimeoutError(f"Nothing listens on port {port}.")
