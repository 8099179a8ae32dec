"""An alert as an answer."""

from urllib.parse import urlencode

from pitbook.alerts.answers import AlertFacts
from pitbook.alerts.raised import RaisedAlert
from pitbook_domain.round.view import write_time


def show_alert(alert: RaisedAlert, lang: str = "en") -> AlertFacts:
    return {
        "id": alert.id,
        "kind": alert.kind,
        "topic": alert.topic or None,
        "table": alert.table,
        "dealer": alert.dealer,
        "player": alert.player,
        "from": write_time(alert.start),
        "to": write_time(alert.until),
        "message": alert.message(lang),
        "seen": alert.seen,
        "trials": alert.trials,
        "amounts": [{"currency": each.unit.code, "amount": str(each)} for each in alert.money],
        "rounds": f"/api/v1/rounds?{urlencode(rounds_query(alert))}",
        "status": alert.status,
        "raised_at": write_time(alert.raised_at),
        "decided_by": alert.decided_by,
        "decided_at": write_time(alert.decided_at) if alert.decided_at else None,
    }


def rounds_query(alert: RaisedAlert) -> dict[str, str]:
    wanted = alert.rounds
    query = {name: getattr(wanted, name) for name in ("table", "dealer", "player", "finding")}
    query |= {"from": write_time(alert.start), "to": write_time(alert.until)}
    return {name: value for name, value in query.items() if value is not None}
