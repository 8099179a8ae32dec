"""Balances and transfers. A balance adds up each stream's totals, never a year of transfers."""

from dataclasses import dataclass
from datetime import date
from typing import Any

from pitbook.ledger.transfers import Transfer
from pitbook.log.book import Book
from pitbook.web.paging import Page, page_of, read_cursor
from pitbook_domain.money import write_amount
from pitbook_domain.round.view import write_time
from pitbook_domain.streams import TABLE, name_of, table_stream

_OF_ROUND = """
    (stream, day, source) IN (
        SELECT stream, day, seq FROM rounds WHERE round = %(round)s AND stream = ANY(ARRAY(
            SELECT stream FROM tables WHERE %(stream)s::text IS NULL OR stream = %(stream)s
        ))
    ) AND round = %(round)s
"""
_ROUND_TOTALS = f"""(
    SELECT stream, day, posted_day, currency, side.* FROM transfers,
    LATERAL (VALUES (debit, amount, 0), (credit, 0, amount)) AS side (account, debits, credits)
    WHERE {_OF_ROUND}
) AS of_round"""
_ORDER = "stream, day, source, position, coalesce(key, '')"


@dataclass(frozen=True, kw_only=True)
class LedgerFilter:
    day: date | None = None
    posted_day: date | None = None
    account: str | None = None
    currency: str | None = None
    table: str | None = None
    round: str | None = None

    def values(self) -> dict[str, Any]:
        return vars(self) | {"stream": None if self.table is None else table_stream(self.table)}

    def equalities(self, *columns: str) -> str:
        values = self.values()
        return " AND ".join(f"{c} = %({c})s" for c in columns if values[c] is not None) or "true"

    def of_totals(self) -> str:
        return self.equalities("stream", "day", "posted_day", "account", "currency")


def balances(
    book: Book, wanted: LedgerFilter, limit: int = 1000, cursor: str | None = None
) -> Page:
    """Debit positive. With a day, that day's movement."""
    after = read_cursor(cursor, tuple[str, str]) if cursor else ("", "")
    query = f"""
        SELECT account, currency, sum(debits), sum(credits)
        FROM {_totals_for(wanted)}
        WHERE {wanted.of_totals()} AND (account, currency) > (%(a)s, %(b)s)
        GROUP BY account, currency ORDER BY account, currency LIMIT {limit + 1:d}
    """
    with book.connection() as connection:
        values = wanted.values() | {"a": after[0], "b": after[1]}
        rows = connection.execute(query, values).fetchall()
    return page_of(rows, limit, key=lambda row: row[:2], show=_describe_balance)


def transfers(
    book: Book, wanted: LedgerFilter, limit: int = 100, cursor: str | None = None
) -> Page:
    """By table or cage, then by day, then in order of play."""
    where, values = [wanted.equalities("stream", "day", "posted_day", "currency")], wanted.values()
    if wanted.round is not None:
        where.append(_OF_ROUND)
    elif wanted.day or wanted.posted_day or wanted.account or wanted.currency:
        # The totals know which streams and days to look in.
        for column in ("stream", "day"):
            known = f"SELECT DISTINCT {column} FROM ledger_days WHERE {wanted.of_totals()}"
            where.append(f"{column} = ANY(ARRAY({known}))")
    if wanted.account is not None:
        where.append("%(account)s IN (debit, credit)")
    if cursor is not None:
        after = read_cursor(cursor, tuple[str, date, int, int, str])
        values |= dict(zip("abcde", after, strict=True))
        where.append("(stream, day, source) >= (%(a)s, %(b)s, %(c)s)")
        where.append(f"({_ORDER}) > (%(a)s, %(b)s, %(c)s, %(d)s, %(e)s)")
    query = f"""
        SELECT {", ".join(Transfer._fields)} FROM transfers WHERE {" AND ".join(where)}
        ORDER BY {_ORDER} LIMIT {limit + 1:d}
    """
    with book.connection() as connection:
        rows = list(map(Transfer._make, connection.execute(query, values, prepare=False)))
    return page_of(rows, limit, key=lambda t: (*t[:4], t.key or ""), show=describe_transfer)


def describe_transfer(transfer: Transfer) -> dict[str, Any]:
    is_table = transfer.stream.startswith(TABLE)
    return {
        "table": name_of(transfer.stream) if is_table else None,
        "cage": None if is_table else name_of(transfer.stream),
        "round": transfer.round,
        "event": transfer.event,
        "cause": transfer.cause,
        "debit": transfer.debit,
        "credit": transfer.credit,
        "amount": write_amount(transfer.amount, transfer.currency),
        "currency": transfer.currency,
        "day": transfer.day.isoformat(),
        "posted_day": transfer.posted_day.isoformat(),
        "at": write_time(transfer.at),
        "box": transfer.box,
        "player": transfer.player,
    }


def _totals_for(wanted: LedgerFilter) -> str:
    if wanted.round is not None:
        return _ROUND_TOTALS
    return "ledger_days" if wanted.day or wanted.posted_day else "ledger_totals"


def _describe_balance(row: tuple[Any, ...]) -> dict[str, str]:
    account, currency, debits, credits = row
    return {
        "account": account,
        "currency": currency,
        "balance": write_amount(debits - credits, currency),
        "debits": write_amount(debits, currency),
        "credits": write_amount(credits, currency),
    }
