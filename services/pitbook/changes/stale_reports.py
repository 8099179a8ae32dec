"""Announcing that a report has gone stale. No event says so, so a job compares, a few at a time."""

import time
from datetime import date

from pitbook.changes.announcing import announce
from pitbook.changes.answers import ChangeData
from pitbook.compliance.events import REPORTS
from pitbook.compliance.queries import standing_of
from pitbook.compliance.versions import all_versions, versions_of
from pitbook.log.appending import lock
from pitbook.log.book import Book

_DAYS_A_LOOK = 8
_SECONDS_A_LOOK = 0.5

_WAITED = "SELECT day, extract(epoch FROM now() - looked_at)::float8 FROM watched_reports"
_LOOKED = """
    INSERT INTO watched_reports (day) VALUES (%s)
    ON CONFLICT (day) DO UPDATE SET looked_at = now() RETURNING stale_version
"""


def announce_stale(book: Book) -> None:
    ends = time.monotonic() + _SECONDS_A_LOOK
    for day in _days_in_turn(book)[:_DAYS_A_LOOK]:
        _look_at(book, day)
        if time.monotonic() > ends:
            break


def _days_in_turn(book: Book) -> list[date]:
    """The later a report was issued, the more often its turn comes."""
    with book.connection() as connection:
        issued = {version.day: version.issued_at for version in all_versions(connection)}
        waited: dict[date, float] = dict(connection.execute(_WAITED).fetchall())
    newest_first = sorted(issued, key=issued.__getitem__, reverse=True)
    claims = {day: waited.get(day, 1e9) / rank for rank, day in enumerate(newest_first, 1)}
    return sorted(claims, key=claims.__getitem__, reverse=True)


def _look_at(book: Book, day: date) -> None:
    standing = standing_of(book, day)
    stale = len(standing.versions) if standing.is_stale else None
    with book.transaction() as connection:
        ((known,),) = connection.execute(_LOOKED, (day,))
        if stale == known:
            return
        # Or it could be announced after the version that replaces it.
        lock(connection, [REPORTS])
        if stale == len(versions_of(connection, day)):
            data = ChangeData(id=day.isoformat(), day=day.isoformat(), version=stale)
            announce(connection, [("report.stale", data)])
        query = "UPDATE watched_reports SET stale_version = %s WHERE day = %s"
        connection.execute(query, (stale, day))
