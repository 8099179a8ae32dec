"""Where each day's report stands: missing, on its way, failed, issued or stale."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from typing import NamedTuple, get_args

from pitbook.compliance.answers import ReportDay, ReportVersion, State
from pitbook.compliance.document.section import write_moment
from pitbook.compliance.sections.source import Source
from pitbook.compliance.staleness import fingerprint_of
from pitbook.compliance.versions import Version, versions_of
from pitbook.days import check_order
from pitbook.errors import InvalidError, NotFoundError
from pitbook.log.book import Book
from pitbook.log.rows import read_rows
from pitbook_domain.errors import Message

MAX_DAYS = 366
STATES = get_args(State)

_DAYS = """
    SELECT day, requested > answered AS is_requested, failure, fingerprint FROM report_days
    WHERE day BETWEEN %s AND %s
"""


class _DayRow(NamedTuple):
    day: date
    is_requested: bool = False
    failure: str | None = None
    fingerprint: str | None = None


@dataclass(frozen=True)
class Standing:
    day: date
    versions: list[Version]
    is_requested: bool
    failure: str | None
    is_stale: bool

    @property
    def state(self) -> State:
        if self.failure or self.is_requested:
            return "failed" if self.failure else "issuing"
        if not self.versions:
            return "missing"
        if self.is_stale or not self.versions[-1].is_complete:
            return "stale" if self.is_stale else "provisional"
        return "restated" if len(self.versions) > 1 else "issued"

    def require_issued(self) -> None:
        if not self.versions:
            raise NotFoundError(self._why_missing())

    def version(self, number: int | None = None) -> Version:
        """By default the latest."""
        self.require_issued()
        if number is not None and not 1 <= number <= len(self.versions):
            latest = len(self.versions)
            cause = Message(
                "The latest version for {day} is {version}.", day=self.day, version=latest
            )
            raise NotFoundError(cause, "version")
        return self.versions[-1 if number is None else number - 1]

    def _why_missing(self) -> str:
        if self.failure:
            return Message(
                "The report for {day} failed. {failure}", day=self.day, failure=self.failure
            )
        if self.is_requested:
            return Message(
                "The report for {day} is being issued. Ask again in a moment.", day=self.day
            )
        return Message("The report for {day} has not been issued.", day=self.day)


def days_between(first: date, last: date) -> list[date]:
    return [first + timedelta(days=n) for n in range((last - first).days + 1)]


def check_range(first: date, last: date) -> None:
    check_order(first, last)
    if (last - first).days >= MAX_DAYS:
        raise InvalidError(Message("A range has at most {limit:,} days.", limit=MAX_DAYS), "to")


def standing_of(book: Book, day: date) -> Standing:
    return standings(book, day, day)[0]


def standings(book: Book, first: date, last: date) -> list[Standing]:
    now, found = datetime.now(UTC), []
    with book.snapshot() as connection:
        known = {row.day: row for row in read_rows(connection, _DayRow, _DAYS, (first, last))}
        versions = versions_of(connection, first, last)
        for day in days_between(first, last):
            row = known.get(day, _DayRow(day))
            own = [version for version in versions if version.day == day]
            is_stale = bool(own) and (
                (not own[-1].is_complete and now >= book.calendar.end_of(day))
                or row.fingerprint != fingerprint_of(Source(book, connection, day))
            )
            found.append(Standing(day, own, row.is_requested, row.failure, is_stale))
    return found


def describe_standing(standing: Standing) -> ReportDay:
    return {
        "day": standing.day.isoformat(),
        "state": standing.state,
        "version": len(standing.versions) or None,
        "stale": standing.is_stale,
        "failure": standing.failure,
    }


def describe_version(standing: Standing, version: Version) -> ReportVersion:
    is_latest = version == standing.versions[-1]
    return {
        "day": version.day.isoformat(),
        "version": version.number,
        "issued_at": write_moment(version.issued_at),
        "issued_by": version.issued_by,
        "complete": version.is_complete,
        "stale": is_latest and standing.is_stale,
        "superseded": not is_latest,
        "win": version.wins,
        "sha256": version.bundle_sha256,
    }
