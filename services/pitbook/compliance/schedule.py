"""Which reports are due: one for each gaming day that has ended, however long ago."""

from datetime import UTC, date, datetime, timedelta

from pitbook.compliance.baseline import DAYS_WATCHED
from pitbook.compliance.events import REPORTS
from pitbook.compliance.issuing import request
from pitbook.compliance.queries import days_between, standings
from pitbook.log.appending import lock
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.log.publishing import SYSTEM
from pitbook.log.reading import read_firsts
from pitbook.rounds.of_day import has_open_round
from pitbook.web.fields import read_day
from pitbook_domain.errors import FieldError

# How long a report waits for the rounds that were being played when the day ended.
GRACE = timedelta(minutes=10)

_ISSUED_OR_REQUESTED = """
    SELECT day FROM report_versions WHERE is_complete
    UNION SELECT day FROM report_days WHERE requested > answered
"""


def request_due(book: Book, now: datetime | None = None) -> list[date]:
    """Request each ended day that lacks its report and, with them, each that has gone stale."""
    now = now or datetime.now(UTC)
    with book.connection() as connection:
        if not (due := _due(book, connection, now)):
            return []
    earlier = standings(book, due[-1] - DAYS_WATCHED, due[-1])
    stale = {standing.day for standing in earlier if standing.state == "stale"}
    with book.transaction() as connection:
        # Asked again under the lock, since two schedulers may be running.
        lock(connection, [REPORTS])
        days = sorted({*due, *stale}) if _due(book, connection, now) else []
        for day in days:
            request(book, SYSTEM, day)
    return days


def _due(book: Book, connection: Connection, now: datetime) -> list[date]:
    last = book.calendar.day_of(now) - timedelta(days=1)
    if now < book.calendar.end_of(last) + GRACE and has_open_round(connection, last):
        last -= timedelta(days=1)
    known = {day for (day,) in connection.execute(_ISSUED_OR_REQUESTED)}
    days = days_between(_first_day(book, connection, now), last)
    return [day for day in days if day not in known]


def _first_day(book: Book, connection: Connection, now: datetime) -> date:
    """By default the day on which the book began: older play may still be coming in by import."""
    if named := book.settings.text("reports_from"):
        try:
            return read_day(named)
        except FieldError as error:
            raise book.settings.refusal("reports_from", error.message) from None
    firsts = read_firsts(connection)
    return book.calendar.day_of(firsts[0].recorded_at if firsts else now)
