"""Freeing an API's threads when Postgres keeps them waiting.

A process has few threads. Feeds that retry one held stream would take them all, and so stop every
other table, and a server that is frozen, or waits for a standby that is gone, would keep them for
good. A thread that is freed here meets an `OperationalError`, so its client is told to retry.
"""

import os
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psycopg
import structlog
from psycopg.errors import ConnectionTimeout

from pitbook.log.database import WAIT_SECONDS, Connection, dial
from pitbook.log.replication import STANDBY_AWAY, StandbyAwayError, is_standby_away

STALL_SECONDS = 2
# These may wait out a held lock. Once they all do, no other thread waits for long.
PATIENT_THREADS = 2
_LOOK_SECONDS = 0.25

# A wait starts afresh with each holder of the lock, so a queue that moves is no stall.
_TURN_AWAY = """
    WITH waits AS (
        SELECT pid, extract(epoch FROM clock_timestamp() - waitstart) AS seconds,
               row_number() OVER (ORDER BY waitstart) AS place
        FROM pg_locks WHERE NOT granted AND pid = ANY(%(pids)s)
    )
    SELECT pg_cancel_backend(pid) FROM waits
    WHERE place > %(patient)s AND seconds > %(look)s
      AND (SELECT seconds FROM waits WHERE place = %(patient)s) > %(stall)s
"""


class Stalls:
    """Knows which connections are in use. It acts only once `start` is called."""

    def __init__(self, url: str) -> None:
        self._url = url
        self._borrowed_at: dict[Connection, float] = {}
        self._is_frozen = False
        self._is_standby_away = False

    def start(self) -> None:
        threading.Thread(target=self._run, name="stalls", daemon=True).start()

    def refuse_if_frozen(self) -> None:
        if self._is_frozen:
            raise ConnectionTimeout("Postgres does not answer.")
        if self._is_standby_away:
            raise StandbyAwayError(STANDBY_AWAY)

    @contextmanager
    def watching(self, connection: Connection) -> Iterator[None]:
        self._borrowed_at[connection] = time.monotonic()
        try:
            yield
        finally:
            del self._borrowed_at[connection]

    def _run(self) -> None:
        while True:
            time.sleep(_LOOK_SECONDS)
            oldest = min(self._borrowed_at.copy().values(), default=time.monotonic())
            is_refusing = self._is_frozen or self._is_standby_away
            if is_refusing or time.monotonic() - oldest > STALL_SECONDS:
                self._look()

    def _look(self) -> None:
        """A slow request is left alone. Only a new connection can tell it from a frozen server."""
        started, primary = time.monotonic(), None
        try:
            with dial(self._url) as probe:
                self._is_frozen, self._is_standby_away = False, is_standby_away(probe)
                self._turn_away_waiters(probe)
                primary = _server_of(probe)
        except psycopg.Error:
            # A server that is down or full says so at once, and to each request by itself.
            # Of several hosts, only the last one's error is raised, so the time taken tells.
            self._is_frozen = time.monotonic() - started >= WAIT_SECONDS
            self._is_standby_away = False
        for connection in self._borrowed_at.copy():
            is_left_behind = primary and _server_of(connection) != primary
            if self._is_frozen or self._is_standby_away or is_left_behind:
                _hang_up(connection)

    def _turn_away_waiters(self, probe: Connection) -> None:
        pids = [each.info.backend_pid for each in self._borrowed_at.copy() if not each.closed]
        if len(pids) <= PATIENT_THREADS:
            return
        limits = {"patient": PATIENT_THREADS, "look": _LOOK_SECONDS, "stall": STALL_SECONDS}
        if turned_away := probe.execute(_TURN_AWAY, {"pids": pids, **limits}).rowcount:
            structlog.get_logger().warning("lock_is_held", turned_away=turned_away)


def _server_of(connection: Connection) -> tuple[str, int] | None:
    with suppress(psycopg.Error):
        return connection.info.host, connection.info.port
    return None


def _hang_up(connection: Connection) -> None:
    """This wakes the thread that waits on it, which closing it would not."""
    with suppress(OSError, psycopg.Error), socket.socket(fileno=os.dup(connection.fileno())) as end:
        end.shutdown(socket.SHUT_RDWR)
