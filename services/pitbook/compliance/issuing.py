"""Asking for a report, and issuing it. A version appears whole and once, or not at all."""

from datetime import UTC, date, datetime
from hashlib import file_digest
from tempfile import TemporaryFile

import msgspec
import psycopg
import structlog

from pitbook.alerts.detecting import detect_through
from pitbook.compliance.compiling import Draft, compile_report
from pitbook.compliance.document.summary import summarise
from pitbook.compliance.events import (
    REPORTS,
    FailureNoted,
    IssueNoted,
    ReportEvent,
    ReportFailed,
    ReportIssued,
    ReportRequested,
    ReportUnchanged,
    RequestNoted,
)
from pitbook.compliance.formats.bundle import write_bundle
from pitbook.compliance.inherited_settings import fix_thresholds
from pitbook.compliance.queries import check_range, days_between
from pitbook.compliance.versions import Version, versions_of
from pitbook.errors import ConflictError, InvalidError, RefusalError
from pitbook.integrity.keys import signing_keys
from pitbook.log.appending import lock
from pitbook.log.attempts import attempt, forget
from pitbook.log.blobs import put_bytes, put_file
from pitbook.log.book import Book
from pitbook.log.checkpoints import wait_for
from pitbook.log.exclusive import exclusive
from pitbook.log.publishing import SYSTEM, events_among, publish_event
from pitbook.log.reading import read_topics
from pitbook.temporary import temporary_folder
from pitbook_domain.errors import Message

ISSUE_JOB = "issue_reports"
BLOB_KIND = "report"

_ALERTS_SECONDS = 20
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
    with book.transaction() as connection:
        if by != SYSTEM:
            forget(connection, *map(_work_on, days_between(first, last)))
        for day in days_between(first, last):
            _publish(book, by, ReportRequested(day))
        if by != SYSTEM:
            publish_event(book, by, RequestNoted(first, last if last > first else msgspec.UNSET))
        book.nudge(ISSUE_JOB)


def issue_requested(book: Book, *, retry_failed: bool = False) -> None:
    """Oldest first. Where another process is at it already, that one will get to them."""
    tried: list[date] = []
    with exclusive(book, ISSUE_JOB, wait=False) as is_ours:
        while is_ours and (waiting := _next_waiting(book, retry_failed, tried)):
            day, by = waiting
            try:
                with attempt(book, _work_on(day)):
                    _issue(book, day, by)
            except psycopg.OperationalError:
                raise
            except Exception as error:  # one day's failure stops no other
                tried.append(day)
                _fail(book, day, error)


def issue_now(book: Book, day: date, by: str) -> Version:
    """Issue in this process, if the day has changed, and give its latest version."""
    _check_begun(book, day)
    with exclusive(book, ISSUE_JOB):
        _issue(book, day, by)
    with book.connection() as connection:
        forget(connection, _work_on(day))
        return versions_of(connection, day)[-1]


def _work_on(day: date) -> str:
    return f"report {day}"


def _issue(book: Book, day: date, by: str) -> None:
    # Read before the heads: a request that comes later may follow events that these lack.
    with book.connection() as connection:
        query = "SELECT coalesce(max(requested), 0), now() FROM report_days WHERE day = %s"
        ((answers, settled_at),) = connection.execute(query, (day,)).fetchall()
    wait_for(book)
    fix_thresholds(book)
    _raise_alerts(book, day)
    with temporary_folder() as folder:
        draft = compile_report(book, day, by, settled_at, folder)
        if draft.is_new_version:
            _store(book, day, by, draft, answers)
        else:
            _publish(book, by, ReportUnchanged(day, answers, draft.fingerprint))


def _raise_alerts(book: Book, day: date) -> None:
    """Or an alert on the last rounds would make the report stale as it came out."""
    try:
        detect_through(book, day, _ALERTS_SECONDS)
    except Exception as error:  # the figures do not depend on it
        structlog.get_logger().error("detecting_failed", exc_info=error)


def _store(book: Book, day: date, by: str, draft: Draft, answers: int) -> None:
    head, summary = draft.report.head, summarise(draft.report)
    version = head["version"]
    with TemporaryFile() as bundle:
        write_bundle(bundle, draft.report, summary, signing_keys(book))
        bundle.seek(0)
        sha256 = file_digest(bundle, "sha256").hexdigest()
        with book.transaction() as connection:
            issued = ReportIssued(
                day=day,
                answers=answers,
                fingerprint=draft.fingerprint,
                version=version,
                issued_at=head["issued_at"],
                complete=head["complete"],
                wins={total["currency"]: total["win"] for total in summary.rows["totals"]},
                bundle_sha256=sha256,
                bundle=put_file(connection, BLOB_KIND, bundle),
                summary=put_bytes(connection, BLOB_KIND, msgspec.json.encode(summary)),
                baseline=put_bytes(connection, BLOB_KIND, msgspec.json.encode(draft.baseline)),
            )
            # The advisory lock is lost if its connection drops, so check the log again.
            lock(connection, [REPORTS])
            before = read_topics(connection, REPORTS, [day.isoformat()])
            if any(each.version == version for _, each in events_among(before, ReportIssued)):
                cause = Message("Version {version} was issued meanwhile.", version=version)
                raise ConflictError(cause)
            _publish(book, by, issued)
            publish_event(book, by, IssueNoted(day, version))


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
            _publish(book, SYSTEM, ReportFailed(day, cause))
            publish_event(book, SYSTEM, FailureNoted(day, cause))


def _publish(book: Book, by: str, event: ReportEvent) -> None:
    publish_event(book, by, event, topic=event.day.isoformat())


def _next_waiting(book: Book, retry_failed: bool, tried: list[date]) -> tuple[date, str] | None:
    with book.connection() as connection:
        return connection.execute(_WAITING, (retry_failed, tried)).fetchone()


def _check_begun(book: Book, day: date) -> None:
    if day > book.calendar.day_of(datetime.now(UTC)):
        raise InvalidError(Message("The gaming day {day} has not begun.", day=day), "day")
