"""What the log's tables really hold, for checks that cannot trust them to agree or be gapless."""

from collections.abc import Sequence
from typing import NamedTuple

from pitbook.log.database import Connection, columns_of

# One step of the index for each stream, whatever `streams` claims.
_STREAMS_NAMED = """
    WITH RECURSIVE found (stream) AS (
        SELECT min(stream) FROM events
        UNION ALL
        SELECT (SELECT min(stream) FROM events WHERE stream > found.stream)
        FROM found WHERE stream IS NOT NULL
    )
    SELECT stream FROM found WHERE stream IS NOT NULL UNION SELECT stream FROM checkpoints
"""
_HASHES = """
    SELECT found.* FROM unnest(%s::text[], %s::bigint[]) AS wanted (stream, seq), LATERAL (
        SELECT stream, seq, hash FROM events
        WHERE stream = wanted.stream AND seq = wanted.seq OFFSET 0
    ) AS found
"""


class Span(NamedTuple):
    first: int
    last: int


def streams_named(connection: Connection) -> list[str]:
    """Each stream that has an event or a checkpoint."""
    return [stream for (stream,) in connection.execute(_STREAMS_NAMED)]


def stored_span(connection: Connection, stream: str, after: int = -(2**63)) -> Span | None:
    """The lowest and highest positions that are stored beyond `after`."""
    beyond = "SELECT seq FROM events WHERE stream = (SELECT %s::text) AND seq > %s ORDER BY seq"
    query = f"SELECT ({beyond} LIMIT 1), ({beyond} DESC LIMIT 1)"
    ((first, last),) = connection.execute(query, (stream, after) * 2).fetchall()
    return None if first is None else Span(first, last)


def stored_hashes(
    connection: Connection, places: Sequence[tuple[str, int]]
) -> dict[tuple[str, int], bytes]:
    """By (stream, position). A place that holds no event is left out."""
    found = connection.execute(_HASHES, columns_of(places)) if places else ()
    return {(stream, seq): stored for stream, seq, stored in found}


def is_empty(connection: Connection) -> bool:
    return not connection.execute("SELECT FROM events LIMIT 1").rowcount
