from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest

from pitbook_domain.gaming_day import Calendar

PARIS = ZoneInfo("Europe/Paris")


@pytest.mark.parametrize(("day", "hours"), [("2026-03-28", 23), ("2026-10-24", 25)])
def test_a_day_runs_by_the_wall_clock(day, hours):
    calendar, day = Calendar(PARIS, time(6)), date.fromisoformat(day)
    assert calendar.end_of(day) - calendar.start_of(day) == timedelta(hours=hours)
    assert calendar.day_of(calendar.end_of(day) - timedelta(microseconds=1)) == day
    assert calendar.day_of(calendar.end_of(day)) == day + timedelta(days=1)


@pytest.mark.parametrize(
    ("day", "start"), [("2026-03-29", "2026-03-29T01:00Z"), ("2026-10-25", "2026-10-25T00:30Z")]
)
def test_a_start_that_is_skipped_or_repeated_is_when_the_clock_first_reaches_it(day, start):
    calendar = Calendar(PARIS, time(2, 30))
    assert calendar.start_of(date.fromisoformat(day)) == datetime.fromisoformat(start)
