"""The rounds that need somebody: those that are held, and those that were mispaid."""

from typing import NamedTuple

from pitbook.log.database import Connection
from pitbook.log.rows import read_rows

# Each repeats the condition of its partial index, so that the planner can use it.
_HELD = "status <> 'settled' AND status = 'held' ORDER BY day, at"
_MISPAID = """
    findings <> '{}' AND 'mispaid' = ANY(findings)
    ORDER BY greatest(
        (underpaid + overpaid) / 10::numeric ^ decimals,
        CASE WHEN currencies IS NOT NULL THEN (
            SELECT sum(abs(bets.owed - bets.paid) / 10::numeric ^ bets.decimals) FROM bets
            WHERE (bets.stream, bets.round) = (rounds.stream, rounds.round)
            AND bets.currency IS NOT NULL GROUP BY bets.currency ORDER BY 1 DESC LIMIT 1
        ) END
    ) DESC, at
"""


class WaitingRound(NamedTuple):
    stream: str
    round: str
    # How many wait in all.
    total: int


def oldest_held(connection: Connection, limit: int) -> list[WaitingRound]:
    return _first(connection, _HELD, limit)


def largest_mispaid(connection: Connection, limit: int) -> list[WaitingRound]:
    """By the amount as it is written, since the book knows no rates of exchange."""
    return _first(connection, _MISPAID, limit)


def _first(connection: Connection, where: str, limit: int) -> list[WaitingRound]:
    query = f"SELECT stream, round, count(*) OVER () AS total FROM rounds WHERE {where} LIMIT %s"
    return read_rows(connection, WaitingRound, query, (limit,))
