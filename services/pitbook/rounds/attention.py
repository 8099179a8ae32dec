"""The rounds that need somebody: those that are held, and those that were mispaid."""

from collections.abc import Sequence
from typing import NamedTuple

from pitbook.log.database import Connection
from pitbook.log.rows import read_rows
from pitbook.rounds.stored import read_sheet
from pitbook_domain.round.blame import findings_of_play

# Each repeats the condition of its partial index, so that the planner can use it.
_HELD = "status <> 'settled' AND status = 'held' ORDER BY day, at"
_MISPAID = """
    findings <> '{}' AND 'mispaid' = ANY(findings)
    AND (stream, round) NOT IN (SELECT * FROM unnest(%s::text[], %s::text[]))
    ORDER BY greatest(
        (underpaid + overpaid) / 10::numeric ^ decimals,
        CASE WHEN currencies IS NOT NULL THEN (
            SELECT sum(abs(bets.owed - bets.paid) / 10::numeric ^ bets.decimals) FROM bets
            WHERE (bets.stream, bets.round) = (rounds.stream, rounds.round)
            AND bets.currency IS NOT NULL GROUP BY bets.currency ORDER BY 1 DESC LIMIT 1
        ) END
    ) DESC, at
"""
_PERHAPS_REMEDIED = """
    SELECT stream, round, sheet FROM rounds WHERE findings <> '{}' AND 'mispaid' = ANY(findings)
    AND (status = 'void' OR position('"adjustment"' IN sheet) > 0)
"""


class WaitingRound(NamedTuple):
    stream: str
    round: str
    # How many wait in all.
    total: int


def oldest_held(connection: Connection, limit: int) -> list[WaitingRound]:
    return _first(connection, _HELD, limit)


def largest_mispaid(
    connection: Connection, limit: int, leaving_out: Sequence[tuple[str, str]] = ()
) -> list[WaitingRound]:
    """By the amount as it is written, since the book knows no rates of exchange."""
    streams, rounds = ([key[place] for key in leaving_out] for place in (0, 1))
    return _first(connection, _MISPAID, streams, rounds, limit)


def due_by_remedy(connection: Connection) -> list[tuple[str, str]]:
    """The stream and id of each round that was paid rightly, and that a remedy has left due."""
    return [
        (stream, round)
        for stream, round, sheet in connection.execute(_PERHAPS_REMEDIED, binary=True)
        if all(finding.code != "mispaid" for finding in findings_of_play(read_sheet(sheet)))
    ]


def _first(connection: Connection, where: str, *values: object) -> list[WaitingRound]:
    query = f"SELECT stream, round, count(*) OVER () AS total FROM rounds WHERE {where} LIMIT %s"
    return read_rows(connection, WaitingRound, query, values)
