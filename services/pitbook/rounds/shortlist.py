"""The rounds of one table that may meet a condition. The projection lags, so the log decides."""

from collections.abc import Mapping
from datetime import datetime

from pitbook.log.database import Connection
from pitbook.log.positions import position
from pitbook.log.reading import END, topics_between
from pitbook.rounds.progress import PLAY
from pitbook.rounds.queries import RoundFilter
from pitbook_domain.amending.stations import Reach
from pitbook_domain.streams import table_stream

_REACHED = """
    (last_seq > %(after_seq)s AND seq <= %(through_seq)s)
    OR (at >= %(since)s AND at <= coalesce(%(until)s::timestamptz, 'infinity'))
"""


def likely_in_span(
    connection: Connection,
    table: str,
    start: datetime | None,
    end: datetime | None,
    shoe: str | None,
    limit: int,
) -> list[str]:
    where, values = RoundFilter(since=start, until=end, shoe=shoe).where()
    return _shortlist(connection, table, where, values, limit)


def likely_reached(connection: Connection, table: str, reach: Reach, limit: int) -> list[str]:
    values = reach._asdict() | {"through_seq": reach.through_seq or END}
    return _shortlist(connection, table, _REACHED, values, limit)


def _shortlist(
    connection: Connection, table: str, where: str, values: Mapping[str, object], limit: int
) -> list[str]:
    """The projected rounds that meet a condition, and every round that is yet to be projected."""
    stream = table_stream(table)
    # Read first, so that a round that is projected meanwhile is found twice and not missed.
    projected = position(connection, PLAY, stream)
    query = f"""
        SELECT round, seq FROM rounds WHERE stream = %(stream)s AND ({where})
        ORDER BY seq LIMIT {limit:d}
    """
    found = connection.execute(query, {**values, "stream": stream}, prepare=False).fetchall()
    firsts = topics_between(connection, stream, projected, END) | dict(found)
    return sorted(firsts, key=firsts.__getitem__)[:limit]
