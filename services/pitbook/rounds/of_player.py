"""One player's bets, under any of their ids. What it costs follows from their own play alone."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime
from typing import NamedTuple

from pitbook.log.database import Connection
from pitbook.log.rows import read_rows, stream_rows
from pitbook.rounds.stored import SHEET
from pitbook.rounds.sums import BET_UNIT

# Each round is looked up by its key, so that no plan reads the rounds of a whole day.
_OWN_BETS = """
    bets, LATERAL (
        SELECT {} FROM rounds WHERE stream = bets.stream AND round = bets.round OFFSET 0
    ) AS rounds
    WHERE bets.player = ANY(%s) AND bets.day BETWEEN %s AND %s
"""
_DECIDED = "FILTER (WHERE owed IS NOT NULL)"
_PLAY = f"""
    SELECT {BET_UNIT}, count(DISTINCT (stream, round)) {_DECIDED} AS rounds,
           coalesce(sum(staked) {_DECIDED}, 0) AS staked, coalesce(sum(owed), 0) AS owed,
           coalesce(sum(paid) {_DECIDED}, 0) AS paid,
           coalesce(sum(staked) FILTER (WHERE owed IS NULL), 0) AS in_play
    FROM {_OWN_BETS.format("currency, decimals")} GROUP BY 1, 2
"""
_BETS = f"""
    SELECT day, at, stream, round, position, {BET_UNIT}, sheet
    FROM {_OWN_BETS.format(f"at, seq, currency, decimals, {SHEET}")}
    ORDER BY at, stream, seq, position
"""
_KNOWN = """
    SELECT wanted FROM unnest(%s::text[]) AS wanted,
    LATERAL (SELECT FROM bets WHERE player = wanted ORDER BY player, day LIMIT 1) AS found
"""


class PlayerPlay(NamedTuple):
    """At one scale of one currency. Only `in_play` counts rounds that are open or held."""

    currency: str
    decimals: int
    rounds: int
    staked: int
    owed: int
    paid: int
    in_play: int


class PlayerBet(NamedTuple):
    day: date
    at: datetime
    stream: str
    round: str
    # Among the bets of the sheet, which is the whole round's.
    position: int
    currency: str
    decimals: int
    sheet: bytes


def play_of(
    connection: Connection, ids: Sequence[str], first: date, last: date
) -> list[PlayerPlay]:
    return read_rows(connection, PlayerPlay, _PLAY, (list(ids), first, last))


def bets_of(
    connection: Connection, ids: Sequence[str], first: date, last: date
) -> Iterator[PlayerBet]:
    """In order of play. It needs a transaction."""
    return stream_rows(connection, PlayerBet, _BETS, (list(ids), first, last))


def bettors_among(connection: Connection, ids: Sequence[str]) -> set[str]:
    return {player for (player,) in connection.execute(_KNOWN, (list(ids),))}
