"""Each table's wagers by day. They are summed from its rounds, away from the recording path.

A worker keeps the sums. A reader uses a kept sum only while its day's mark has not moved, and sums
the day itself otherwise, so no answer depends on the worker.
"""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

import msgspec

from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.log.rows import read_rows
from pitbook.rounds.day_marks import DayMark, marks_between
from pitbook.rounds.decided import decided_rounds
from pitbook_domain.odds.edge import ODDS_VERSION
from pitbook_domain.odds.wagers import Wagers
from pitbook_domain.streams import TABLE

# Raise it when `Wagers` gains a sum.
_SUMS_VERSION = 2
_KEPT = """
    SELECT stream, day, fingerprint AS made_from, wagers FROM wagers_cache
    WHERE day BETWEEN %s AND %s AND stream = coalesce(%s, stream)
"""
_KEEP = """
    INSERT INTO wagers_cache (stream, day, fingerprint, wagers) VALUES (%s, %s, %s, %s)
    ON CONFLICT (stream, day) DO UPDATE
    SET fingerprint = excluded.fingerprint, wagers = excluded.wagers
"""


class Shift(NamedTuple):
    """What one dealer dealt under one set of rules, at one table on one day, in one currency."""

    dealer: str | None
    rules_digest: str
    currency: str
    wagers: Wagers
    # Given where the currency is not the table's own.
    decimals: int | None = None


class _KeptSums(NamedTuple):
    stream: str
    day: date
    made_from: str
    wagers: bytes


_read_shifts = msgspec.json.Decoder(list[Shift]).decode


def shifts_between(
    connection: Connection, first_day: date, last_day: date, stream: str | None = None
) -> Iterator[tuple[str, date, Shift]]:
    for mark, kept in _days(connection, first_day, last_day, stream):
        for shift in _read_shifts(kept) if kept else _sum_day(connection, mark):
            yield mark.stream, mark.day, shift


def keep_wagers(book: Book) -> None:
    with book.connection() as connection:
        stale = [mark for mark, kept in _days(connection, date.min, date.max, None) if not kept]
    for stream, day, _, _ in stale:
        # One snapshot, so that the sums are those of the mark.
        with book.snapshot() as connection:
            rows = [
                (stream, day, _made_from(mark), msgspec.json.encode(_sum_day(connection, mark)))
                for mark in marks_between(connection, day, day, stream)
            ]
        with book.connection() as connection:
            connection.cursor().executemany(_KEEP, rows)


def _days(
    connection: Connection, first: date, last: date, stream: str | None
) -> list[tuple[DayMark, bytes | None]]:
    """Each table's days, with their kept sums where those still stand."""
    rows = read_rows(connection, _KeptSums, _KEPT, [first, last, stream])
    kept = {(row.stream, row.day, row.made_from): row.wagers for row in rows}
    return [
        (mark, kept.get((mark.stream, mark.day, _made_from(mark))))
        for mark in marks_between(connection, first, last, stream)
        if mark.stream.startswith(TABLE)
    ]


def _made_from(mark: DayMark) -> str:
    return f"{ODDS_VERSION}.{_SUMS_VERSION}:{mark.last_seq}"


def _sum_day(connection: Connection, mark: DayMark) -> list[Shift]:
    sums: dict[tuple[str | None, str, str, int | None], Wagers] = defaultdict(Wagers)
    for round in decided_rounds(connection, mark.stream, mark.day):
        wagers = sums[round.dealer, round.rules_digest, round.currency, round.decimals]
        wagers.add(round.bets, common=round.common)
    shifts = [Shift(*key[:3], wagers, key[3]) for key, wagers in sums.items()]
    return sorted(shifts, key=lambda s: (s.dealer or "", s.rules_digest, s.currency))
