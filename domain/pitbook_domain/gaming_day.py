"""The gaming day: it starts at a time on the wall clock, and is named after that date."""

from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache
from zoneinfo import ZoneInfo

from pitbook_domain.errors import FieldError, Message

# A gaming day's name is never further than this from the UTC date of a moment in it.
DAY_SLACK = timedelta(days=2)
_ONE_DAY = timedelta(days=1)


class Calendar:
    def __init__(self, zone: ZoneInfo, day_starts: time) -> None:
        self.zone = zone
        self.day_starts = day_starts

    def day_of(self, moment: datetime) -> date:
        day = moment.astimezone(self.zone).date()
        if moment < self.start_of(day):
            return day - _ONE_DAY
        return day if moment < self.end_of(day) else day + _ONE_DAY

    def start_of(self, day: date) -> datetime:
        """The first moment, in UTC, at which the wall clock has reached the day's start."""
        return _first_moment(datetime.combine(day, self.day_starts), self.zone)

    def end_of(self, day: date) -> datetime:
        return self.start_of(day + _ONE_DAY)

    def moment_of(self, wall: datetime) -> datetime:
        """The one moment that a local time names."""
        first, second = (wall.replace(tzinfo=self.zone, fold=f).astimezone(UTC) for f in (0, 1))
        if first == second:
            return first
        values = {"time": f"{wall:%Y-%m-%d %H:%M:%S}", "zone": self.zone.key}
        twice = Message(
            "{time} came twice in {zone} when the clocks changed. Give its offset from UTC.",
            **values,
        )
        skipped = Message(
            "{time} was skipped in {zone} when the clocks changed. Give its offset from UTC.",
            **values,
        )
        raise FieldError(twice if first < second else skipped, "at")


@lru_cache(maxsize=1024)
def _first_moment(wall: datetime, zone: ZoneInfo) -> datetime:
    start = wall.replace(tzinfo=zone).astimezone(UTC)
    # Where the clocks jump over the start, the day begins with the jump.
    while (earlier := start - timedelta(minutes=1)).astimezone(zone).replace(tzinfo=None) >= wall:
        start = earlier
    return start
