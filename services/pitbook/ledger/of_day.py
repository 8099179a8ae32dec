"""The ledger as of one gaming day: wins, to date too, and every account's balance."""

from collections.abc import Iterator
from datetime import date
from itertools import groupby
from typing import NamedTuple

from pitbook.log.database import Connection
from pitbook.log.rows import read_rows, stream_rows
from pitbook_domain.chart import like_pattern
from pitbook_domain.money import Money, Unit, sum_by_currency


class TableWins(NamedTuple):
    stream: str
    currency: str
    decimals: int
    day: int
    month: int
    year: int


class AccountDay(NamedTuple):
    account: str
    currency: str
    debit: Money
    credit: Money
    balance_to_date: Money


class _AccountAtScale(NamedTuple):
    account: str
    currency: str
    decimals: int
    debit: int
    credit: int
    balance_to_date: int


_TABLE_WINS = """
    SELECT stream, currency, decimals, sum(credits - debits) AS year,
           coalesce(sum(credits - debits) FILTER (WHERE day >= %(month)s), 0) AS month,
           coalesce(sum(credits - debits) FILTER (WHERE day = %(day)s), 0) AS day
    FROM ledger_days WHERE day BETWEEN %(year)s AND %(day)s AND account LIKE %(win)s
    GROUP BY stream, currency, decimals
"""
_DAILY_WINS = """
    SELECT day, currency, decimals, sum(credits - debits) FROM ledger_days
    WHERE day BETWEEN %s AND %s AND account LIKE %s GROUP BY day, currency, decimals
"""
_ACCOUNTS = """
    SELECT account, currency, decimals, sum(debits - credits) AS balance_to_date,
           coalesce(sum(debits) FILTER (WHERE day = %(day)s), 0) AS debit,
           coalesce(sum(credits) FILTER (WHERE day = %(day)s), 0) AS credit
    FROM ledger_days WHERE day <= %(day)s GROUP BY account, currency, decimals
    ORDER BY currency COLLATE "C", account
"""
_AS_TEXT = """
    SELECT string_agg(ROW(stream, day, posted_day, account, currency, debits, credits)::text, '/'
                      ORDER BY stream, posted_day, account, currency, decimals)
    FROM ledger_days WHERE day = %s
"""


def table_wins(connection: Connection, day: date) -> list[TableWins]:
    """For each table that has played this year, in its minor units."""
    since = {"day": day, "month": day.replace(day=1), "year": day.replace(month=1, day=1)}
    return read_rows(connection, TableWins, _TABLE_WINS, {**since, "win": like_pattern("win")})


def daily_wins(connection: Connection, first: date, last: date) -> dict[date, dict[str, Money]]:
    """By day, then by currency."""
    wins: dict[date, list[Money]] = {}
    found = connection.execute(_DAILY_WINS, (first, last, like_pattern("win")))
    for day, currency, decimals, win in found:
        wins.setdefault(day, []).append(Money(win, Unit(currency, decimals)))
    return {day: sum_by_currency(parts) for day, parts in wins.items()}


def trial_balance(connection: Connection, day: date) -> Iterator[AccountDay]:
    """By currency and account, leaving out those that neither moved that day nor hold anything."""
    rows = stream_rows(connection, _AccountAtScale, _ACCOUNTS, {"day": day})
    for (account, currency), scales in groupby(rows, lambda row: (row.account, row.currency)):
        debit = credit = to_date = Money(0, Unit(currency, 0))
        for row in scales:
            unit = Unit(currency, row.decimals)
            debit += Money(row.debit, unit)
            credit += Money(row.credit, unit)
            to_date += Money(row.balance_to_date, unit)
        if debit or credit or to_date:
            yield AccountDay(account, currency, debit, credit, to_date)


def movements_as_text(connection: Connection, day: date) -> str | None:
    """Issued reports hold a digest of this text, so its form never changes."""
    text: str | None = connection.execute(_AS_TEXT, (day,)).fetchall()[0][0]
    return text
