"""What a version stood on, kept so that the next can say what has happened since."""

from collections.abc import Iterator
from datetime import date
from decimal import Decimal

from msgspec import Struct

from pitbook.compliance.cutting.ledger import DAYS_WATCHED, DailyWins, daily_wins
from pitbook.compliance.document.comparison import Cause
from pitbook.compliance.document.report import Report
from pitbook.compliance.document.sections import (
    EARLIER_DAYS_CHANGED,
    EXCEPTIONS,
    TABLES,
    Row,
)
from pitbook.log.database import Connection
from pitbook_domain.money import write_amount
from pitbook_domain.streams import name_of

# Enough rounds of one table to meet each kind of cause, where a whole day has arrived since.
_ROUNDS_EXAMINED = 2000
_COUNTED = ("closer", "drop")
_SINCE = f"""
    SELECT DISTINCT type FROM (
        SELECT round FROM rounds WHERE stream = %(stream)s AND day = %(day)s AND last_seq > %(mark)s
        ORDER BY seq LIMIT {_ROUNDS_EXAMINED}
    ) AS moved, LATERAL (
        SELECT type FROM events
        WHERE stream = %(stream)s AND topic = moved.round AND seq > %(mark)s AND seq <= %(last)s
        OFFSET 0
    ) AS since
    UNION SELECT type FROM events
    WHERE stream = %(stream)s AND topic IS NULL AND seq > %(mark)s AND seq <= %(last)s
      AND type IN ('table_opened', 'chips_bought', 'chips_cashed', 'fill_received', 'credit_sent')
      AND position(convert_to('"gaming_day":"' || %(day)s || '"', 'UTF8') IN body) > 0
"""


class Basis(Struct):
    day: date
    # For each table and cage, the position of its last event of the day.
    marks: dict[str, int]
    wins: DailyWins


def basis_of(connection: Connection, day: date) -> Basis:
    marks = connection.execute("SELECT stream, last_seq FROM day_marks WHERE day = %s", (day,))
    return Basis(day, dict(marks.fetchall()), daily_wins(connection, day))


def earlier_days_changed(then: Basis, now: Basis) -> Iterator[Row]:
    """The days before this one whose win is no longer what an earlier report counted."""
    first = (now.day - DAYS_WATCHED).isoformat()
    for day in sorted({*then.wins, *now.wins}):
        if first <= day <= then.day.isoformat() and day < now.day.isoformat():
            was, stands = then.wins.get(day, {}), now.wins.get(day, {})
            for currency in sorted({*was, *stands}):
                before, after = (w.get(currency, write_amount(0, currency)) for w in (was, stands))
                if before != after:
                    yield EARLIER_DAYS_CHANGED.row(
                        day=day,
                        currency=currency,
                        win_before=before,
                        win_after=after,
                        difference=f"{Decimal(after) - Decimal(before):f}",
                    )


def causes_since(
    connection: Connection, old: Report, then: Basis, new: Report, now: Basis
) -> list[Cause]:
    currencies = {row["table"]: row["currency"] for row in new.rows(TABLES)}
    causes = [*_amendments(old, new), *_counts(old, new)]
    for stream, last in sorted(now.marks.items()):
        if last > (mark := then.marks.get(stream, 0)):
            where = {"stream": stream, "day": now.day, "mark": mark, "last": last}
            types = {kind for (kind,) in connection.execute(_SINCE, where)} - {"round_amended"}
            codes = {"payout" if kind == "cashier_paid" else "late_events" for kind in types}
            table = name_of(stream)
            causes += [Cause(code, table, currencies.get(table)) for code in codes]
    return causes


def _amendments(old: Report, new: Report) -> list[Cause]:
    # A mass refund goes a round at a time, so one amendment may move several versions.
    known = {(row["amendment"], row["round"]) for row in old.rows(EXCEPTIONS) if row["amendment"]}
    fresh = {
        Cause("amendment", row["table"], row["currency"], row["amendment"], row["message"]): None
        for row in new.rows(EXCEPTIONS)
        if row["amendment"] and (row["amendment"], row["round"]) not in known
    }
    return list(fresh)


def _counts(old: Report, new: Report) -> Iterator[Cause]:
    """A closer or a drop that has moved, other than by an amendment."""
    stood = {(row["table"], name, row[name]) for row in old.rows(TABLES) for name in _COUNTED}
    stood |= {
        (row["table"], name, row["after"][name])
        for row in new.rows(EXCEPTIONS)
        for name in _COUNTED
        if name in (row["after"] or ())
    }
    for row in new.rows(TABLES):
        if any(row[name] and (row["table"], name, row[name]) not in stood for name in _COUNTED):
            yield Cause("count", row["table"], row["currency"])
