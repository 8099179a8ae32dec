"""Rounds and their bets from the projections, as a statement is matched against them."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import date, datetime
from typing import NamedTuple

import msgspec

from pitbook.log.database import Connection, columns_of
from pitbook.log.rows import read_rows, stream_rows
from pitbook.rounds.queries import RoundFilter
from pitbook_domain.matching import BookBet, BookRound
from pitbook_domain.matching.coverage import Coverage
from pitbook_domain.streams import name_of, table_stream

_BET = """json_build_array(
    box, player, coalesce(owed - paid + paid_by_cashier, 0), staked, coalesce(owed, 0), brand
)"""
_OF_THE_ROUND = "FROM bets WHERE (bets.stream, bets.round) = (rounds.stream, rounds.round)"
# A row for each round, so that Postgres sorts the day's rounds and never its million bets.
_TO_MATCH = f"""
    SELECT stream, round, currency, decimals, status, payouts, day, at, own.bets,
    own.has_payments OR currencies IS NOT NULL AND EXISTS (
        SELECT {_OF_THE_ROUND} AND paid_by_cashier <> 0
    ) AS has_payments, CASE WHEN currencies IS NOT NULL THEN (
        SELECT json_agg(json_build_array(currency, decimals, bets) ORDER BY currency)::text FROM (
            SELECT currency, decimals, json_agg({_BET} ORDER BY position) AS bets
            {_OF_THE_ROUND} AND bets.currency IS NOT NULL GROUP BY currency, decimals
        ) AS others
    ) END AS others
    FROM rounds, LATERAL (
        SELECT coalesce(json_agg({_BET} ORDER BY position)::text, '[]') AS bets,
               coalesce(bool_or(paid_by_cashier <> 0), false) AS has_payments
        {_OF_THE_ROUND} AND bets.currency IS NULL
    ) AS own
    WHERE {{}} ORDER BY at, stream, round
"""
_DUES = """
    SELECT stream, round, player, box, owed - paid FROM bets
    WHERE (stream, round) IN (SELECT * FROM unnest(%s::text[], %s::text[]))
"""
_read_bets = msgspec.json.Decoder(list[BookBet]).decode
_read_others = msgspec.json.Decoder(list[tuple[str, int, list[BookBet]]]).decode


class _Row(NamedTuple):
    stream: str
    round: str
    currency: str
    decimals: int
    status: str
    payouts: str
    day: date
    at: datetime
    bets: str
    has_payments: bool
    others: str | None


def rounds_in(connection: Connection, coverage: Coverage) -> Iterator[BookRound]:
    """One query, so that every bet is seen as it stood at one moment. It needs a transaction."""
    where, values = _filter(coverage).where()
    return _as_rounds(stream_rows(connection, _Row, _TO_MATCH.format(where), values))


def shared_ids(connection: Connection, coverage: Coverage) -> set[str]:
    """The ids that rounds at several tables have."""
    where, values = _filter(coverage).where()
    query = f"SELECT round FROM rounds WHERE {where} GROUP BY round HAVING count(*) > 1"
    return {round for (round,) in connection.execute(query, values)}


def rounds_outside(
    connection: Connection, coverage: Coverage, table: str | None, rounds: list[str]
) -> Iterator[BookRound]:
    """Those with these ids, at one table or at any, that began before it or after it."""
    streams = "ARRAY(SELECT stream FROM tables)" if table is None else "ARRAY[%(stream)s]"
    query = _TO_MATCH.format(f"stream = ANY({streams}) AND round = ANY(%(rounds)s)")
    values = {"stream": table_stream(table or ""), "rounds": rounds}
    found = _as_rounds(read_rows(connection, _Row, query, values))
    return (each for each in found if not coverage.covers(each.table, each.day, each.at))


def rounds_with_other_currencies(
    connection: Connection, days: tuple[date, date], table: str | None
) -> Iterator[BookRound]:
    """Those of these days that have a bet in another currency than their table's."""
    where, values = RoundFilter(table=table).where()
    query = _TO_MATCH.format(
        f"{where} AND day BETWEEN %(first)s AND %(last)s AND currencies IS NOT NULL"
    )
    values |= {"first": days[0], "last": days[1]}
    return _as_rounds(read_rows(connection, _Row, query, values))


def dues_in(
    connection: Connection, rounds: Collection[tuple[str, str]]
) -> dict[tuple[str, str, str | None], dict[int, int | None]]:
    """By table, round and player: what is due on each box, or None while it is undecided."""
    dues: dict[tuple[str, str, str | None], dict[int, int | None]] = {}
    wanted = [(table_stream(table), round) for table, round in rounds]
    found = connection.execute(_DUES, columns_of(wanted)) if wanted else ()
    for stream, round, player, box, due in found:
        dues.setdefault((name_of(stream), round, player), {})[box] = due
    return dues


def _filter(coverage: Coverage) -> RoundFilter:
    return RoundFilter(
        day=None if coverage.since else coverage.first_day,
        since=coverage.since,
        until=coverage.until,
        table=coverage.table,
        brand=coverage.brand,
    )


def _as_rounds(rows: Iterable[_Row]) -> Iterator[BookRound]:
    for row in rows:
        others = [_part(row, *each) for each in _read_others(row.others)] if row.others else ()
        yield _part(row, row.currency, row.decimals, _read_bets(row.bets), others)


def _part(
    row: _Row, currency: str, decimals: int, bets: list[BookBet], others: Sequence[BookRound] = ()
) -> BookRound:
    return BookRound(
        name_of(row.stream),
        row.round,
        currency,
        bets,
        row.status in ("settled", "void"),
        decimals,
        others,
        by_wallet=row.payouts == "cashier",
        void=row.status == "void",
        day=row.day,
        at=row.at,
        has_payments=row.has_payments,
    )
