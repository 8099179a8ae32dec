"""An alert as JSON."""

from typing import Any
from urllib.parse import urlencode

from pitbook.alerts.alert import Alert
from pitbook_domain.money import write_amount
from pitbook_domain.round.view import write_time


def show_alert(alert: Alert, lang: str = "en") -> dict[str, Any]:
    """It holds no free text, so a report that quotes it needs no redaction."""
    lead = alert.lead
    return {
        "id": alert.id,
        "kind": lead.kind,
        "topic": lead.topic or None,
        "table": lead.table,
        "dealer": lead.dealer,
        "player": lead.player,
        "from": write_time(lead.start),
        "to": write_time(alert.until),
        "message": alert.message(lang),
        "seen": lead.seen,
        "trials": lead.trials,
        "amounts": [
            {"currency": currency, "amount": write_amount(amount, currency)}
            for currency, amount in lead.amounts.items()
        ],
        "rounds": f"/api/v1/rounds?{urlencode(rounds_query(alert))}",
        "status": alert.status,
        "raised_at": write_time(alert.raised_at),
        "decided_by": alert.decided_by,
        "decided_at": alert.decided_at and write_time(alert.decided_at),
    }


def rounds_query(alert: Alert) -> dict[str, str]:
    wanted = alert.rounds
    query = {name: getattr(wanted, name) for name in ("table", "dealer", "player", "finding")}
    query |= {"from": write_time(alert.lead.start), "to": write_time(alert.until)}
    return {name: value for name, value in query.items() if value is not None}
