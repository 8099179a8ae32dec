"""Running the detectors. They follow play at their own pace, so settling never waits for them."""

import heapq
import time
from datetime import date, timedelta
from math import inf
from operator import attrgetter

from pitbook.alerts import states
from pitbook.alerts.raised import ONE_SECOND
from pitbook.alerts.service import raise_alerts
from pitbook.alerts.stretches import (
    DETECTORS,
    Stretch,
    is_read_through,
    read_stretch,
    unread_tables,
)
from pitbook.cashier.counts.queries import counts_between
from pitbook.log import positions
from pitbook.log.book import Book
from pitbook.log.checkpoints import backlog
from pitbook.log.database import Connection
from pitbook.log.exclusive import exclusive
from pitbook_domain.alerts.alert import Alert
from pitbook_domain.alerts.short_counts import Counted, short_counts

_PASS_ROUNDS = 1000
_RUN_SECONDS = 10
# While settling is this far behind, it has the machine but for one short pass of each run.
_BUSY_BACKLOG = 20_000
_BUSY_PASS_ROUNDS = 200
_COUNTS_SPAN = timedelta(days=90)


def detect_some(book: Book) -> None:
    """A worker's run. What it leaves, the next run takes up.

    It goes on only while there is a backlog to read. A live floor always has a few more rounds,
    and to chase those would never end.
    """
    deadline = time.monotonic() + _RUN_SECONDS
    while backlog(book).events <= _BUSY_BACKLOG:
        if not _was_cut_short(_pass(book, wait=False)) or time.monotonic() > deadline:
            return
    _pass(book, wait=False, is_busy=True)


def detect_all(book: Book) -> None:
    """Look at everything that is settled, in this process."""
    while _pass(book, wait=True):
        pass


def detect_through(book: Book, day: date, seconds: float = inf) -> None:
    """Look as far as one day's end. A busy floor never stops, so give it a time limit."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with book.connection() as connection:
            is_done = is_read_through(connection, day)
        if is_done or not _pass(book, wait=True):
            return


def _pass(book: Book, *, wait: bool, is_busy: bool = False) -> list[Stretch]:
    """Alerts and checkpoints commit together, so no round is missed or weighed twice."""
    with book.transaction() as connection, exclusive(book, DETECTORS.name, wait=wait) as is_ours:
        if not is_ours:
            return []
        if positions.restart_if_outdated(connection, DETECTORS):
            states.forget(connection)
        stretches = _next_stretches(connection, _BUSY_PASS_ROUNDS if is_busy else _PASS_ROUNDS)
        if not stretches:
            return []
        floor = states.recall(connection)
        rounds = heapq.merge(*(each.rounds for each in stretches), key=attrgetter("at"))
        alerts = [alert for played in rounds for alert in floor.see(played)]
        alerts += floor.review()
        if days := [day for each in stretches for day in each.counted]:
            alerts += _short_counts(book, connection, min(days), max(days))
        raise_alerts(book, alerts)
        states.keep(connection, floor, stretches)
        positions.move(connection, DETECTORS, {each.stream: each.through for each in stretches})
    return stretches


def _was_cut_short(stretches: list[Stretch]) -> bool:
    is_full = sum(len(stretch.rounds) for stretch in stretches) >= _PASS_ROUNDS
    return is_full or any(stretch.has_more for stretch in stretches)


def _next_stretches(connection: Connection, enough_rounds: int) -> list[Stretch]:
    stretches, rounds = [], 0
    for table in unread_tables(connection):
        stretch = read_stretch(connection, table)
        if stretch.through > table.read:
            stretches.append(stretch)
            rounds += len(stretch.rounds)
        if rounds >= enough_rounds:
            break
    return stretches


def _short_counts(book: Book, connection: Connection, first: date, last: date) -> list[Alert]:
    calendar = book.calendar
    return short_counts(
        [
            Counted(
                count.table,
                count.day,
                calendar.start_of(count.day),
                calendar.end_of(count.day) - ONE_SECOND,
                count.currency,
                (count.closer or 0) + (count.drop or 0),
                count.variance,
            )
            for count in counts_between(connection, first - _COUNTS_SPAN, last + _COUNTS_SPAN)
            if count.variance is not None
        ]
    )
