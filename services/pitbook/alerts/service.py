"""Raising alerts, and an operator's answer to one."""

from collections.abc import Sequence

from msgspec.structs import replace

from pitbook.alerts import queries
from pitbook.alerts.events import (
    ALERTS,
    AlertAcknowledged,
    AlertDecided,
    AlertDismissed,
    AlertExtended,
    AlertRaised,
)
from pitbook.alerts.raised import MAX_REASON, RaisedAlert, Status, id_of
from pitbook.alerts.scales import with_scales
from pitbook.errors import ConflictError, InvalidError
from pitbook.log.appending import lock
from pitbook.log.blobs import put_text
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.log.publishing import SYSTEM, publish_event
from pitbook_domain.alerts.alert import Alert
from pitbook_domain.errors import Message, term

_NOTED = {"acknowledged": AlertAcknowledged, "dismissed": AlertDismissed}


def raise_alerts(book: Book, leads: Sequence[Alert]) -> None:
    """One that a raised alert already covers extends that alert, or else changes nothing."""
    # A streak is reported again each time that it grows, and only its last report counts.
    latest = {(alert.subject, alert.start): alert for alert in leads}
    if not latest:
        return
    with book.transaction() as connection:
        lock(connection, [ALERTS])
        for reported in latest.values():
            alert = _as_stored(connection, reported)
            known = queries.alert_covering(connection, alert)
            if known is None:
                number = sum(queries.count_by_status(connection).values()) + 1
                publish_event(book, SYSTEM, AlertRaised(number, alert), id_of(number))
            elif (alert.end, known.start) > (known.end, alert.start):
                publish_event(book, SYSTEM, AlertExtended(known.number, alert), known.id)


def decide(book: Book, by: str, alert_id: str, status: Status, reason: str) -> RaisedAlert:
    """Acknowledge an open alert, or dismiss one that is open or acknowledged."""
    if not reason.strip() or len(reason) > MAX_REASON or "\x00" in reason:
        cause = Message("Give a reason of 1 to {limit:,} characters.", limit=MAX_REASON)
        raise InvalidError(cause, "reason")
    if status not in _NOTED:
        raise InvalidError(Message("Choose Acknowledge or Dismiss."), "status")
    with book.transaction() as connection:
        lock(connection, [ALERTS])
        alert = queries.get_alert(connection, alert_id)
        if alert.status in (status, "dismissed"):
            decided = {"user": alert.decided_by, "status": term(alert.status), "alert": alert.id}
            raise ConflictError(Message("{user} has already {status} alert {alert}.", **decided))
        digest = put_text(connection, "reason", reason)
        publish_event(book, by, AlertDecided(alert.number, status, digest), alert.id)
        publish_event(book, by, _NOTED[status](alert.id))
        return queries.get_alert(connection, alert_id)


def _as_stored(connection: Connection, alert: Alert) -> Alert:
    """With the scale of every amount, and its times in order even if a clock was put back."""
    tables = [alert.table] if alert.table else []
    decimals = with_scales(connection, alert.amounts, alert.decimals, tables)
    start, end = sorted((alert.start, alert.end))
    return replace(alert, start=start, end=end, decimals=decimals)
