"""Finding alerts."""

import re
from collections import Counter
from datetime import datetime
from typing import Any, NamedTuple

import msgspec

from pitbook.alerts.raised import RaisedAlert
from pitbook.alerts.scales import with_scales
from pitbook.errors import NotFoundError
from pitbook.log.blobs import read_texts
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.log.paging import Page, Pager, map_page
from pitbook.log.rows import columns, read_rows
from pitbook.rounds.played import latest_sheets
from pitbook_domain.alerts.alert import Alert
from pitbook_domain.alerts.played import cards_shown
from pitbook_domain.cards import RANKS
from pitbook_domain.errors import Message, quoted

CHARTED_ROUNDS = 5000

_ID = re.compile(r"AL-([1-9][0-9]{0,8})")
_BY_NUMBER = Pager({"number": int})
_FILTERS = {
    "status": "status = %s",
    "since": "last_at >= %s",
    "until": "first_at < %s",
    **{name: f"detected->>'{name}' = %s" for name in ("kind", "table", "dealer", "player")},
}


class _Row(NamedTuple):
    number: int
    # The fields of an `Alert`.
    detected: dict[str, Any]
    raised_at: datetime
    status: str
    decided_by: str | None
    decided_at: datetime | None
    reason_digest: str | None


_SELECT = f"SELECT {columns(_Row)} FROM alerts"


def find_alerts(
    book: Book, limit: int = 100, cursor: str | None = None, **wanted: object
) -> Page[RaisedAlert]:
    """The newest first. `wanted` has the names in `_FILTERS`."""
    given = {name: value for name, value in wanted.items() if value is not None}
    query = f"{_SELECT} WHERE {' AND '.join(_FILTERS[name] for name in given) or 'true'}"
    with book.connection() as connection:
        page = _BY_NUMBER.read(
            connection, _Row, query, list(given.values()), limit, cursor, descending=True
        )
        return map_page(page, lambda row: _alert_of(connection, row))


def open_alerts(connection: Connection, limit: int = 20) -> list[RaisedAlert]:
    return _read(connection, "status = 'open' ORDER BY number DESC LIMIT %s", limit)


def alerts_between(connection: Connection, start: datetime, end: datetime) -> list[RaisedAlert]:
    """Those whose evidence overlaps a span, the oldest first."""
    return _read(connection, "last_at >= %s AND first_at < %s ORDER BY number", start, end)


def alerts_naming(connection: Connection, players: list[str]) -> list[RaisedAlert]:
    return _read(connection, "detected->>'player' = ANY(%s) ORDER BY number", players)


def count_by_status(connection: Connection) -> dict[str, int]:
    found = connection.execute("SELECT status, count(*) FROM alerts GROUP BY status")
    return dict(found.fetchall())


def get_alert(connection: Connection, alert_id: str) -> RaisedAlert:
    match = _ID.fullmatch(alert_id)
    found = _read(connection, "number = %s", int(match[1])) if match else []
    if not found:
        raise no_such_alert(alert_id)
    return found[0]


def no_such_alert(alert_id: str) -> NotFoundError:
    return NotFoundError(Message("There is no alert {alert}.", alert=quoted(alert_id)))


def alert_covering(connection: Connection, lead: Alert) -> RaisedAlert | None:
    """The latest that was raised on the same subject, and whose evidence overlaps this one's."""
    where = "subject = %s AND last_at >= %s AND first_at <= %s ORDER BY number DESC LIMIT 1"
    return next(iter(_read(connection, where, lead.subject, lead.start, lead.end)), None)


def reasons_of(connection: Connection, alerts: list[RaisedAlert]) -> dict[str, str]:
    """By alert id. One that was redacted is left out."""
    digests = {alert.id: alert.reason_digest for alert in alerts if alert.reason_digest}
    texts = read_texts(connection, digests.values())
    return {alert_id: texts[digest] for alert_id, digest in digests.items() if digest in texts}


def ranks_dealt(connection: Connection, alert: RaisedAlert) -> dict[str, int]:
    """How often each rank came out in an alert's rounds, or in its latest if they are many."""
    sheets = latest_sheets(connection, alert.rounds, CHARTED_ROUNDS)
    ranks = Counter(card[0] for sheet in sheets for card in cards_shown(sheet))
    return {rank: ranks[rank] for rank in RANKS}


def _read(connection: Connection, where: str, *values: object) -> list[RaisedAlert]:
    rows = read_rows(connection, _Row, f"{_SELECT} WHERE {where}", values)
    return [_alert_of(connection, row) for row in rows]


def _alert_of(connection: Connection, row: _Row) -> RaisedAlert:
    alert = msgspec.convert(row.detected | row._asdict(), RaisedAlert)
    tables = [alert.table] if alert.table else []
    alert.decimals = with_scales(connection, alert.amounts, alert.decimals, tables)
    return alert
