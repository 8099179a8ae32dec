"""Which bets a statement answers for."""

from datetime import date, datetime, timedelta
from typing import Self

from msgspec import Struct

from pitbook_domain.gaming_day import Calendar

# How far outside its statement's days a row's round may be, and still count.
LATE = timedelta(days=1)


class Coverage(Struct, frozen=True):
    """A reconciliation's scope: a gaming day or, given `since` and `until`, a window."""

    first_day: date
    last_day: date
    since: datetime | None = None
    until: datetime | None = None
    table: str | None = None
    brand: str | None = None

    @classmethod
    def of_window(
        cls,
        calendar: Calendar,
        since: datetime,
        until: datetime,
        table: str | None = None,
        brand: str | None = None,
    ) -> Self:
        days = calendar.day_of(since), calendar.day_of(until - timedelta.resolution)
        return cls(*days, since, until, table, brand)

    def covers(self, table: str, day: date, at: datetime) -> bool:
        """Whether it has a round that began then. Its brand may still leave out some bets."""
        if self.table not in (None, table):
            return False
        if self.since and self.until:
            return self.since <= at < self.until
        return day == self.first_day

    def overlaps(self, other: Self) -> bool:
        if not (_agree(self.table, other.table) and _agree(self.brand, other.brand)):
            return False
        if self.since and self.until and other.since and other.until:
            return self.since < other.until and other.since < self.until
        return self.first_day <= other.last_day and other.first_day <= self.last_day

    def takes_late(self, day: date, at: datetime, is_covered_elsewhere: bool) -> bool:
        """Whether a row counts toward a round outside it, which another statement may cover."""
        if not self.first_day - LATE <= day <= self.last_day + LATE:
            return False
        return is_covered_elsewhere or (self.since is not None and at < self.since)


def _agree(one: str | None, other: str | None) -> bool:
    return one is None or other is None or one == other
