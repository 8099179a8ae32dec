"""Asking for a report, and issuing it. A version appears whole and once, or not at all."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, date, datetime
from hashlib import file_digest
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

import msgspec
import psycopg
import structlog

from pitbook.access import trail
from pitbook.alerts.watching import watch_day
from pitbook.compliance.cutting.cut import Cut, cut
from pitbook.compliance.document.summary import summarise
from pitbook.compliance.formats.bundle import write_bundle
from pitbook.compliance.projection import REPORTS
from pitbook.compliance.queries import check_range, days_between
from pitbook.compliance.shelf import Version, versions_of
from pitbook.errors import ConflictError, InvalidError, RefusalError
from pitbook.integrity.keyring import Keyring
from pitbook.log.appending import lock
from pitbook.log.blobs import put_bytes, put_file
from pitbook.log.book import Book
from pitbook.log.checkpoints import wait_for
from pitbook.log.publishing import SYSTEM, fields_of, publish
from pitbook.log.reading import read_topics

ISSUE_JOB = "issue_reports"
BLOB_KIND = "report"

_WATCH_SECONDS = 20
_TAKE_TURN = "SELECT pg_try_advisory_xact_lock(hashtext('pitbook reports'))"
_WAITING = """
    SELECT day, requested_by FROM report_days
    WHERE requested > answered AND (failure IS NULL OR %s) AND day <> ALL(%s::date[])
    ORDER BY day LIMIT 1
"""


def request(book: Book, by: str, first: date, last: date | None = None) -> None:
    """Have a worker issue these days. The request is an event, so no crash loses it."""
    last = last or first
    check_range(first, last)
    _check_begun(book, last)
    with book.transaction():
        for day in days_between(first, last):
            _publish(book, by, "report_requested", day)
        if by != SYSTEM:
            span = {"day": first.isoformat()} | ({"to": last.isoformat()} if last > first else {})
            trail.note(book, by, "report_requested", **span)
        book.nudge(ISSUE_JOB)


def issue_requested(book: Book, *, retry_failed: bool = False) -> None:
    """Oldest first. Where another process is at it already, that one will get to them."""
    tried: list[date] = []
    with _turn(book, wait=False) as is_ours:
        while is_ours and (waiting := _next_waiting(book, retry_failed, tried)):
            day, by = waiting
            try:
                _issue(book, day, by)
            except psycopg.OperationalError:
                raise
            except Exception as error:  # one day's failure stops no other
                tried.append(day)
                _fail(book, day, error)


def issue_now(book: Book, day: date, by: str) -> Version:
    """Issue in this process, if the day has changed, and give its latest version."""
    _check_begun(book, day)
    with _turn(book, wait=True):
        _issue(book, day, by)
    with book.connection() as connection:
        return versions_of(connection, day)[-1]


def _issue(book: Book, day: date, by: str) -> None:
    # Read before the heads: a request that comes later may follow events that these lack.
    with book.connection() as connection:
        query = "SELECT coalesce(max(requested), 0), now() FROM report_days WHERE day = %s"
        ((answers, settled_at),) = connection.execute(query, (day,)).fetchall()
    wait_for(book)
    _let_the_watch_look(book, day)
    with TemporaryDirectory(prefix="pitbook-report-") as folder:
        made = cut(book, day, by, settled_at, Path(folder))
        answer = {"answers": answers, "fingerprint": made.fingerprint}
        if made.is_news:
            _shelve(book, day, by, made, answer)
        else:
            _publish(book, by, "report_unchanged", day, **answer)


def _let_the_watch_look(book: Book, day: date) -> None:
    """Or an alert on the last rounds would make the report stale as it came out."""
    try:
        watch_day(book, day, _WATCH_SECONDS)
    except Exception as error:  # the figures do not depend on it
        structlog.get_logger().error("watch_failed", exc_info=error)


def _shelve(book: Book, day: date, by: str, made: Cut, answer: dict[str, object]) -> None:
    head, summary = made.report.head, summarise(made.report)
    with TemporaryFile() as bundle:
        write_bundle(bundle, made.report, summary, Keyring.open(book.settings.key_file))
        bundle.seek(0)
        issued = {name: head[name] for name in ("version", "issued_at", "complete")} | {
            "wins": {total["currency"]: total["win"] for total in summary.rows["totals"]},
            "bundle_sha256": file_digest(bundle, "sha256").hexdigest(),
        }
        with book.transaction() as connection:
            issued["bundle"] = put_file(connection, BLOB_KIND, bundle)
            issued["summary"] = put_bytes(connection, BLOB_KIND, msgspec.json.encode(summary))
            issued["basis"] = put_bytes(connection, BLOB_KIND, msgspec.json.encode(made.basis))
            # The turn is lost with its connection, so it is the log that has the last word.
            lock(connection, [REPORTS])
            before = read_topics(connection, REPORTS, [day.isoformat()])
            if any(fields_of(record).get("version") == head["version"] for record in before):
                raise ConflictError(f"Version {head['version']} was issued meanwhile.")
            _publish(book, by, "report_issued", day, **issued, **answer)
            trail.note(book, by, "report_issued", day=head["day"], version=head["version"])


def _fail(book: Book, day: date, error: Exception) -> None:
    structlog.get_logger().error("report_failed", day=day.isoformat(), exc_info=error)
    cause = (
        str(error)
        if isinstance(error, RefusalError)
        else f"See the worker's log: {type(error).__name__}."
    )
    with book.transaction() as connection:
        query = "SELECT FROM report_days WHERE day = %s AND failure = %s"
        if connection.execute(query, (day, cause)).fetchone() is None:
            _publish(book, SYSTEM, "report_failed", day, cause=cause)
            trail.note(book, SYSTEM, "report_failed", day=day.isoformat(), cause=cause)


def _publish(book: Book, by: str, kind: str, day: date, **fields: object) -> None:
    publish(book, REPORTS, by, kind, {"day": day.isoformat(), **fields}, topic=day.isoformat())


def _next_waiting(book: Book, retry_failed: bool, tried: list[date]) -> tuple[date, str] | None:
    with book.connection() as connection:
        return connection.execute(_WAITING, (retry_failed, tried)).fetchone()


def _check_begun(book: Book, day: date) -> None:
    if day > book.calendar.day_of(datetime.now(UTC)):
        raise InvalidError(f"The gaming day {day} has not begun.", "day")


@contextmanager
def _turn(book: Book, *, wait: bool) -> Iterator[bool]:
    """One process issues at a time. If it dies, Postgres gives the turn to the next."""
    with book.connection() as connection, connection.transaction():
        while not (is_ours := connection.execute(_TAKE_TURN).fetchall()[0][0]) and wait:
            time.sleep(0.2)
        yield is_ours
