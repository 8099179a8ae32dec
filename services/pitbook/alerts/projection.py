"""The table `alerts`, written in the transaction that appends."""

from collections.abc import Sequence

import msgspec

from pitbook.alerts.events import ALERTS, AlertDecided, AlertEvent, AlertExtended, AlertRaised
from pitbook.log.database import Connection
from pitbook.log.projector import Batch, Projector
from pitbook.log.publishing import events_among
from pitbook_domain.alerts.alert import Alert

_RAISE = """
    INSERT INTO alerts (detected, first_at, last_at, number, stream, subject, raised_at)
    VALUES (%s, %s, %s, %s, %s, %s, %s)
"""
_EXTEND = "UPDATE alerts SET detected = %s, first_at = %s, last_at = %s WHERE number = %s"
_DECIDE = """
    UPDATE alerts SET status = %s, reason_digest = %s, decided_by = %s, decided_at = %s
    WHERE number = %s
"""


def _project(connection: Connection, batches: Sequence[Batch]) -> None:
    records = (record for batch in batches for record in batch.records)
    for record, event in events_among(records, AlertEvent):
        match event:
            case AlertRaised(number=number, alert=alert):
                raised = (number, record.stream, alert.subject, record.recorded_at)
                connection.execute(_RAISE, (*_detected(alert), *raised))
            case AlertExtended(number=number, alert=alert):
                connection.execute(_EXTEND, (*_detected(alert), number))
            case AlertDecided(number=number, status=status, reason=reason):
                decided = (status, reason, record.sender, record.recorded_at)
                connection.execute(_DECIDE, (*decided, number))


def _detected(alert: Alert) -> tuple[object, ...]:
    return msgspec.json.encode(alert).decode(), alert.start, alert.end


PROJECTORS = [Projector((ALERTS,), ("alerts",), _project, name="alerts")]
