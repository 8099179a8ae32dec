"""The list of alerts, and one alert with its evidence and an operator's answer."""

from collections.abc import Iterator
from typing import Any

from flask import g, render_template, url_for
from flask.typing import ResponseReturnValue

from pitbook.alerts import queries
from pitbook.alerts.raised import MAX_REASON, STATUSES, RaisedAlert
from pitbook.alerts.service import decide
from pitbook.alerts.view import rounds_query
from pitbook.cashier.counts.queries import counts_between
from pitbook.console.frame import Area, _, done, language, later, typed
from pitbook.console.frame.links import can_open
from pitbook.errors import InvalidError
from pitbook.rounds.queries import find_rounds
from pitbook.views.sentences import RANK_LETTERS
from pitbook.web.routes import current_book
from pitbook_domain.cards import RANKS

area = Area(__name__)

_READERS = ("operator", "compliance")
_ALERTS_A_PAGE = 50
_ROUNDS_A_PAGE = 10
_KINDS = {
    "shoe": later("Cards in the shoe"),
    "overpayments": later("Overpayments"),
    "error_rate": later("Rate of errors"),
    "other_rule": later("Another rule"),
    "short_counts": later("Short counts"),
}
_STATUSES = {
    "open": (later("To review"), "warn"),
    "acknowledged": (later("Acknowledged"), "info"),
    "dismissed": (later("Dismissed"), "plain"),
}


@area.page("/alerts", roles=_READERS)
def index() -> ResponseReturnValue:
    book = current_book()
    status = typed("status") if typed("status") in STATUSES else None
    with book.connection() as connection:
        counts = queries.count_by_status(connection)
    tabs: list[tuple[str | None, str, str]] = [(None, _("All"), url_for(".index"))]
    for each in STATUSES:
        label = f"{_(_STATUSES[each][0])} ({counts.get(each, 0)})"
        tabs.append((each, label, url_for(".index", status=each)))
    page = queries.find_alerts(book, _ALERTS_A_PAGE, typed("cursor"), status=status)
    return render_template(
        "alerts/index.html",
        page=page,
        counts=counts,
        tabs=tabs,
        status=status,
        kinds=_KINDS,
        statuses=_STATUSES,
    )


@area.page("/alerts/<alert_id>", roles=_READERS)
def show(alert_id: str) -> ResponseReturnValue:
    book = current_book()
    with book.connection() as connection:
        alert = queries.get_alert(connection, alert_id)
        reason = queries.reasons_of(connection, [alert]).get(alert.id)
        ranks, counts, page = None, None, None
        if alert.kind == "shoe":
            ranks = queries.ranks_dealt(connection, alert)
        elif alert.kind == "short_counts":
            first, last = map(book.calendar.day_of, (alert.start, alert.end))
            counts = counts_between(connection, first, last, alert.table)
    if counts is None:
        page = find_rounds(
            book, alert.rounds, _ROUNDS_A_PAGE, typed("cursor"), newest_first=True, lang=language()
        )
    faces = {rank: rank for rank in RANKS} | {"T": "10"}
    return render_template(
        "alerts/show.html",
        alert=alert,
        reason=reason,
        ranks=ranks,
        faces=faces | {rank: _(letter) for rank, letter in RANK_LETTERS.items()},
        counts=counts,
        page=page,
        links=list(_links(alert)),
        max_reason=MAX_REASON,
        kinds=_KINDS,
        statuses=_STATUSES,
    )


@area.action("/alerts/<alert_id>/answer", roles=["operator"], back=show)
def answer(alert_id: str) -> ResponseReturnValue:
    status = next((each for each in STATUSES[1:] if each == typed("status")), None)
    if status is None:
        raise InvalidError(_("Choose Acknowledge or Dismiss."))
    if (reason := typed("reason")) is None:
        raise InvalidError(_("Give a reason."), "reason")
    decide(current_book(), g.user.name, alert_id, status, reason)
    return done(_("Your answer is recorded."), url_for(".show", alert_id=alert_id))


def _links(alert: RaisedAlert) -> Iterator[tuple[str, str, str]]:
    """A fault that touched every round at a table leads on to what its players are owed."""
    remedies = "console.remedies.preview"
    if alert.kind in ("shoe", "other_rule") and can_open(remedies):
        span: dict[str, Any] = {k: rounds_query(alert)[k] for k in ("table", "from", "to")}
        yield _("Who was affected"), url_for(remedies, **span), "undo"


area.menu(later("Alerts"), index, icon="bell", section="oversight", order=10)
