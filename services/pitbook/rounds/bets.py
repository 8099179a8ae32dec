"""Finding bets in the projections: to list them, to sum what is due, and to match a statement."""

from collections.abc import Iterable, Iterator
from datetime import date, datetime
from typing import Any, NamedTuple

import msgspec

from pitbook.log.database import Connection
from pitbook.log.paging import Page, Pager
from pitbook.log.rows import read_rows, stream_rows
from pitbook.rounds.queries import RoundFilter
from pitbook.rounds.stored import SHEET
from pitbook_domain.matching import BookBet, BookRound
from pitbook_domain.streams import name_of, table_stream

_BETS = """
    bets JOIN rounds
    ON rounds.stream = bets.stream AND rounds.round = bets.round AND rounds.day = bets.day
"""
_BY_TIME = Pager(
    {"day": date, "at": datetime, "stream": str, "seq": int, "position": int}, indexed=2
)
# A row for each round, so that Postgres sorts the day's rounds and never its million bets.
_TO_MATCH = """
    SELECT stream, round, currency, decimals, status IN ('settled', 'void') AS decided, (
        SELECT coalesce(json_agg(
            json_build_array(box, player, coalesce(owed - paid + paid_by_cashier, 0))
            ORDER BY position
        )::text, '[]')
        FROM bets WHERE (bets.stream, bets.round) = (rounds.stream, rounds.round)
    ) AS bets
    FROM rounds WHERE {} ORDER BY at, stream, round
"""
_read_bets = msgspec.json.Decoder(list[BookBet]).decode


class BetRow(NamedTuple):
    stream: str
    round: str
    day: date
    at: datetime
    currency: str
    decimals: int
    sheet: bytes
    # Among the sheet's bets.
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
    query = f"""
        SELECT rounds.stream, rounds.round, rounds.day, at, seq, rounds.currency, rounds.decimals,
               {SHEET}, bets.position
        FROM {_BETS} WHERE {where}
    """
    return _BY_TIME.read(connection, BetRow, query, values, limit, cursor, descending=newest_first)


def sum_dues(connection: Connection, wanted: RoundFilter) -> list[DuesRow]:
    where, values = _where(wanted, due=True)
    query = f"""
        SELECT rounds.currency, rounds.decimals,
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
        yield BookRound(table, row.round, row.currency, bets, row.decided, row.decimals)


def _where(wanted: RoundFilter, due: bool | None) -> tuple[str, dict[str, Any]]:
    where, values = wanted.where()
    if wanted.player is not None:
        where += " AND bets.player = %(player)s"
    if due is not None:
        where += " AND bets.owed <> bets.paid" if due else " AND bets.owed = bets.paid"
    return where, values
