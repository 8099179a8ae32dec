"""Finding alerts."""

import re
from collections import Counter
from datetime import datetime

from pitbook.alerts.alert import Alert
from pitbook.alerts.projection import read_lead
from pitbook.errors import NotFoundError
from pitbook.log.blobs import read_texts
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.rounds.stored import read_sheet
from pitbook.web.paging import Page, page_of, read_cursor
from pitbook_domain.cards import RANKS
from pitbook_domain.errors import quoted
from pitbook_domain.watch.lead import Lead
from pitbook_domain.watch.played import cards_shown

CHARTED_ROUNDS = 5000

_ID = re.compile(r"AL-([1-9][0-9]{0,8})")
_SELECT = """
    SELECT number, lead, raised_at, status, decided_by, decided_at, reason_digest FROM alerts
"""
_FILTERS = {
    "status": "status = %s",
    "since": "last_at >= %s",
    "until": "first_at < %s",
    "before": "number < %s",
    **{name: f"lead->>'{name}' = %s" for name in ("kind", "table", "dealer", "player")},
}


def find_alerts(book: Book, limit: int = 100, cursor: str | None = None, **wanted: object) -> Page:
    """A page of `Alert`s, the newest first. `wanted` has the names in `_FILTERS`."""
    (wanted["before"],) = read_cursor(cursor, tuple[int]) if cursor else (None,)
    with book.connection() as connection:
        found = _matching(connection, limit + 1, **wanted)
    return page_of(found, limit, key=lambda alert: (alert.number,), show=lambda alert: alert)


def open_alerts(connection: Connection, limit: int = 20) -> list[Alert]:
    return _matching(connection, limit, status="open")


def alerts_between(connection: Connection, start: datetime, end: datetime) -> list[Alert]:
    """Those whose evidence overlaps a span, the oldest first."""
    return _matching(connection, None, since=start, until=end)[::-1]


def count_by_status(connection: Connection) -> dict[str, int]:
    found = connection.execute("SELECT status, count(*) FROM alerts GROUP BY status")
    return dict(found.fetchall())


def get_alert(connection: Connection, alert_id: str) -> Alert:
    match = _ID.fullmatch(alert_id)
    found = _read(connection, "number = %s", int(match[1])) if match else []
    if not found:
        raise NotFoundError(f"There is no alert {quoted(alert_id)}.")
    return found[0]


def alert_covering(connection: Connection, lead: Lead) -> Alert | None:
    """The latest alert on a lead's subject whose evidence overlaps the lead's."""
    where = "subject = %s AND last_at >= %s AND first_at <= %s ORDER BY number DESC LIMIT 1"
    return next(iter(_read(connection, where, lead.subject, lead.start, lead.end)), None)


def reasons_of(connection: Connection, alerts: list[Alert]) -> dict[str, str]:
    """By alert id. One that was redacted is left out."""
    digests = {alert.id: alert.reason_digest for alert in alerts if alert.reason_digest}
    texts = read_texts(connection, digests.values())
    return {alert_id: texts[digest] for alert_id, digest in digests.items() if digest in texts}


def ranks_dealt(connection: Connection, alert: Alert) -> dict[str, int]:
    """How often each rank came out in an alert's rounds, or in its latest if they are many."""
    where, values = alert.rounds.where()
    found = connection.execute(
        f"""
        SELECT sheet FROM rounds WHERE {where} AND status <> 'open'
        ORDER BY day DESC, at DESC LIMIT {CHARTED_ROUNDS}
        """,
        values,
    )
    ranks = Counter(card[0] for (sheet,) in found for card in cards_shown(read_sheet(sheet)))
    return {rank: ranks[rank] for rank in RANKS}


def _matching(connection: Connection, limit: int | None, **wanted: object) -> list[Alert]:
    given = {name: value for name, value in wanted.items() if value is not None}
    where = " AND ".join(_FILTERS[name] for name in given) or "true"
    return _read(connection, f"{where} ORDER BY number DESC LIMIT %s", *given.values(), limit)


def _read(connection: Connection, where: str, *values: object) -> list[Alert]:
    found = connection.execute(f"{_SELECT} WHERE {where}", values)
    return [Alert(number, read_lead(lead), *rest) for number, lead, *rest in found]
