"""Routes for alerts."""

from datetime import date
from typing import Any

from pitbook.access.guard import allow, current_user
from pitbook.alerts import queries
from pitbook.alerts.answers import AlertAnswer
from pitbook.alerts.raised import RaisedAlert
from pitbook.alerts.schemas import AlertDecisionSchema, AlertQuery, AlertsQuery
from pitbook.alerts.service import decide
from pitbook.alerts.view import show_alert
from pitbook.log.paging import Page
from pitbook.web.routes import Routes, current_book

routes = Routes("Alerts", "Patterns in play and counts that chance does not explain.")


@routes.get("/alerts")
@allow("operator", "compliance")
@routes.query(AlertsQuery)
@routes.answers(Page[AlertAnswer])
def list_alerts(lang: str, day: date | None = None, **wanted: Any) -> Page[AlertAnswer]:
    """List alerts, the newest first"""
    book = current_book()
    if day is not None:
        wanted |= {"since": book.calendar.start_of(day), "until": book.calendar.end_of(day)}
    page = queries.find_alerts(book, **wanted)
    return {"items": _with_reasons(page["items"], lang), "next": page["next"]}


@routes.get("/alerts/<alert_id>")
@allow("operator", "compliance")
@routes.query(AlertQuery)
@routes.answers(AlertAnswer)
def get_alert(alert_id: str, lang: str) -> AlertAnswer:
    """Get an alert"""
    with current_book().connection() as connection:
        alert = queries.get_alert(connection, alert_id)
    return _with_reasons([alert], lang)[0]


@routes.post("/alerts/<alert_id>/acknowledgement")
@allow("operator")
@routes.body(AlertDecisionSchema)
@routes.answers(AlertAnswer)
def acknowledge_alert(alert_id: str, reason: str) -> AlertAnswer:
    """Acknowledge an alert"""
    alert = decide(current_book(), current_user().name, alert_id, "acknowledged", reason)
    return _with_reasons([alert])[0]


@routes.post("/alerts/<alert_id>/dismissal")
@allow("operator")
@routes.body(AlertDecisionSchema)
@routes.answers(AlertAnswer)
def dismiss_alert(alert_id: str, reason: str) -> AlertAnswer:
    """Dismiss an alert"""
    alert = decide(current_book(), current_user().name, alert_id, "dismissed", reason)
    return _with_reasons([alert])[0]


def _with_reasons(alerts: list[RaisedAlert], lang: str = "en") -> list[AlertAnswer]:
    with current_book().connection() as connection:
        reasons = queries.reasons_of(connection, alerts)
    return [
        {
            **show_alert(alert, lang),
            "reason": reasons.get(alert.id),
            "reason_digest": alert.reason_digest,
        }
        for alert in alerts
    ]
