"""The gaming day: it starts at a time on the wall clock, and is named after that date."""

from collections.abc import Sequence
from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache
from typing import NamedTuple, Self
from zoneinfo import ZoneInfo

from pitbook_domain.errors import FieldError, Message

# A gaming day's name is never further than this from the UTC date of a moment in it.
DAY_SLACK = timedelta(days=2)
_ONE_DAY = timedelta(days=1)


class Clock(NamedTuple):
    """How the gaming days start, from one of them on."""

    first_day: date
    zone: ZoneInfo
    day_starts: time


class Calendar:
    """Each day ends as the next starts, so a change of clock leaves no gap and no overlap."""

    def __init__(self, zone: ZoneInfo, day_starts: time) -> None:
        # Today's. Another day's come from `on`.
        self.zone = zone
        self.day_starts = day_starts
        self._latest_first = [Clock(date.min, zone, day_starts)]

    @classmethod
    def changing(cls, clocks: Sequence[Clock], now: datetime) -> Self:
        """The clocks are in order, and the first holds from `date.min`."""
        calendar = cls(clocks[0].zone, clocks[0].day_starts)
        calendar._latest_first = [*reversed(clocks)]
        _, calendar.zone, calendar.day_starts = calendar.on(calendar.day_of(now))
        return calendar

    def on(self, day: date) -> Clock:
        for clock in self._latest_first:
            if clock.first_day <= day:
                break
        return clock

    def day_of(self, moment: datetime) -> date:
        day = moment.astimezone(self.zone).date()
        while moment < self.start_of(day):
            day -= _ONE_DAY
        while moment >= self.end_of(day):
            day += _ONE_DAY
        return day

    def start_of(self, day: date) -> datetime:
        """The first moment, in UTC, at which the wall clock has reached the day's start."""
        _, zone, day_starts = self.on(day)
        return _first_moment(datetime.combine(day, day_starts), zone)

    def end_of(self, day: date) -> datetime:
        return self.start_of(day + _ONE_DAY)

    def moment_of(self, wall: datetime) -> datetime:
        """The one moment that a local time names."""
        zone = next(
            clock.zone
            for clock in self._latest_first
            if clock.first_day == date.min
            or wall >= datetime.combine(clock.first_day, clock.day_starts)
        )
        first, second = (wall.replace(tzinfo=zone, fold=f).astimezone(UTC) for f in (0, 1))
        if first == second:
            return first
        values = {"time": f"{wall:%Y-%m-%d %H:%M:%S}", "zone": zone.key}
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
