"""Settings that the book keeps, so that every process works by the same ones.

A subject is a list of periods. Each holds from its first gaming day until the next one's.
"""

from collections.abc import Mapping, Sequence
from datetime import UTC, date, datetime, time
from typing import Literal, NamedTuple
from zoneinfo import ZoneInfo

import msgspec

from pitbook.log.database import Connection
from pitbook.settings import Settings
from pitbook_domain.gaming_day import Calendar, Clock

Subject = Literal["calendar", "thresholds"]

_KEEP = "INSERT INTO book_settings VALUES (%s, %s::jsonb) ON CONFLICT (subject) DO"


class Period(NamedTuple):
    first_day: date
    # By the names of the settings, and as they are written there.
    values: dict[str, str]


def read_periods(connection: Connection, subject: Subject, *, lock: bool = False) -> list[Period]:
    """None at all, until the book has taken this subject from the settings."""
    query = f"SELECT periods FROM book_settings WHERE subject = %s {'FOR UPDATE' * lock}"
    found = connection.execute(query, (subject,)).fetchone()
    return msgspec.convert(found[0], list[Period]) if found else []


def keep_first(connection: Connection, subject: Subject, periods: Sequence[Period]) -> None:
    """Unless another process has been quicker."""
    connection.execute(f"{_KEEP} NOTHING", (subject, msgspec.json.encode(periods).decode()))


def keep(connection: Connection, subject: Subject, periods: Sequence[Period]) -> None:
    statement = f"{_KEEP} UPDATE SET periods = excluded.periods"
    connection.execute(statement, (subject, msgspec.json.encode(periods).decode()))


def forget_all(connection: Connection) -> None:
    connection.execute("DELETE FROM book_settings")


def always(values: Mapping[str, str]) -> list[Period]:
    return [Period(date.min, dict(values))]


def changed_from(periods: Sequence[Period], day: date, values: Mapping[str, str]) -> list[Period]:
    """These values from `day` on, in place of any change that was to come on or after it."""
    earlier = [period for period in periods if period.first_day < day]
    if not earlier:
        return always(values)
    return earlier if earlier[-1].values == values else [*earlier, Period(day, dict(values))]


def values_on(periods: Sequence[Period], day: date) -> dict[str, str]:
    return next(period.values for period in reversed(periods) if period.first_day <= day)


def calendar_of(periods: Sequence[Period]) -> Calendar:
    clocks = [
        Clock(day, ZoneInfo(values["timezone"]), time.fromisoformat(values["day_starts"]))
        for day, values in periods
    ]
    return Calendar.changing(clocks, datetime.now(UTC))


def given_calendar(settings: Settings) -> dict[str, str]:
    """What the settings say of the calendar, without defaults."""
    values = values_of(settings.calendar)
    return {name: value for name, value in values.items() if settings.text(name)}


def values_of(calendar: Calendar | Clock) -> dict[str, str]:
    return {"timezone": calendar.zone.key, "day_starts": f"{calendar.day_starts:%H:%M}"}
