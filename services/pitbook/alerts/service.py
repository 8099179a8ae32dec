"""Raising alerts, and an operator's answer to one."""

from collections.abc import Sequence

import msgspec

from pitbook.access import trail
from pitbook.alerts import queries
from pitbook.alerts.alert import MAX_REASON, Alert, Status, id_of
from pitbook.alerts.projection import ALERTS
from pitbook.errors import ConflictError, InvalidError
from pitbook.log.appending import lock
from pitbook.log.blobs import put_text
from pitbook.log.book import Book
from pitbook.log.publishing import SYSTEM, publish
from pitbook_domain.watch.lead import Lead


def raise_alerts(book: Book, leads: Sequence[Lead]) -> None:
    """A lead that an alert already covers extends that alert, or else changes nothing."""
    if not leads:
        return
    with book.transaction() as connection:
        lock(connection, [ALERTS])
        for lead in _latest(leads):
            known = queries.alert_covering(connection, lead)
            if known is None:
                number = sum(queries.count_by_status(connection).values()) + 1
                _publish_lead(book, "alert_raised", number, lead)
            elif (lead.end, known.lead.start) > (known.lead.end, lead.start):
                _publish_lead(book, "alert_extended", known.number, lead)


def decide(book: Book, by: str, alert_id: str, status: Status, reason: str) -> Alert:
    """Acknowledge an open alert, or dismiss one that is open or acknowledged."""
    if not reason.strip() or len(reason) > MAX_REASON or "\x00" in reason:
        raise InvalidError(f"Give a reason of 1 to {MAX_REASON:,} characters.", "reason")
    with book.transaction() as connection:
        lock(connection, [ALERTS])
        alert = queries.get_alert(connection, alert_id)
        if alert.status in (status, "dismissed"):
            raise ConflictError(f"{alert.decided_by} has already {alert.status} alert {alert.id}.")
        digest = put_text(connection, "reason", reason)
        decision = {"number": alert.number, "status": status, "reason": digest}
        publish(book, ALERTS, by, "alert_decided", decision, alert.id)
        trail.note(book, by, f"alert_{status}", alert=alert.id)
        return queries.get_alert(connection, alert_id)


def _latest(leads: Sequence[Lead]) -> list[Lead]:
    """Each streak's last word, with its times in order even if a table's clock was put back."""
    latest = {(lead.subject, lead.start): lead for lead in leads}
    return [
        msgspec.structs.replace(
            lead, start=min(lead.start, lead.end), end=max(lead.start, lead.end)
        )
        for lead in latest.values()
    ]


def _publish_lead(book: Book, kind: str, number: int, lead: Lead) -> None:
    fields = {"number": number, "lead": msgspec.to_builtins(lead)}
    publish(book, ALERTS, SYSTEM, kind, fields, id_of(number))
