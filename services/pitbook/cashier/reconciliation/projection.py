"""The tables of reconciliations, and of what became of their breaks, written with their events."""

from collections.abc import Sequence
from itertools import chain

import msgspec
from psycopg.types.json import Jsonb

from pitbook.cashier.reconciliation.events import (
    BreakResolved,
    BreaksCleared,
    Carried,
    ClaimsBooked,
    ReconciliationEnded,
    ReconciliationEvent,
    ReconciliationFailed,
    ReconciliationStarted,
)
from pitbook.cashier.reconciliation.model import STREAM, Booking, Reversal
from pitbook.log.database import Connection
from pitbook.log.projector import Batch, Projector
from pitbook.log.publishing import events_among
from pitbook.log.records import Record
from pitbook_domain.matching.engine import ASSUMED_LISTED
from pitbook_domain.money import Money, sum_by_currency

_START = """
    INSERT INTO reconciliations (
        stream, number, day, only_table, source, status, started_by, started_at, upload, account,
        since, until, last_day, brand
    ) VALUES (%s, %s, %s, %s, %s, 'running', %s, %s, %s, %s, %s, %s, %s, %s)
"""
_END = """
    UPDATE reconciliations SET status = %s, account = %s, finished_at = %s, outcome = %s
    WHERE number = %s
"""
_BOOK = "UPDATE reconciliations SET booking = %s WHERE number = %s"
_RESOLVE = "INSERT INTO break_resolutions VALUES (%s, %s, %s, %s, %s, %s, %s, %s)"
_CLEAR = "INSERT INTO cleared_breaks SELECT %s, %s, unnest(%s::integer[]), %s"


def _project(connection: Connection, batches: Sequence[Batch]) -> None:
    records = chain.from_iterable(batch.records for batch in batches)
    for record, event in events_among(records, ReconciliationEvent):
        number, by, at = event.number, record.sender, record.recorded_at
        match event:
            case ReconciliationStarted():
                scope, kept = (event.day, event.table, event.source), _json(event.upload)
                window = (
                    e or None for e in (event.since, event.until, event.last_day, event.brand)
                )
                started = (STREAM, number, *scope, by, at, kept, event.account, *window)
                connection.execute(_START, started)
            case ReconciliationEnded():
                status = "failed" if isinstance(event, ReconciliationFailed) else "done"
                connection.execute(_END, (status, event.account, at, _json(event.outcome), number))
            case ClaimsBooked():
                booking = _booking_after(connection, record, event)
                connection.execute(_BOOK, (_json(booking), number))
            case BreakResolved():
                first = event.carried or Carried(number, by, at)
                resolution = (event.break_number, event.reason, event.amendment, first.by, first.at)
                carried_from = first.number if event.carried else None
                connection.execute(_RESOLVE, (STREAM, number, *resolution, carried_from))
            case BreaksCleared():
                connection.execute(_CLEAR, (STREAM, number, event.breaks, event.by))


def _json(value: msgspec.Struct | None) -> Jsonb | None:
    return None if value is None else Jsonb(msgspec.to_builtins(value))


def _booking_after(connection: Connection, record: Record, page: ClaimsBooked) -> Booking:
    query = "SELECT booking FROM reconciliations WHERE number = %s"
    ((so_far,),) = connection.execute(query, (page.number,)).fetchall()
    booking = None if so_far is None else msgspec.convert(so_far, Booking)
    if booking and page.status in ("reversing", "reversed"):
        undone = booking.reversal or Reversal(record.sender, record.recorded_at, 0, {})
        undone.payouts += page.payouts
        undone.amounts = _added(undone.amounts, page.amounts)
        booking.reversal = undone
    else:
        if booking is None or not booking.stands:
            booking = Booking("running", record.sender, record.recorded_at)
        booking.pages += 1
        booking.payouts += page.payouts
        booking.skipped += page.skipped
        booking.left_due += page.left_due or 0
        booking.assumed = [*booking.assumed, *(page.assumed or ())][:ASSUMED_LISTED]
        booking.assumed_count += len(page.assumed or ())
        booking.amounts = _added(booking.amounts, page.amounts)
    booking.status, booking.cursor = page.status, page.cursor or None
    return booking


def _added(one: dict[str, str], other: dict[str, str]) -> dict[str, str]:
    amounts = (Money.of_stored(*pair) for pair in (*one.items(), *other.items()))
    return {code: str(total) for code, total in sum_by_currency(amounts).items()}


_TABLES = ("reconciliations", "break_resolutions", "cleared_breaks")
PROJECTORS = [Projector((STREAM,), _TABLES, _project, name="reconciliations")]
