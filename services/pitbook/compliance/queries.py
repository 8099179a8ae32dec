"""Where each day's report stands: missing, on its way, failed, issued or stale."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from typing import Any

from pitbook.compliance.document.report import write_moment
from pitbook.compliance.shelf import Version, versions_of
from pitbook.compliance.staleness import fingerprint_of
from pitbook.errors import InvalidError, NotFoundError
from pitbook.log.book import Book

MAX_DAYS = 366
STATES = ("missing", "issuing", "failed", "stale", "provisional", "restated", "issued")

_DAYS = """
    SELECT day, requested > answered, failure, fingerprint FROM report_days
    WHERE day BETWEEN %s AND %s
"""


@dataclass(frozen=True)
class Standing:
    day: date
    versions: list[Version]
    is_requested: bool
    failure: str | None
    is_stale: bool

    @property
    def state(self) -> str:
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
            raise NotFoundError(f"The latest version for {self.day} is {latest}.", "version")
        return self.versions[-1 if number is None else number - 1]

    def _why_missing(self) -> str:
        if self.failure:
            return f"The report for {self.day} failed. {self.failure}"
        if self.is_requested:
            return f"The report for {self.day} is being issued. Ask again in a moment."
        return f"The report for {self.day} has not been issued."


def days_between(first: date, last: date) -> list[date]:
    return [first + timedelta(days=n) for n in range((last - first).days + 1)]


def check_range(first: date, last: date) -> None:
    if last < first:
        raise InvalidError("The last day comes before the first.", "to")
    if (last - first).days >= MAX_DAYS:
        raise InvalidError(f"A range has at most {MAX_DAYS} days.", "to")


def standing_of(book: Book, day: date) -> Standing:
    return standings(book, day, day)[0]


def standings(book: Book, first: date, last: date) -> list[Standing]:
    now, found = datetime.now(UTC), []
    with book.snapshot() as connection:
        known = {day: rest for day, *rest in connection.execute(_DAYS, (first, last))}
        versions = versions_of(connection, first, last)
        for day in days_between(first, last):
            is_requested, failure, fingerprint = known.get(day, (False, None, None))
            own = [version for version in versions if version.day == day]
            is_stale = bool(own) and (
                (not own[-1].is_complete and now >= book.calendar.end_of(day))
                or fingerprint != fingerprint_of(book, connection, day)
            )
            found.append(Standing(day, own, is_requested, failure, is_stale))
    return found


def describe_standing(standing: Standing) -> dict[str, Any]:
    return {
        "day": standing.day.isoformat(),
        "state": standing.state,
        "version": len(standing.versions) or None,
        "stale": standing.is_stale,
        "failure": standing.failure,
    }


def describe_version(standing: Standing, version: Version) -> dict[str, Any]:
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
