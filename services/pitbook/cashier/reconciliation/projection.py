"""The tables `reconciliations` and `break_resolutions`. They are written with their events."""

from collections.abc import Sequence
from itertools import chain

import msgspec
from psycopg.types.json import Jsonb

from pitbook.cashier.reconciliation.events import (
    BreakResolved,
    ClaimsBooked,
    ReconciliationEnded,
    ReconciliationEvent,
    ReconciliationFailed,
    ReconciliationStarted,
)
from pitbook.cashier.reconciliation.model import STREAM, Booking
from pitbook.log.database import Connection
from pitbook.log.projector import Batch, Projector
from pitbook.log.publishing import events_among
from pitbook.log.records import Record
from pitbook_domain.money import Money, sum_by_currency

_START = """
    INSERT INTO reconciliations (
        stream, number, day, only_table, source, status, started_by, started_at, upload, account
    ) VALUES (%s, %s, %s, %s, %s, 'running', %s, %s, %s, %s)
"""
_END = """
    UPDATE reconciliations SET status = %s, account = %s, finished_at = %s, outcome = %s
    WHERE number = %s
"""
_BOOK = "UPDATE reconciliations SET booking = %s WHERE number = %s"
_RESOLVE = "INSERT INTO break_resolutions VALUES (%s, %s, %s, %s, %s, %s, %s)"


def _project(connection: Connection, batches: Sequence[Batch]) -> None:
    records = chain.from_iterable(batch.records for batch in batches)
    for record, event in events_among(records, ReconciliationEvent):
        number, by, at = event.number, record.sender, record.recorded_at
        match event:
            case ReconciliationStarted():
                scope, kept = (event.day, event.table, event.source), _json(event.upload)
                connection.execute(_START, (STREAM, number, *scope, by, at, kept, event.account))
            case ReconciliationEnded():
                status = "failed" if isinstance(event, ReconciliationFailed) else "done"
                connection.execute(_END, (status, event.account, at, _json(event.outcome), number))
            case ClaimsBooked():
                booking = _booking_after(connection, record, event)
                connection.execute(_BOOK, (_json(booking), number))
            case BreakResolved():
                resolution = (event.break_number, event.reason, event.amendment, by, at)
                connection.execute(_RESOLVE, (STREAM, number, *resolution))


def _json(value: msgspec.Struct | None) -> Jsonb | None:
    return None if value is None else Jsonb(msgspec.to_builtins(value))


def _booking_after(connection: Connection, record: Record, page: ClaimsBooked) -> Booking:
    query = "SELECT booking FROM reconciliations WHERE number = %s"
    ((so_far,),) = connection.execute(query, (page.number,)).fetchall()
    booking = Booking("running", record.sender, record.recorded_at)
    if so_far is not None:
        booking = msgspec.convert(so_far, Booking)
    booking.status = page.status
    booking.pages += 1
    booking.payouts += page.payouts
    booking.skipped += page.skipped
    amounts = (Money.of_stored(*pair) for pair in (*booking.amounts.items(), *page.amounts.items()))
    booking.amounts = {code: str(total) for code, total in sum_by_currency(amounts).items()}
    return booking


PROJECTORS = [
    Projector((STREAM,), ("reconciliations", "break_resolutions"), _project, name="reconciliations")
]
