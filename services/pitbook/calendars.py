"""The book takes its calendar from the settings, and holds to it once it has play."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date, datetime

import msgspec
from msgspec import Struct

from pitbook.errors import ConflictError
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.log.kept_settings import (
    Period,
    always,
    calendar_of,
    given_calendar,
    keep,
    keep_first,
    read_periods,
    values_of,
)
from pitbook.log.reading import PAGE_EVENTS, heads, read_page, read_pages
from pitbook_domain.gaming_day import Calendar
from pitbook_domain.streams import CAGE, TABLE

_ADVICE = "To change it from a future day on, run: pitbook calendar --from DAY"


class _Filed(Struct):
    at: datetime | None = None
    gaming_day: date | None = None

    def fits(self, calendar: Calendar) -> bool:
        return not (self.at and self.gaming_day) or calendar.day_of(self.at) == self.gaming_day


_read_filed = msgspec.json.Decoder(_Filed).decode


def fixed_calendar(book: Book) -> Calendar:
    """The calendar to record by. A book that keeps none yet takes that of the settings."""
    if not book.keeps_calendar:
        hold_calendar(book)
    return book.calendar


def hold_calendar(book: Book, *, variables_only: bool = False) -> None:
    """Have the book take the settings' calendar or, if it has play, refuse another than its own.

    One that it has had, or is going to have, is its own: a restart must outlast a change.
    A command asks for `variables_only`, as its machine's file may not be what the servers run on.
    """
    given = given_calendar(book.settings)
    with book.connection_apart() as connection:
        if not read_periods(connection, "calendar"):
            _keep_first(connection, always(values_of(book.settings.calendar)))
        periods = read_periods(connection, "calendar")
        is_fixed = has_play(connection)
        if is_fixed and variables_only:
            given = {name: given[name] for name in given.keys() - book.settings.from_file}
        if not any(given.items() <= period.values.items() for period in periods):
            own = values_of(calendar_of(periods))
            if is_fixed:
                raise ConflictError(
                    f"The book's gaming day starts at {in_words(own)}, and the settings say "
                    f"{in_words(own | given)}. Mend PITBOOK_TIMEZONE and PITBOOK_DAY_STARTS, or "
                    f"leave them out. {_ADVICE}"
                )
            keep(connection, "calendar", always(own | given))
    book.forget_calendar()


def has_play(connection: Connection) -> bool:
    return bool(heads(connection, (TABLE, CAGE)))


def in_words(values: Mapping[str, str]) -> str:
    return f"{values['day_starts']} in {values['timezone']}"


def fits_latest_play(connection: Connection, periods: Sequence[Period]) -> bool:
    """Whether the event that was recorded last is filed as this calendar would file it."""
    lasts = [(stream, seq - 1, seq) for stream, seq in heads(connection, (TABLE, CAGE)).items()]
    latest = max(read_pages(connection, lasts), key=lambda each: each.recorded_at, default=None)
    return latest is None or _read_filed(latest.body).fits(calendar_of(periods))


def filed_otherwise(
    connection: Connection, calendar: Calendar, dated_from: datetime, recorded_from: datetime
) -> Iterator[tuple[str, str]]:
    """The stream and id of each such event that this calendar would put on another day."""
    for stream, end in heads(connection, (TABLE, CAGE)).items():
        for through in range(end, 0, -PAGE_EVENTS):
            after = max(through - PAGE_EVENTS, 0)
            records = read_page(connection, stream, after, through - after)
            for record in records:
                filed = _read_filed(record.body)
                if filed.at and filed.at >= dated_from and not filed.fits(calendar):
                    yield stream, record.id
            if records[0].recorded_at < recorded_from:
                break


def _keep_first(connection: Connection, periods: Sequence[Period]) -> None:
    if not fits_latest_play(connection, periods):
        raise ConflictError(
            f"The book's latest play was not filed by a day that starts at "
            f"{in_words(periods[-1].values)}. Set PITBOOK_TIMEZONE and PITBOOK_DAY_STARTS as they "
            f"were then, and the book will keep them. {_ADVICE}"
        )
    keep_first(connection, "calendar", periods)
