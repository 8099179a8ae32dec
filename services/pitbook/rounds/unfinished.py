"""The rounds of some days that are still open or held, counted by day and table."""

from datetime import date
from typing import NamedTuple

from pitbook.log.database import Connection
from pitbook.log.rows import read_rows


class Unfinished(NamedTuple):
    day: date
    stream: str
    status: str
    rounds: int
    first_round: str


_UNFINISHED = """
    SELECT day, stream, status, count(*) AS rounds,
           (array_agg(round ORDER BY seq))[1] AS first_round
    FROM rounds WHERE status <> 'settled' AND status IN ('open', 'held') AND day BETWEEN %s AND %s
    GROUP BY day, stream, status ORDER BY day, stream, status
"""


def unfinished_between(connection: Connection, first: date, last: date) -> list[Unfinished]:
    return read_rows(connection, Unfinished, _UNFINISHED, (first, last))
