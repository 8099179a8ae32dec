"""Balances, transfers and entries. A balance adds up totals, never a year of transfers."""

from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from pitbook.ledger.answers import Balance, LedgerEntry, Movement, TransferAnswer
from pitbook.ledger.transfers import Entry, Transfer, id_of
from pitbook.log.book import Book
from pitbook.log.database import Connection, columns_of
from pitbook.log.paging import Page, Pager, map_page
from pitbook.rounds.queries import find_beginnings
from pitbook_domain.money import MAX_DECIMALS, Money, Unit
from pitbook_domain.round.view import write_time
from pitbook_domain.streams import TABLE, name_of, table_stream

_SIDES = """
    LATERAL (VALUES ('debit', debit, amount, 0), ('credit', credit, 0, amount))
    AS sides (side, account, debits, credits)
"""
_WIDENED = f"('1e' || {MAX_DECIMALS} - decimals)::numeric"
_IN_ORDER: dict[str, type] = {"stream": str, "day": date, "source": int, "position": int}
_BY_ACCOUNT = Pager({"account": str, "currency": str})
# The last part is an entry's side, and empty for a whole transfer.
_BY_SIDE = Pager({**_IN_ORDER, "side": str}, indexed=3)


@dataclass(frozen=True, kw_only=True)
class LedgerFilter:
    day: date | None = None
    posted_day: date | None = None
    account: str | None = None
    currency: str | None = None
    table: str | None = None
    round: str | None = None
    player: str | None = None

    def values(self) -> dict[str, object]:
        return vars(self) | {"stream": None if self.table is None else table_stream(self.table)}

    def equalities(self, *columns: str) -> str:
        values = self.values()
        return " AND ".join(f"{c} = %({c})s" for c in columns if values[c] is not None) or "true"

    def of_totals(self) -> str:
        return self.equalities("stream", "day", "posted_day", "account", "currency")


class _Totals(NamedTuple):
    account: str
    currency: str
    # The widest among its parts. The sums are at the widest that there can be.
    decimals: int
    debits: int
    credits: int


def balances(
    book: Book, wanted: LedgerFilter, limit: int = 1000, cursor: str | None = None
) -> Page[Balance]:
    """Debit positive. With a day, that day's movement."""
    with book.connection() as connection:
        parts = "ledger_days" if wanted.day or wanted.posted_day else "ledger_totals"
        where, values = wanted.of_totals(), wanted.values()
        if wanted.round is not None or wanted.player is not None:
            of_transfers, values = _of_transfers(connection, wanted)
            parts, where = f"transfers, {_SIDES}", f"{where} AND {of_transfers}"
        query = f"""
            SELECT account, currency, max(decimals) AS decimals,
                   sum(debits * {_WIDENED}) AS debits, sum(credits * {_WIDENED}) AS credits
            FROM {parts} WHERE {where} GROUP BY account, currency
        """
        page = _BY_ACCOUNT.read(connection, _Totals, query, values, limit, cursor)
    return map_page(page, _describe_balance)


def transfers(
    book: Book, wanted: LedgerFilter, limit: int = 100, cursor: str | None = None
) -> Page[TransferAnswer]:
    """By table or cage, then by day, then in order of play."""
    with book.connection() as connection:
        where, values = _of_transfers(connection, wanted)
        query = f"SELECT *, ''::text AS side FROM transfers WHERE {where}"
        page = _BY_SIDE.read(connection, Transfer, query, values, limit, cursor)
    return map_page(page, describe_transfer)


def entries(
    book: Book, wanted: LedgerFilter, limit: int = 100, cursor: str | None = None
) -> Page[LedgerEntry]:
    """Each side of each transfer, in the transfers' order. With an account, that account's side."""
    with book.connection() as connection:
        where, values = _of_transfers(connection, wanted)
        query = f"""
            SELECT * FROM transfers, {_SIDES} WHERE {where} AND {wanted.equalities("account")}
        """
        page = _BY_SIDE.read(connection, Entry, query, values, limit, cursor)
    return map_page(page, _describe_entry)


def describe_transfer(transfer: Transfer) -> TransferAnswer:
    return {
        "id": id_of(transfer),
        **_movement(transfer),
        "debit": transfer.debit,
        "credit": transfer.credit,
    }


def _of_transfers(connection: Connection, wanted: LedgerFilter) -> tuple[str, dict[str, object]]:
    """A condition on `transfers`, which always tells their one index where to look."""
    where = [wanted.equalities("stream", "day", "posted_day", "currency", "round", "player")]
    values = wanted.values()
    if wanted.round is not None:
        began = find_beginnings(connection, wanted.round, wanted.table)
        values |= dict(zip("abc", columns_of(began) or ([], [], []), strict=True))
        sources = "SELECT * FROM unnest(%(a)s::text[], %(b)s::date[], %(c)s::bigint[])"
        where.append(f"(stream, day, source) IN ({sources})")
    elif wanted.player is not None:
        played = wanted.equalities("player", "stream", "day")
        where.append(f"(stream, day) IN (SELECT stream, day FROM ledger_players WHERE {played})")
    elif wanted.day or wanted.posted_day or wanted.account or wanted.currency:
        for column in ("stream", "day"):
            known = f"SELECT DISTINCT {column} FROM ledger_days WHERE {wanted.of_totals()}"
            where.append(f"{column} = ANY(ARRAY({known}))")
    if wanted.account is not None:
        where.append("%(account)s IN (debit, credit)")
    return " AND ".join(where), values


def _movement(transfer: Transfer | Entry) -> Movement:
    is_table = transfer.stream.startswith(TABLE)
    return {
        "table": name_of(transfer.stream) if is_table else None,
        "cage": None if is_table else name_of(transfer.stream),
        "round": transfer.round,
        "event": transfer.event,
        "cause": transfer.cause,
        "amount": Unit(transfer.currency, transfer.decimals).write(transfer.amount),
        "currency": transfer.currency,
        "day": transfer.day.isoformat(),
        "posted_day": transfer.posted_day.isoformat(),
        "at": write_time(transfer.at),
        "box": transfer.box,
        "player": transfer.player,
    }


def _describe_entry(entry: Entry) -> LedgerEntry:
    return {
        "transfer": id_of(entry),
        "account": entry.account,
        "side": entry.side,
        **_movement(entry),
    }


def _describe_balance(totals: _Totals) -> Balance:
    def written(amount: int) -> str:
        return str(Money(amount, Unit(totals.currency, MAX_DECIMALS)).at(totals.decimals))

    return {
        "account": totals.account,
        "currency": totals.currency,
        "balance": written(totals.debits - totals.credits),
        "debits": written(totals.debits),
        "credits": written(totals.credits),
    }
