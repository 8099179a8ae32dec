"""The tables `reconciliations` and `break_resolutions`. They are written with their events."""

from collections.abc import Sequence
from typing import Any

import msgspec
from psycopg.types.json import Jsonb

from pitbook.cashier.reconciliation.model import STREAM, Booking
from pitbook.log.database import Connection
from pitbook.log.projector import Batch, Projector
from pitbook.log.publishing import fields_of
from pitbook.log.records import Record
from pitbook_domain.money import minor, write_amount

_END = """
    UPDATE reconciliations
    SET status = '{}', account = %(account)s, finished_at = %(at)s, outcome = %(outcome)s
    WHERE number = %(number)s
"""
_STATEMENTS = {
    "reconciliation_started": """
        INSERT INTO reconciliations (
            stream, number, day, only_table, source, status, started_by, started_at, upload, account
        ) VALUES (
            %(stream)s, %(number)s, %(day)s, %(table)s, %(source)s, 'running', %(by)s, %(at)s,
            %(upload)s, %(account)s
        )
    """,
    "reconciliation_done": _END.format("done"),
    "reconciliation_failed": _END.format("failed"),
    "claims_booked": "UPDATE reconciliations SET booking = %(booking)s WHERE number = %(number)s",
    "break_resolved": """
        INSERT INTO break_resolutions
        VALUES (%(stream)s, %(number)s, %(break)s, %(reason)s, %(amendment)s, %(by)s, %(at)s)
    """,
}


def _project(connection: Connection, batches: Sequence[Batch]) -> None:
    for record in (record for batch in batches for record in batch.records):
        fields = fields_of(record)
        if record.type == "claims_booked":
            fields["booking"] = msgspec.to_builtins(_booking_after(connection, record, fields))
        values = {name: Jsonb(v) if isinstance(v, dict) else v for name, v in fields.items()}
        values |= {"stream": record.stream, "by": record.sender, "at": record.recorded_at}
        connection.execute(_STATEMENTS[record.type], values)


def _booking_after(connection: Connection, record: Record, page: dict[str, Any]) -> Booking:
    query = "SELECT booking FROM reconciliations WHERE number = %s"
    ((so_far,),) = connection.execute(query, (page["number"],)).fetchall()
    booking = Booking("running", record.sender, record.recorded_at)
    if so_far is not None:
        booking = msgspec.convert(so_far, Booking)
    booking.status = page["status"]
    booking.pages += 1
    booking.payouts += page["payouts"]
    booking.skipped += page["skipped"]
    for currency, amount in page["amounts"].items():
        total = minor(booking.amounts.get(currency, "0")) + minor(amount)
        booking.amounts[currency] = write_amount(total, currency)
    return booking


PROJECTORS = [Projector((STREAM,), ("reconciliations", "break_resolutions"), _project)]
