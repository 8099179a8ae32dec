"""Each table's wagers by day. They are summed from its rounds, away from the recording path.

A worker keeps the sums. A reader uses a kept sum only while its fingerprint still fits, and sums
the day itself otherwise, so no answer depends on the worker.
"""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

import msgspec

from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.rounds.stored import read_sheet
from pitbook_domain.odds.edge import ODDS_VERSION
from pitbook_domain.odds.wagers import Wagers

# Settling a round moves its table's win account. An amendment may change only a dealer or a rule.
_DAYS = """
    SELECT stream, day, fingerprint, (
        SELECT wagers FROM wagers_cache AS kept
        WHERE (kept.stream, kept.day, kept.fingerprint) = (days.stream, days.day, days.fingerprint)
    )
    FROM (
        SELECT stream, day, concat_ws(':', %(version)s::int, debits, credits, seq) AS fingerprint
        FROM (
            SELECT stream, day, sum(debits) AS debits, sum(credits) AS credits FROM ledger_days
            WHERE day BETWEEN %(first)s AND %(last)s AND account = stream || ':win'
            AND stream = coalesce(%(stream)s, stream) GROUP BY stream, day
        ) AS won LEFT JOIN (
            SELECT rounds.stream, rounds.day, max(events.seq) AS seq
            FROM events JOIN rounds ON rounds.stream = events.stream AND rounds.round = events.topic
            WHERE events.type = 'round_amended' GROUP BY rounds.stream, rounds.day
        ) AS amended USING (stream, day)
    ) AS days
    ORDER BY day, stream
"""
_ROUNDS = """
    SELECT dealer, rules, currency, sheet FROM rounds
    WHERE stream = %s AND day = %s AND status IN ('settled', 'void')
"""
_KEEP = """
    INSERT INTO wagers_cache (stream, day, fingerprint, wagers) VALUES (%s, %s, %s, %s)
    ON CONFLICT (stream, day) DO UPDATE
    SET fingerprint = excluded.fingerprint, wagers = excluded.wagers
"""


class Shift(NamedTuple):
    """What one dealer dealt under one set of rules, at one table on one day."""

    dealer: str | None
    rules_digest: str
    currency: str
    wagers: Wagers


_read_shifts = msgspec.json.Decoder(list[Shift]).decode


def shifts_between(
    connection: Connection, first_day: date, last_day: date, stream: str | None = None
) -> Iterator[tuple[str, date, Shift]]:
    for table, day, _, kept in _days(connection, first_day, last_day, stream):
        for shift in _read_shifts(kept) if kept else _sum_day(connection, table, day):
            yield table, day, shift


def keep_wagers(book: Book) -> None:
    with book.connection() as connection:
        stale = [row[:2] for row in _days(connection, date.min, date.max, None) if not row[3]]
    for stream, day in stale:
        # One snapshot, so that the sums are those of the fingerprint.
        with book.snapshot() as connection:
            shifts = msgspec.json.encode(_sum_day(connection, stream, day))
            rows = [(*row[:3], shifts) for row in _days(connection, day, day, stream)]
        with book.connection() as connection:
            connection.cursor().executemany(_KEEP, rows)


def _days(
    connection: Connection, first: date, last: date, stream: str | None
) -> list[tuple[str, date, str, bytes | None]]:
    values = {"version": ODDS_VERSION, "first": first, "last": last, "stream": stream}
    return connection.execute(_DAYS, values, prepare=False).fetchall()


def _sum_day(connection: Connection, stream: str, day: date) -> list[Shift]:
    sums: dict[tuple[str | None, str, str], Wagers] = {}
    for dealer, rules, currency, sheet in connection.execute(_ROUNDS, (stream, day), binary=True):
        sums.setdefault((dealer, rules, currency), Wagers()).add(read_sheet(sheet).bets)
    shifts = [Shift(*key, wagers) for key, wagers in sums.items()]
    return sorted(shifts, key=lambda shift: (shift.dealer or "", shift.rules_digest))
