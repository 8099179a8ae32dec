"""What the ledger says of a day: each table's win, to date too, and the trial balance."""

from collections.abc import Iterator
from datetime import date, timedelta
from typing import NamedTuple

from pitbook.compliance.cutting.rows import row_of, streamed
from pitbook.compliance.document.sections import MONTH, TRIAL_BALANCE, Row
from pitbook.log.database import Connection
from pitbook_domain.money import write_amount
from pitbook_domain.streams import name_of

# A year and some, so that January's reports still tell of changes to December.
DAYS_WATCHED = timedelta(days=400)

# By day, then by currency.
DailyWins = dict[str, dict[str, str]]

_IS_WIN = "account = stream || ':win'"
_TABLE_WINS = f"""
    SELECT stream, currency, coalesce(sum(credits - debits) FILTER (WHERE day = %(day)s), 0),
           coalesce(sum(credits - debits) FILTER (WHERE day >= %(month)s), 0), sum(credits - debits)
    FROM ledger_days WHERE day BETWEEN %(year)s AND %(day)s AND {_IS_WIN} GROUP BY stream, currency
"""
_DAILY_WINS = f"""
    SELECT day, currency, sum(credits - debits) FROM ledger_days
    WHERE day BETWEEN %s AND %s AND {_IS_WIN} GROUP BY day, currency
"""
_TRIAL_BALANCE = """
    SELECT *, debit - credit AS balance FROM (
        SELECT account, currency, sum(debits - credits) AS balance_to_date,
               coalesce(sum(debits) FILTER (WHERE day = %(day)s), 0) AS debit,
               coalesce(sum(credits) FILTER (WHERE day = %(day)s), 0) AS credit
        FROM ledger_days WHERE day <= %(day)s GROUP BY account, currency
    ) AS totals
    WHERE (debit, credit, balance_to_date) <> (0, 0, 0) ORDER BY currency COLLATE "C", account
"""


class Wins(NamedTuple):
    day: int = 0
    month: int = 0
    year: int = 0


def table_wins(connection: Connection, day: date) -> dict[tuple[str, str], Wins]:
    """By table and currency, for each table that has played this year."""
    since = {"day": day, "month": day.replace(day=1), "year": day.replace(month=1, day=1)}
    return {
        (name_of(stream), currency): Wins(*wins)
        for stream, currency, *wins in connection.execute(_TABLE_WINS, since)
    }


def daily_wins(connection: Connection, day: date) -> DailyWins:
    wins: DailyWins = {}
    for each, currency, win in connection.execute(_DAILY_WINS, (day - DAYS_WATCHED, day)):
        wins.setdefault(each.isoformat(), {})[currency] = write_amount(win, currency)
    return wins


def month_rows(wins: DailyWins, day: date) -> list[Row]:
    rows = [
        MONTH.row(day=each, currency=currency, win=win)
        for each, by_currency in wins.items()
        if each >= day.replace(day=1).isoformat()
        for currency, win in by_currency.items()
    ]
    return sorted(rows, key=MONTH.key_of)


def trial_balance(connection: Connection, day: date) -> Iterator[Row]:
    return (
        row_of(TRIAL_BALANCE, row) for row in streamed(connection, _TRIAL_BALANCE, {"day": day})
    )
