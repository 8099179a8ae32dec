"""The tables of reports, and the only SQL that writes them."""

from collections.abc import Sequence

from psycopg.types.json import Jsonb

from pitbook.compliance.events import (
    REPORTS,
    ReportEvent,
    ReportFailed,
    ReportIssued,
    ReportRequested,
    ReportUnchanged,
)
from pitbook.log.database import Connection
from pitbook.log.projector import Batch, Projector
from pitbook.log.publishing import events_among

_KNOW_DAY = (
    "INSERT INTO report_days (stream, day) VALUES (%(stream)s, %(day)s) ON CONFLICT DO NOTHING"
)
_ANSWER = """
    UPDATE report_days SET answered = %(answers)s, failure = NULL, fingerprint = %(fingerprint)s
    WHERE day = %(day)s
"""
_STATEMENTS: dict[type[ReportEvent], list[str]] = {
    ReportRequested: [
        """
        UPDATE report_days SET requested = %(seq)s, requested_by = %(sender)s, failure = NULL
        WHERE day = %(day)s
        """
    ],
    ReportFailed: ["UPDATE report_days SET failure = %(cause)s WHERE day = %(day)s"],
    ReportUnchanged: [_ANSWER],
    ReportIssued: [
        _ANSWER,
        """
        INSERT INTO report_versions (stream, day, number, issued_at, issued_by, is_complete, wins,
                                     bundle, bundle_sha256, summary, basis)
        VALUES (%(stream)s, %(day)s, %(version)s, %(issued_at)s, %(sender)s, %(complete)s,
                %(wins)s, %(bundle)s, %(bundle_sha256)s, %(summary)s, %(basis)s)
        """,
    ],
}


def _project(connection: Connection, batches: Sequence[Batch]) -> None:
    records = (record for batch in batches for record in batch.records)
    for record, event in events_among(records, ReportEvent):
        fields = event.details
        values = fields | record._asdict() | {"wins": Jsonb(fields.get("wins"))}
        for statement in (_KNOW_DAY, *_STATEMENTS[type(event)]):
            connection.execute(statement, values)


PROJECTORS = [Projector((REPORTS,), ("report_days", "report_versions"), _project, name="reports")]
