"""Couriers: a thread for each endpoint, which follows the feed and posts each change in turn.

The job only starts them, so a receiver that is slow holds none of the workers' processes.
"""

import threading
import time
from contextlib import closing, suppress

import msgspec
import psycopg
import structlog

from pitbook.changes.placing import place
from pitbook.changes.reading import Place, Stretch, read_after
from pitbook.changes.waiting import wait_beyond
from pitbook.errors import GoneError
from pitbook.log.book import Book
from pitbook.webhooks import leases
from pitbook.webhooks.leases import Lease
from pitbook.webhooks.posting import Line
from pitbook.webhooks.signing import signed_headers

DELIVER_JOB = "deliver_webhooks"

_PAGE = 200
_WAIT_SECONDS = 2


def start_couriers(book: Book, *, stay: bool = True) -> list[threading.Thread]:
    """One for each endpoint that is due and has none. Unless they `stay`, they end once idle."""
    couriers = [
        threading.Thread(target=_run, args=(book, lease, stay), name=lease.id, daemon=True)
        for lease in leases.take_due(book)
    ]
    for courier in couriers:
        courier.start()
    return couriers


def _run(book: Book, lease: Lease, stay: bool) -> None:
    try:
        with closing(Line(book.settings, lease.url)) as line:
            _follow(book, lease, line, stay)
    except psycopg.OperationalError as error:
        cause = type(error).__name__
        structlog.get_logger().warning("database_unavailable", job=DELIVER_JOB, cause=cause)
    except Exception as error:  # another courier is started when the lease is over
        structlog.get_logger().error("job_failed", job=DELIVER_JOB, exc_info=error)
        return
    with suppress(psycopg.OperationalError):
        leases.release(book, lease)


def _follow(book: Book, lease: Lease, line: Line, stay: bool) -> None:
    after, last, renewed_at = Place.of(lease.cursor), place(book), time.monotonic()
    while True:
        try:
            stretch = read_after(book, after, last, lease.types, _PAGE)
        except GoneError:
            return leases.note_gone(book, lease)
        after = stretch.end
        if stretch.changes:
            # The endpoint may have been removed while the courier waited.
            if not (leases.is_held(book, lease) and _deliver(book, lease, line, stretch)):
                return None
            continue
        if not stay or time.monotonic() - renewed_at >= _WAIT_SECONDS:
            if not (leases.renew(book, lease, after.cursor) and stay):
                return None
            renewed_at = time.monotonic()
        last = wait_beyond(book, after.number, _WAIT_SECONDS)
        if last == after.number:
            line.close()


def _deliver(book: Book, lease: Lease, line: Line, stretch: Stretch) -> bool:
    for change, after in stretch.changes:
        body, began = msgspec.json.encode(change), time.monotonic()
        headers = signed_headers(lease.secret, change["id"], int(time.time()), body)
        outcome = line.post(headers, body)
        took = time.monotonic() - began
        if not leases.note_attempt(book, lease, change, outcome, took, after.cursor):
            return False
    return True
