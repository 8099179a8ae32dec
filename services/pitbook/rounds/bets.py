"""Finding bets in the projections: to list them, and to sum what is due."""

from collections.abc import Iterable
from datetime import date, datetime
from typing import Any, NamedTuple

from pitbook.log.database import Connection, columns_of
from pitbook.log.paging import Page, Pager
from pitbook.rounds.queries import RoundFilter
from pitbook.rounds.stored import SHEET, read_sheet
from pitbook.rounds.sums import BET_UNIT
from pitbook_domain.round.view import Sheet

_BETS = """
    bets JOIN rounds
    ON rounds.stream = bets.stream AND rounds.round = bets.round AND rounds.day = bets.day
"""
_BY_TIME = Pager(
    {"day": date, "at": datetime, "stream": str, "seq": int, "position": int}, indexed=2
)
_SHEETS = f"""
    SELECT stream, round, {SHEET} FROM rounds
    WHERE (stream, round) IN (SELECT * FROM unnest(%s::text[], %s::text[]))
"""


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


class PlayersDue(NamedTuple):
    player: str | None
    currency: str
    decimals: int
    bets: int
    # Negative where they were overpaid.
    due: int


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


def dues_by_player(connection: Connection, wanted: RoundFilter, limit: int) -> list[PlayersDue]:
    """The largest first, by the figure alone."""
    where, values = _where(wanted, due=True)
    query = f"""
        SELECT * FROM (
            SELECT bets.player, {BET_UNIT}, count(*) AS bets, sum(bets.owed - bets.paid) AS due
            FROM {_BETS} WHERE {where} GROUP BY 1, 2, 3
        ) AS sums ORDER BY abs(due) / 10::numeric ^ decimals DESC, player LIMIT %(limit)s
    """
    found = connection.execute(query, values | {"limit": limit}, prepare=False)
    return list(map(PlayersDue._make, found))


def _where(wanted: RoundFilter, due: bool | None) -> tuple[str, dict[str, Any]]:
    where, values = wanted.where()
    where = " AND ".join([where, *wanted.of_a_bet()])
    if due is not None:
        where += " AND bets.owed <> bets.paid" if due else " AND bets.owed = bets.paid"
    return where, values
