"""Dates and times as people write them: `28/03/2026 20:01`, `28 mars 2026`, `3/28/26 8:01 PM`."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import cache

from babel.dates import get_day_names, get_month_names

from pitbook.files.cells import Cell, folded
from pitbook.files.errors import FileError
from pitbook.files.options import DATE_ORDERS
from pitbook.files.reading import Reading
from pitbook_domain.errors import quoted
from pitbook_domain.leap_seconds import without_leap_second

_RFC_3339 = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)?", re.ASCII)
_WITH_TIME = re.compile(
    r"(?P<date>.+?)(?:T|,? (?:at |à )?)"
    r"(?P<hour>\d\d?) ?[:h] ?(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,](?P<fraction>\d+))?)?"
    r" ?(?:(?P<half>[ap])\.?m\.?)? ?(?P<utc>Z|UTC|GMT)?"
    r"(?:(?P<offset>[+-]\d\d)(?::?(?P<offset_minutes>\d\d))?)?",
    re.IGNORECASE | re.ASCII,
)
_YEAR_FIRST = re.compile(r"(\d{4})([-/.]?)(\d\d?)\2(\d\d?)", re.ASCII)
_YEAR_LAST = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)", re.ASCII)
_NAMED = re.compile(r"(?:(\d\d?)\D{0,2} ([a-z]+)|([a-z]+) (\d\d?)\D{0,2}) (\d{4}|\d\d)", re.ASCII)
# A spreadsheet's own count of days, left bare where the cell lost its format: 1982 to 2064.
_SERIAL = re.compile(r"[345]\d{4}([.,]\d+)?", re.ASCII)
_SERIAL_START = datetime.fromisoformat("1899-12-30")
_SERIAL_START_1904 = datetime.fromisoformat("1904-01-01")
_SECONDS_IN_A_DAY = 86_400
_LONGEST = 80


class DateReader:
    """Reads one file's dates. `03/04/2026` is settled by the file's other dates, or refused."""

    def __init__(
        self,
        order: str | None,
        reading: Reading,
        every_date: Callable[[], Iterable[Cell]],
        *,
        counts_from_1904: bool = False,
    ) -> None:
        self._serial_start = _SERIAL_START_1904 if counts_from_1904 else _SERIAL_START
        self._order = reading.dates = order
        self._reading = reading
        self._every_date = every_date

    def moment(self, cell: Cell) -> str:
        """RFC 3339, without an offset where the cell gives local time."""
        if isinstance(cell, str) and _RFC_3339.fullmatch(cell):
            return without_leap_second(cell)
        if isinstance(cell, date):
            # A workbook gives midnight as a bare date.
            return (cell if isinstance(cell, datetime) else _midnight(cell)).isoformat()
        if serial := _from_serial(cell, self._serial_start):
            return serial.isoformat()
        if found := _WITH_TIME.fullmatch(_tidy(cell)):
            with suppress(ValueError):
                return f"{self._date(found['date'], cell)}T{_time_of(found)}{_offset_of(found)}"
        raise FileError(
            f'{quoted(cell)} is no date and time. Write it as in "2026-03-14 20:01:05".'
        )

    def day(self, cell: Cell) -> str:
        if isinstance(cell, date):
            return cell.isoformat()[:10]
        if serial := _from_serial(cell, self._serial_start):
            return serial.date().isoformat()
        return self._date(_date_part(cell), cell).isoformat()

    def _date(self, text: str, cell: Cell) -> date:
        readings = _readings(text)
        if not readings:
            raise FileError(f'{quoted(cell)} is no date. Write it as in "2026-03-14".')
        if self._order is None and len(set(readings.values())) > 1:
            self._order = self._reading.dates = self._order_of_the_file(cell, readings)
        if self._order is None:
            if len(readings) == 1:
                (self._reading.dates,) = readings
            return next(iter(readings.values()))
        if self._order not in readings:
            raise FileError(f"{quoted(cell)} is no date when read {self._order}.")
        return readings[self._order]

    def _order_of_the_file(self, cell: Cell, readings: dict[str, date]) -> str:
        orders: set[str] = set()
        for text in {_date_part(other) for other in self._every_date()}:
            if len(ways := _readings(text)) == 1:
                orders.update(ways)
        if len(orders) == 1:
            return orders.pop()
        ways_in_words = " or ".join(f"{way.day} {way:%B %Y}" for way in readings.values())
        cause = f"{quoted(cell)} could be {ways_in_words}."
        raise FileError(cause, option="dates", choices=DATE_ORDERS)


def _tidy(cell: Cell) -> str:
    return without_leap_second(" ".join(str(cell)[:_LONGEST].split()))


def _date_part(cell: Cell) -> str:
    text = _tidy(cell)
    return found["date"] if (found := _WITH_TIME.fullmatch(text)) else text


def _readings(text: str) -> dict[str, date]:
    """The date under each order that fits the text."""
    ways: dict[str, tuple[str, str | int, str]] = {}
    if (found := _YEAR_FIRST.fullmatch(text)) and (found[2] or len(text) == len("20260314")):
        ways = dict.fromkeys(DATE_ORDERS, (found[1], found[3], found[4]))
    elif found := _YEAR_LAST.fullmatch(text):
        first, separator, second, year = found.groups()
        ways = {"day-first": (year, second, first)}
        # Nobody who writes 03.04.2026 puts the month first.
        if separator != ".":
            ways["month-first"] = (year, first, second)
    elif found := _NAMED.fullmatch(_without_weekday(folded(text))):
        month = _months().get(found[2] or found[3], 0)
        ways = dict.fromkeys(DATE_ORDERS, (found[5], month, found[1] or found[4]))
    readings = {}
    for order, (year, month_number, day) in ways.items():
        with suppress(ValueError):
            century = 2000 if len(year) == 2 else 0
            readings[order] = date(century + int(year), int(month_number), int(day))
    return readings


@cache
def _months() -> dict[str, int]:
    return {
        folded(name): number
        for locale in ("en", "en_GB", "fr")
        for names in (get_month_names(width, locale=locale) for width in ("wide", "abbreviated"))
        for number, name in names.items()
    }


@cache
def _weekdays() -> frozenset[str]:
    names = (get_day_names(w, locale=lo) for w in ("wide", "abbreviated") for lo in ("en", "fr"))
    return frozenset(folded(name) for week in names for name in week.values())


def _without_weekday(text: str) -> str:
    first, _, rest = text.partition(" ")
    return rest if first in _weekdays() and rest.count(" ") == 2 else text


def _time_of(found: re.Match[str]) -> time:
    hour = int(found["hour"])
    if found["half"]:
        if not 1 <= hour <= 12:
            raise ValueError(hour)
        hour = hour % 12 + (12 if found["half"].lower() == "p" else 0)
    microseconds = int((found["fraction"] or "").ljust(6, "0")[:6])
    return time(hour, int(found["minute"]), int(found["second"] or 0), microseconds)


def _offset_of(found: re.Match[str]) -> str:
    if found["offset"]:
        return f"{found['offset']}:{found['offset_minutes'] or '00'}"
    return "Z" if found["utc"] else ""


def _midnight(day: date) -> datetime:
    return datetime.combine(day, time())


def _from_serial(cell: Cell, start: datetime) -> datetime | None:
    if not _SERIAL.fullmatch(text := _tidy(cell)):
        return None
    seconds = round(Decimal(text.replace(",", ".")) * _SECONDS_IN_A_DAY)
    return start + timedelta(seconds=seconds)
