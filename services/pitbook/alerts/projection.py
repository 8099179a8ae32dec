"""The table `alerts`, written in the transaction that appends."""

from collections.abc import Sequence

import msgspec

from pitbook.log.database import Connection
from pitbook.log.projector import Batch, Projector
from pitbook.log.publishing import fields_of
from pitbook_domain.watch.lead import Lead

# One stream for all; each event's topic is its alert's id.
ALERTS = "alerts"

_STATEMENTS = {
    "alert_raised": """
        INSERT INTO alerts (stream, number, subject, lead, first_at, last_at, raised_at)
        VALUES (%(stream)s, %(number)s, %(subject)s, %(lead)s, %(start)s, %(end)s, %(recorded_at)s)
    """,
    "alert_extended": """
        UPDATE alerts SET lead = %(lead)s, first_at = %(start)s, last_at = %(end)s
        WHERE number = %(number)s
    """,
    "alert_decided": """
        UPDATE alerts SET status = %(status)s, reason_digest = %(reason)s,
            decided_by = %(sender)s, decided_at = %(recorded_at)s
        WHERE number = %(number)s
    """,
}


def read_lead(stored: object) -> Lead:
    # Not strict, because the log writes a very large amount as text.
    return msgspec.convert(stored, Lead, strict=False)


def _project(connection: Connection, batches: Sequence[Batch]) -> None:
    for record in (record for batch in batches for record in batch.records):
        values = fields_of(record) | record._asdict()
        if "lead" in values:
            lead = read_lead(values["lead"])
            values |= {"subject": lead.subject, "start": lead.start, "end": lead.end}
            values["lead"] = msgspec.json.encode(lead).decode()
        connection.execute(_STATEMENTS[record.type], values)


PROJECTORS = [Projector((ALERTS,), ("alerts",), _project)]
