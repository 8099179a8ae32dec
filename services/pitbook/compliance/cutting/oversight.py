"""What staff and the watch made of a day: its disputes, reconciliations and alerts."""

from collections.abc import Iterator
from datetime import date, datetime
from typing import Any

from pitbook.alerts.queries import alerts_between
from pitbook.alerts.view import show_alert
from pitbook.cashier.reconciliation import queries as reconciliations
from pitbook.compliance.cutting.rows import row_of, streamed
from pitbook.compliance.document import sections
from pitbook.compliance.document.sections import Row, Section
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook_domain.money import minor

# A dispute about the day's play is shown as it stands. Any other is shown as it stood when the
# day ended, so that resolving it later restates one report and not every one since.
_DISPUTES = """
    SELECT id, "table", round, player, dealer, currency, amount, opened_at, opened_day,
           CASE WHEN resolved_at < seen THEN outcome END AS outcome,
           CASE WHEN resolved_at < seen THEN fault END AS fault,
           ARRAY(
               SELECT convert_from(proposal, 'UTF8')::json ->> 'difference' FROM amendments
               WHERE dispute = disputes.id AND status = 'approved' AND decided_at < seen
               AND convert_from(proposal, 'UTF8')::json ->> 'currency' = disputes.currency
           ) AS costs
    FROM disputes,
         LATERAL (SELECT CASE WHEN day = %(day)s THEN 'infinity' ELSE %(end)s END) AS _ (seen)
    WHERE day = %(day)s
       OR opened_day <= %(day)s AND (resolved_at IS NULL OR resolved_at >= %(start)s)
"""


def short_sections(
    book: Book, connection: Connection, day: date
) -> list[tuple[Section, list[Row]]]:
    start, end = book.calendar.start_of(day), book.calendar.end_of(day)
    statements = _standing_reconciliations(connection, day)
    totals = [total | {"reconciliation": r["id"]} for r in statements for total in r["totals"]]
    found = {
        sections.DISPUTES.name: list(_disputes(connection, day, start, end)),
        sections.RECONCILIATIONS.name: statements,
        sections.RECONCILIATION_TOTALS.name: totals,
        sections.ALERTS.name: list(_alerts(connection, start, end)),
    }
    shown = [(sections.SECTIONS[name], rows) for name, rows in found.items()]
    return [
        (section, sorted((row_of(section, row) for row in rows), key=section.key_of))
        for section, rows in shown
    ]


def breaks(connection: Connection, day: date) -> Iterator[Row]:
    """Those not resolved."""
    for name in sorted(each["id"] for each in _standing_reconciliations(connection, day)):
        for found in reconciliations.breaks_of(connection, name, resolved=False):
            yield row_of(sections.BREAKS, found | {"reconciliation": name})


def _standing_reconciliations(connection: Connection, day: date) -> list[dict[str, Any]]:
    return [each for each in reconciliations.of_day(connection, day) if not each["superseded_by"]]


def _disputes(
    connection: Connection, day: date, start: datetime, end: datetime
) -> Iterator[dict[str, Any]]:
    for row in streamed(connection, _DISPUTES, {"day": day, "start": start, "end": end}):
        yield row | {
            "status": "resolved" if row["outcome"] else "open",
            "age_days": max((day - row["opened_day"]).days, 0),
            "cost": sum(minor(cost) for cost in row["costs"] if cost),
        }


def _alerts(connection: Connection, start: datetime, end: datetime) -> Iterator[dict[str, Any]]:
    for alert in alerts_between(connection, start, end):
        yield show_alert(alert) | {"message_fr": alert.message("fr")}
