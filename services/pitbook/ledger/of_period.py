"""The ledger over a span of days: wins, each account's movement, and what was posted late."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import Literal, NamedTuple

from pitbook.log.database import Connection, columns_of
from pitbook.log.rows import read_rows, stream_rows
from pitbook_domain.chart import accounts_of, like_pattern
from pitbook_domain.streams import name_of

Dating = Literal["day", "posted_day"]


class DayWin(NamedTuple):
    stream: str
    day: date
    currency: str
    decimals: int
    win: int


class Turnover(NamedTuple):
    """All that has moved on a table's win, drop and variance, both ways. It only grows."""

    stream: str
    day: date
    moved: int


class LaterMove(NamedTuple):
    """What one event did to a table's win, drop and variance of one day."""

    stream: str
    day: date
    seq: int
    currency: str
    decimals: int
    win: int
    drop: int
    variance: int


class AccountMove(NamedTuple):
    day: date
    posted_day: date
    currency: str
    account: str
    decimals: int
    # Debit positive.
    amount: int


_WINS = """
    SELECT stream, day, currency, decimals, sum(credits - debits) AS win FROM ledger_days
    WHERE day BETWEEN %s AND %s AND account LIKE %s GROUP BY stream, day, currency, decimals
"""
_TURNOVER = """
    SELECT stream, day, sum(credits + debits) FROM ledger_days
    WHERE day BETWEEN %s AND %s AND account LIKE ANY(%s) GROUP BY stream, day
"""
_LATER = """
    SELECT stream, day, moved.*
    FROM unnest(%s::text[], %s::date[], %s::bigint[], %s::text[], %s::text[], %s::text[])
        AS since (stream, day, after, of_win, of_drop, of_variance),
    LATERAL (
        SELECT seq, currency, decimals,
               sum(amount * ((credit = of_win)::int - (debit = of_win)::int)) AS win,
               sum(amount * ((credit = of_drop)::int - (debit = of_drop)::int)
                          * (cause = 'drop')::int) AS drop,
               sum(amount * ((credit = of_variance)::int - (debit = of_variance)::int)
                          * (cause = 'count')::int) AS variance
        FROM transfers
        WHERE stream = since.stream AND day = since.day AND seq > after
          AND (of_win IN (debit, credit) OR cause IN ('drop', 'count'))
        GROUP BY seq, currency, decimals
    ) AS moved
    WHERE (win, drop, variance) <> (0, 0, 0)
"""
_MOVES = """
    SELECT day, posted_day, currency, account, decimals, sum(debits - credits) AS amount
    FROM ledger_days WHERE {dated_by} BETWEEN %s AND %s
    GROUP BY day, posted_day, currency, account, decimals
    ORDER BY {dated_by}, day, posted_day, currency COLLATE "C"
"""


def wins_between(connection: Connection, first: date, last: date) -> list[DayWin]:
    return read_rows(connection, DayWin, _WINS, (first, last, like_pattern("win")))


def turnover_between(connection: Connection, first: date, last: date) -> Iterator[Turnover]:
    values = (first, last, [like_pattern("win"), like_pattern("drop"), like_pattern("variance")])
    return map(Turnover._make, connection.execute(_TURNOVER, values).fetchall())


def moves_after(connection: Connection, since: Sequence[tuple[str, date, int]]) -> list[LaterMove]:
    """For each table's stream and day, those of the events past a position."""
    rows = []
    for stream, day, after in since:
        own = accounts_of(name_of(stream))
        rows.append((stream, day, after, own.win, own.drop, own.variance))
    return read_rows(connection, LaterMove, _LATER, columns_of(rows)) if rows else []


def account_moves(
    connection: Connection, first: date, last: date, dated_by: Dating
) -> Iterator[AccountMove]:
    """Those of one day, posting day and currency come together. It needs a transaction."""
    return stream_rows(connection, AccountMove, _MOVES.format(dated_by=dated_by), (first, last))


def first_day(connection: Connection) -> date | None:
    found: date | None = connection.execute("SELECT min(day) FROM ledger_days").fetchall()[0][0]
    return found
