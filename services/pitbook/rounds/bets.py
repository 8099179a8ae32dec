"""Finding bets in the projections: to list them, to sum what is due, and to match a statement."""

from collections.abc import Iterable, Iterator
from datetime import date, datetime
from typing import Any, NamedTuple

import msgspec

from pitbook.log.database import Connection, columns_of
from pitbook.log.paging import Page, Pager
from pitbook.log.rows import read_rows, stream_rows
from pitbook.rounds.queries import RoundFilter
from pitbook.rounds.stored import SHEET, read_sheet
from pitbook.rounds.sums import BET_UNIT
from pitbook_domain.matching import BookBet, BookRound
from pitbook_domain.round.view import Sheet
from pitbook_domain.streams import name_of, table_stream

_BETS = """
    bets JOIN rounds
    ON rounds.stream = bets.stream AND rounds.round = bets.round AND rounds.day = bets.day
"""
_BY_TIME = Pager(
    {"day": date, "at": datetime, "stream": str, "seq": int, "position": int}, indexed=2
)
# A row for each round, so that Postgres sorts the day's rounds and never its million bets.
_EXPECTED = "box, player, coalesce(owed - paid + paid_by_cashier, 0)"
_OF_THE_ROUND = "FROM bets WHERE (bets.stream, bets.round) = (rounds.stream, rounds.round)"
_TO_MATCH = f"""
    SELECT stream, round, currency, decimals, status IN ('settled', 'void') AS decided, (
        SELECT coalesce(json_agg(json_build_array({_EXPECTED}) ORDER BY position)::text, '[]')
        {_OF_THE_ROUND} AND bets.currency IS NULL
    ) AS bets, CASE WHEN currencies IS NOT NULL THEN (
        SELECT json_agg(json_build_array(currency, decimals, bets) ORDER BY currency)::text FROM (
            SELECT currency, decimals,
                   json_agg(json_build_array({_EXPECTED}) ORDER BY position) AS bets
            {_OF_THE_ROUND} AND bets.currency IS NOT NULL GROUP BY currency, decimals
        ) AS others
    ) END AS others
    FROM rounds WHERE {{}} ORDER BY at, stream, round
"""
_SHEETS = f"""
    SELECT stream, round, {SHEET} FROM rounds
    WHERE (stream, round) IN (SELECT * FROM unnest(%s::text[], %s::text[]))
"""
_read_bets = msgspec.json.Decoder(list[BookBet]).decode
_read_others = msgspec.json.Decoder(list[tuple[str, int, list[BookBet]]]).decode


class BetRow(NamedTuple):
    stream: str
    round: str
    day: date
    at: datetime
    # The table's.
    currency: str
    decimals: int
    # Among the bets of its round's sheet.
    position: int


class DuesRow(NamedTuple):
    """At one scale of one currency, with both sums positive."""

    currency: str
    decimals: int
    underpaid_bets: int
    underpaid: int
    overpaid_bets: int
    overpaid: int


class _RoundToMatch(NamedTuple):
    stream: str
    round: str
    currency: str
    decimals: int
    decided: bool
    bets: str
    others: str | None


def page_of_bets(
    connection: Connection,
    wanted: RoundFilter,
    due: bool | None,
    limit: int,
    cursor: str | None,
    *,
    newest_first: bool,
) -> Page[BetRow]:
    where, values = _where(wanted, due)
    query = f"SELECT rounds.*, bets.position FROM {_BETS} WHERE {where}"
    return _BY_TIME.read(connection, BetRow, query, values, limit, cursor, descending=newest_first)


def sheets_of(connection: Connection, bets: Iterable[BetRow]) -> dict[tuple[str, str], Sheet]:
    """Each round's once, since thousands of bets may share one. Read both in one snapshot."""
    rounds = {(bet.stream, bet.round) for bet in bets}
    found = connection.execute(_SHEETS, columns_of(rounds), binary=True) if rounds else ()
    return {(stream, round): read_sheet(sheet) for stream, round, sheet in found}


def sum_dues(connection: Connection, wanted: RoundFilter) -> list[DuesRow]:
    where, values = _where(wanted, due=True)
    query = f"""
        SELECT {BET_UNIT},
            count(*) FILTER (WHERE bets.owed > bets.paid) AS underpaid_bets,
            sum(greatest(bets.owed - bets.paid, 0)) AS underpaid,
            count(*) FILTER (WHERE bets.owed < bets.paid) AS overpaid_bets,
            sum(greatest(bets.paid - bets.owed, 0)) AS overpaid
        FROM {_BETS} WHERE {where} GROUP BY 1, 2 ORDER BY 1, 2
    """
    # Not prepared: the best index differs from one value of a filter to the next.
    return list(map(DuesRow._make, connection.execute(query, values, prepare=False)))


def rounds_of_day(connection: Connection, day: date, table: str | None) -> Iterator[BookRound]:
    """One query, so that every bet is seen as it stood at one moment. It needs a transaction."""
    where, values = RoundFilter(day=day, table=table).where()
    return _as_rounds(stream_rows(connection, _RoundToMatch, _TO_MATCH.format(where), values))


def rounds_with_other_currencies(
    connection: Connection, day: date, table: str | None
) -> Iterator[BookRound]:
    """The day's rounds that have a bet in another currency than their table's."""
    where, values = RoundFilter(day=day, table=table).where()
    query = _TO_MATCH.format(f"{where} AND currencies IS NOT NULL")
    return _as_rounds(read_rows(connection, _RoundToMatch, query, values))


def rounds_of_other_days(
    connection: Connection, day: date, table: str, rounds: list[str]
) -> Iterator[BookRound]:
    query = _TO_MATCH.format("stream = %s AND round = ANY(%s) AND day <> %s")
    return _as_rounds(
        read_rows(connection, _RoundToMatch, query, (table_stream(table), rounds, day))
    )


def _as_rounds(rows: Iterable[_RoundToMatch]) -> Iterator[BookRound]:
    for row in rows:
        table, bets = name_of(row.stream), _read_bets(row.bets)
        others = row.others and [
            BookRound(table, row.round, code, own, row.decided, decimals)
            for code, decimals, own in _read_others(row.others)
        ]
        yield BookRound(
            table, row.round, row.currency, bets, row.decided, row.decimals, others or ()
        )


def _where(wanted: RoundFilter, due: bool | None) -> tuple[str, dict[str, Any]]:
    where, values = wanted.where()
    where = " AND ".join([where, *wanted.of_a_bet()])
    if due is not None:
        where += " AND bets.owed <> bets.paid" if due else " AND bets.owed = bets.paid"
    return where, values
