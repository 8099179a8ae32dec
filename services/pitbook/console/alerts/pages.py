"""The list of alerts, and one alert with its evidence and an operator's answer."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from typing import Any

from flask import render_template, url_for
from flask.typing import ResponseReturnValue

from pitbook.access.guard import current_user
from pitbook.alerts import queries
from pitbook.alerts.raised import MAX_REASON, STATUSES, RaisedAlert
from pitbook.alerts.service import decide
from pitbook.alerts.view import rounds_query
from pitbook.amendments import queries as amendments
from pitbook.amendments.answers import AmendmentAnswer
from pitbook.cashier.counts.queries import counts_between
from pitbook.cashier.payouts.queries import due_totals
from pitbook.console.frame import Area, _, done, language, later, typed, wording
from pitbook.console.frame.clock import now
from pitbook.errors import InvalidError
from pitbook.rounds.bets import dues_by_player
from pitbook.rounds.queries import find_rounds
from pitbook.web.routes import current_book
from pitbook_domain.cards import RANKS
from pitbook_domain.money import Unit

area = Area(__name__)

_READERS = ("operator", "compliance")
_ALERTS_A_PAGE = 50
_ROUNDS_A_PAGE = 10
_PLAYERS_LISTED = 500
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
    return render_template(
        "alerts/show.html",
        alert=alert,
        reason=reason,
        ranks=ranks,
        faces={rank: wording.rank(rank) for rank in RANKS},
        counts=counts,
        page=page,
        links=list(_links(alert)),
        remedies=_remedies_of(alert),
        max_reason=MAX_REASON,
        kinds=_KINDS,
        statuses=_STATUSES,
    )


@area.page("/alerts/<alert_id>/affected", roles=_READERS)
def affected(alert_id: str) -> ResponseReturnValue:
    book = current_book()
    with book.snapshot() as connection:
        alert = queries.get_alert(connection, alert_id)
        players = dues_by_player(connection, alert.rounds, _PLAYERS_LISTED)
        later = replace(alert.rounds, since=alert.until, until=None)
        return render_template(
            "alerts/affected.html",
            alert=alert,
            made_at=now(),
            totals=due_totals(book, alert.rounds),
            players=[(each, Unit(each.currency, each.decimals)) for each in players],
            is_cut=len(players) == _PLAYERS_LISTED,
            has_held=find_rounds(book, replace(alert.rounds, status="held"), 1)["items"],
            has_remedy=any(remedy["applied"] for remedy in _remedies_of(alert)),
            has_later=due_totals(book, later),
        )


@area.action("/alerts/<alert_id>/answer", roles=["operator"], back=show)
def answer(alert_id: str) -> ResponseReturnValue:
    status = next((each for each in STATUSES[1:] if each == typed("status")), None)
    if status is None:
        raise InvalidError(_("Choose Acknowledge or Dismiss."))
    if (reason := typed("reason")) is None:
        raise InvalidError(_("Give a reason."), "reason")
    decide(current_book(), current_user().name, alert_id, status, reason)
    return done(_("Your answer is recorded."), url_for(".show", alert_id=alert_id))


def _links(alert: RaisedAlert) -> Iterator[tuple[str, str, str]]:
    """A bad shoe spoiled every round. Under another rule, the book already owes the right sums."""
    if alert.kind == "shoe":
        span: dict[str, Any] = {k: rounds_query(alert)[k] for k in ("table", "from", "to")}
        yield _("Who was affected"), url_for("console.remedies.preview", **span), "undo"
    elif alert.kind in ("other_rule", "overpayments"):
        yield _("Who was affected"), url_for(".affected", alert_id=alert.id), "cash"


def _remedies_of(alert: RaisedAlert) -> list[AmendmentAnswer]:
    """Those at its table whose span overlaps its own."""
    if alert.table is None:
        return []
    found = amendments.search(current_book(), table=alert.table, spans_only=True, newest_first=True)
    return [
        remedy
        for remedy in found["items"]
        if (start := remedy["from"]) and datetime.fromisoformat(start) < alert.until
        if (end := remedy["to"]) and datetime.fromisoformat(end) > alert.start
    ]


area.menu(later("Alerts"), index, icon="bell", section="oversight", order=10)
