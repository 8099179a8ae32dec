"""The open book: what every use case is handed."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from psycopg_pool import ConnectionPool

from pitbook.log.database import Connection, borrow, open_pool
from pitbook.log.kept_settings import calendar_of, read_periods
from pitbook.log.nudging import JOBS_QUEUE, Nudger
from pitbook.log.projector import Projector, with_distinct_names
from pitbook.log.stalls import Stalls
from pitbook.settings import Settings
from pitbook_domain.gaming_day import Calendar

POOL_SIZE = 10
# How long a process goes by the calendar that it last read.
CALENDAR_SECONDS = 1.0

_IS_SNAPSHOT = "SELECT WHERE current_setting('transaction_isolation') <> 'read committed'"
_HAS_WRITTEN = "SELECT WHERE pg_current_xact_id_if_assigned() IS NOT NULL"


class _Running(threading.local):
    def __init__(self) -> None:
        # Directly inside `one_commit`, where no use case's transaction is open.
        self.is_between_steps = False
        self.connection: Connection | None = None
        self.nudges: set[tuple[str, str, bool]] = set()
        self.afterwards: list[Callable[[], object]] = []


class _KnownCalendar(NamedTuple):
    calendar: Calendar
    is_kept: bool
    # On the monotonic clock.
    until: float


class Book:
    """Connects on first use, so one made before a fork is safe to use after it."""

    def __init__(self, settings: Settings, wire: Callable[[], Sequence[Projector]]) -> None:
        self.settings = settings
        self._known = _KnownCalendar(settings.calendar, False, 0)
        self.wire = wire
        self.stalls = Stalls(settings.database_url)
        self._nudger = Nudger(settings.redis_url)
        self._running = _Running()
        self._opening = threading.Lock()
        self._pool: ConnectionPool[Connection] | None = None

    @cached_property
    def projectors(self) -> Sequence[Projector]:
        return with_distinct_names(self.wire())

    @property
    def calendar(self) -> Calendar:
        """The one that the book keeps or, until it keeps one, that of the settings."""
        return self._current().calendar

    @property
    def keeps_calendar(self) -> bool:
        return self._current().is_kept

    def forget_calendar(self) -> None:
        self._known = self._known._replace(until=0)

    @property
    def is_in_transaction(self) -> bool:
        return self._running.connection is not None

    @contextmanager
    def connection(self) -> Iterator[Connection]:
        """For single statements. Inside a transaction it is that transaction's connection."""
        if self._running.connection is not None:
            yield self._running.connection
            return
        with self.connection_apart() as connection:
            yield connection

    @contextmanager
    def connection_apart(self) -> Iterator[Connection]:
        """One that is no part of the running transaction, and sees all that is committed."""
        self.stalls.refuse_if_frozen()
        with (
            borrow(self._pool or self._open_pool()) as connection,
            self.stalls.watching(connection),
        ):
            yield connection

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        """Commits on leaving. Inside another it is a savepoint, so use cases compose."""
        running = self._running
        if running.connection is not None:
            with self._step(), running.connection.transaction():
                yield running.connection
            return
        running.nudges = set()
        afterwards = running.afterwards = []
        with self.connection() as connection, connection.transaction():
            running.connection = connection
            try:
                yield connection
            finally:
                running.connection = None
        for job, queue, can_wait in running.nudges:
            self._nudger.nudge(job, queue, can_wait=can_wait)
        for step in afterwards:
            step()

    def after_commit(self, step: Callable[[], object]) -> None:
        """Takes the step once the running transaction has committed, or now if there is none."""
        if self.is_in_transaction:
            self._running.afterwards.append(step)
        else:
            step()

    @property
    def has_written(self) -> bool:
        """Whether the running transaction has changed or locked a row."""
        connection = self._running.connection
        return connection is not None and bool(connection.execute(_HAS_WRITTEN).rowcount)

    @contextmanager
    def one_commit(self) -> Iterator[Connection]:
        """Commits all that its use cases write, or none. They may take snapshots first."""
        with self.transaction() as connection, self._step(is_between_steps=True):
            yield connection

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """Reads that all see one moment.

        A transaction that locks and then reads cannot give that, so inside one it logs a warning.
        """
        connection = self._running.connection
        if connection is None:
            with self.transaction() as connection:
                connection.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
                yield connection
        elif self._running.is_between_steps and not self.has_written:
            # Isolation is fixed when a transaction begins, and one that is empty can begin again.
            connection.execute("COMMIT; BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
            try:
                with self._step():
                    yield connection
            finally:
                connection.execute("COMMIT; BEGIN")
        else:
            if not connection.execute(_IS_SNAPSHOT).rowcount:
                advice = "The reads at %s:%d are no snapshot. Take it before the transaction."
                logger = logging.getLogger(__name__)
                logger.warning(advice, *logger.findCaller(stacklevel=3)[:2])
            with self.transaction():
                yield connection

    def nudge(self, job: str, queue: str = JOBS_QUEUE, *, can_wait: bool = False) -> None:
        """Have a worker look for work, once the running transaction has committed.

        Nudges that `can_wait` are gathered for a moment, so that the worker finds more at a look.
        """
        if self.is_in_transaction:
            self._running.nudges.add((job, queue, can_wait))
        else:
            self._nudger.nudge(job, queue, can_wait=can_wait)

    def close(self) -> None:
        self._nudger.close()
        if self._pool is not None:
            self._pool.close()

    def _current(self) -> _KnownCalendar:
        known = self._known
        if (now := time.monotonic()) >= known.until:
            with self.connection_apart() as connection:
                periods = read_periods(connection, "calendar")
            calendar = calendar_of(periods) if periods else self.settings.calendar
            known = self._known = _KnownCalendar(calendar, bool(periods), now + CALENDAR_SECONDS)
        return known

    @contextmanager
    def _step(self, *, is_between_steps: bool = False) -> Iterator[None]:
        before, self._running.is_between_steps = self._running.is_between_steps, is_between_steps
        try:
            yield
        finally:
            self._running.is_between_steps = before

    def _open_pool(self) -> ConnectionPool[Connection]:
        with self._opening:
            self._pool = self._pool or open_pool(self.settings.database_url, POOL_SIZE)
            return self._pool


@dataclass(frozen=True)
class Job:
    """Work that a worker looks for in Postgres. Running it twice, or at once, is harmless."""

    name: str
    run: Callable[[Book], object]
    every_seconds: float
    queue: str = JOBS_QUEUE
    # It counts the attempts at each piece of its work, so the worker need not count its runs.
    counts_attempts: bool = False
