"""Staff key nothing into a closed month. A feed's late event is a fact, and is still recorded."""

from datetime import date

import msgspec
from msgspec import Struct

from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.log.reading import read_ids, read_types
from pitbook_domain.admission.screening import ByStream
from pitbook_domain.errors import Fault, Message
from pitbook_domain.events import Event
from pitbook_domain.months import Month, read_month

# The stream of closings, and the two types in it that intake must know.
PERIODS = "periods"
CLOSED = "period_closed"
REOPENED = "period_reopened"


class _OfMonth(Struct):
    month: str


_read_step = msgspec.json.Decoder(_OfMonth).decode


def closed_months(connection: Connection) -> set[Month]:
    records = read_types(connection, PERIODS, (CLOSED, REOPENED))
    last = {_read_step(record.body).month: record.type for record in records}
    return {read_month(month) for month, kind in last.items() if kind == CLOSED}


def without_late_entries(
    book: Book, batch: ByStream, keyed: set[int]
) -> tuple[ByStream, list[Fault]]:
    """Refuse those of the `keyed` rows that are new and dated in a closed month."""
    dated = [
        (stream, row, event, field, month)
        for stream, rows in batch.items()
        for row, event in rows
        if row in keyed
        for field, month in _months_of(event).items()
    ]
    faults: dict[int, Fault] = {}
    with book.connection() as connection:
        closed = closed_months(connection) if dated else set()
        for stream, row, event, field, month in dated:
            # Sending again what the book already has stays harmless.
            if month in closed and not read_ids(connection, stream, [event.id]):
                cause = Message(
                    "The month {month} is closed. Propose this as an amendment, which an operator "
                    "approves: a late entry on the month's page, or "
                    "POST /periods/{month}/late-entries.",
                    month=str(month),
                )
                faults[row] = Fault(row, field, cause, is_conflict=True, id=event.id)
    kept = {stream: [r for r in rows if r[0] not in faults] for stream, rows in batch.items()}
    return {stream: rows for stream, rows in kept.items() if rows}, list(faults.values())


def _months_of(event: Event) -> dict[str, Month]:
    """By field. A closer or a drop names the day that it counts, whenever it was taken."""
    days = {"at": date.fromisoformat(event.gaming_day), "day": getattr(event, "day", None)}
    return {field: Month.of(day) for field, day in days.items() if day}
