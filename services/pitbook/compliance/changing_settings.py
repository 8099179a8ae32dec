"""Changing the calendar and the thresholds that the book keeps, each from a gaming day on."""

import re
import time
from collections.abc import Mapping
from datetime import date, timedelta
from zoneinfo import available_timezones

import msgspec
import structlog

from pitbook.calendars import filed_otherwise, fixed_calendar, has_play, hold_calendar
from pitbook.compliance.events import CalendarChanged, ThresholdsChanged
from pitbook.compliance.inherited_settings import fix_thresholds, inherit_settings
from pitbook.compliance.issuing import request
from pitbook.compliance.thresholds import Thresholds, given_thresholds
from pitbook.compliance.versions import all_versions
from pitbook.errors import ConflictError, InvalidError
from pitbook.log.book import CALENDAR_SECONDS, Book
from pitbook.log.database import Connection, database_now
from pitbook.log.kept_settings import (
    calendar_of,
    changed_from,
    keep,
    read_periods,
    values_on,
)
from pitbook.log.publishing import SYSTEM, publish_event
from pitbook_domain.admission.screening import MAX_AHEAD
from pitbook_domain.admission.values import FIRST_DAY
from pitbook_domain.errors import Message, quoted
from pitbook_domain.gaming_day import Calendar

_ONE_DAY = timedelta(days=1)
# Time for every process to learn of a change, whatever its clock says.
_NOTICE = timedelta(minutes=5)
_FURTHEST = timedelta(days=3660)


def start_with_settings(book: Book) -> None:
    """What the API or a worker does first. Another calendar is refused; new thresholds count."""
    inherit_settings(book)
    hold_calendar(book)
    fix_thresholds(book)
    given = given_thresholds(book.settings)
    with book.transaction() as connection:
        periods = read_periods(connection, "thresholds", lock=True)
        if Thresholds.kept(periods[-1].values | given) == Thresholds.kept(periods[-1].values):
            return
        ended = [version.day for version in all_versions(connection) if version.is_complete]
        # More likely a setting that was left behind than a wish to go back.
        if any(Thresholds.kept(old | given) == Thresholds.kept(old) for _, old in periods):
            advice = "The book's thresholds hold. To change them: pitbook thresholds --from DAY"
            structlog.get_logger().warning("thresholds_differ", detail=advice)
        else:
            change_thresholds(book, SYSTEM, max(ended) + _ONE_DAY if ended else date.min, given)


def change_thresholds(
    book: Book, by: str, day: date, given: Mapping[str, str], *, restate: bool = False
) -> list[date]:
    """Gives the ended days whose reports are issued again for it, which takes `restate`."""
    with book.transaction() as connection:
        before = read_periods(connection, "thresholds", lock=True)
        values = Thresholds.kept(values_on(before, day) | dict(given)).as_settings()
        after = changed_from(before, day, values)
        issued = {version.day for version in all_versions(connection) if version.is_complete}
        reached = sorted(d for d in issued if values_on(before, d) != values_on(after, d))
        if reached and not restate:
            raise ConflictError(
                f"The report of {reached[-1]} was issued under other thresholds. Change them from "
                f"{reached[-1] + _ONE_DAY} on, or give --restate to issue each such day again."
            )
        if after != before:
            keep(connection, "thresholds", after)
            for each in reached:
                request(book, SYSTEM, each)
            if issued or by != SYSTEM:
                changed = msgspec.convert({"first_day": day, **values}, ThresholdsChanged)
                publish_event(book, by, changed)
    return reached


def change_calendar(book: Book, by: str, day: date, given: Mapping[str, str]) -> None:
    """`day` is the first to start by the new calendar, and the day before it lasts until then.

    When this returns, every process that is running has the change.
    """
    inherit_settings(book)
    fixed_calendar(book)
    with book.transaction() as connection:
        before = read_periods(connection, "calendar", lock=True)
        values = values_on(before, day) | dict(given)
        after = changed_from(before, day, values)
        _check_is_ahead(connection, calendar_of(before), calendar_of(after), day)
        if after != before:
            keep(connection, "calendar", after)
            publish_event(book, by, CalendarChanged(day, values["timezone"], values["day_starts"]))
    time.sleep(CALENDAR_SECONDS)


def choose_first_calendar(book: Book, by: str, timezone: str, day_starts: str) -> None:
    """For a book with no play. It holds from the earliest gaming day that there can be.

    The calendar of the settings stays as one that the book has had, so a restart changes nothing.
    """
    if timezone not in available_timezones():
        raise InvalidError(Message("Choose a time zone of the list."), "timezone")
    if not re.fullmatch("([01][0-9]|2[0-3]):[0-5][0-9]", day_starts):
        raise InvalidError(Message("Write the time as 06:00."), "day_starts")
    fixed_calendar(book)
    with book.transaction() as connection:
        before = read_periods(connection, "calendar", lock=True)
        if has_play(connection):
            raise ConflictError(Message("The book has entries, so its gaming days are fixed."))
        values = {"timezone": timezone, "day_starts": day_starts}
        keep(connection, "calendar", changed_from(before, FIRST_DAY, values))
        publish_event(book, by, CalendarChanged(FIRST_DAY, timezone, day_starts))
    book.after_commit(lambda: time.sleep(CALENDAR_SECONDS))


def _check_is_ahead(connection: Connection, old: Calendar, new: Calendar, day: date) -> None:
    now = database_now(connection)
    if not (today := old.day_of(now)) < day <= today + _FURTHEST:
        raise InvalidError(f"Give a day after today, {today}, and within ten years.", "from")
    turn = min(old.start_of(day), new.start_of(day))
    if turn < now + _NOTICE:
        raise InvalidError(f"{day} has begun, or is about to, by one calendar. Give a later day.")
    if new.start_of(day) <= new.start_of(day - _ONE_DAY):
        raise InvalidError(f"That leaves no time for {day - _ONE_DAY}. Change it in two steps.")
    for stream, event in filed_otherwise(connection, new, turn, turn - MAX_AHEAD - _NOTICE):
        raise ConflictError(
            f"{stream}: event {quoted(event)} is dated ahead, and would fall on another day. "
            "Give a later day."
        )
