"""Searching one stream of what staff did, such as the trail."""

from collections.abc import Sequence
from datetime import datetime

from pitbook.log.database import Connection
from pitbook.log.paging import Page, Pager
from pitbook.log.records import Record

_BY_POSITION = Pager({"seq": int})
_FILTERS = {
    "kind": "type = %(kind)s",
    "sender": "sender = %(sender)s",
    "since": "recorded_at >= %(since)s",
    "until": "recorded_at < %(until)s",
}
# Hops from one type to the next along the index, rather than reading the whole stream.
_TYPES = """
    WITH RECURSIVE found (type) AS (
        SELECT '' COLLATE "C" UNION ALL SELECT (
            SELECT min(type) FROM events
            WHERE stream = (SELECT %s::text) AND topic IS NULL AND type > found.type
        ) FROM found WHERE type IS NOT NULL
    ) SELECT type FROM found WHERE type <> ''
"""


def find_records(
    connection: Connection,
    stream: str,
    limit: int,
    cursor: str | None = None,
    *,
    descending: bool = False,
    kind: str | None = None,
    sender: str | None = None,
    since: datetime | None = None,
    until: datetime | None = None,
) -> Page[Record]:
    """Among the events that have no topic."""
    values = {"stream": stream, "kind": kind, "sender": sender, "since": since, "until": until}
    filters = (where for name, where in _FILTERS.items() if values[name] is not None)
    # The index of types is in order of position only within a type. Otherwise it is hidden.
    has_no_topic = "num_nulls(topic) <> 0" if kind is None else "topic IS NULL"
    where = " AND ".join(("stream = (SELECT %(stream)s::text)", has_no_topic, *filters))
    query = f"SELECT * FROM events WHERE {where}"
    return _BY_POSITION.read(
        connection, Record, query, values, limit, cursor, descending=descending
    )


def count_of_type(connection: Connection, stream: str, kind: str) -> int:
    """With or without a topic. It reads the whole stream, so it is for short ones."""
    query = "SELECT count(*) FROM events WHERE stream = %s AND type = %s"
    return int(connection.execute(query, (stream, kind)).fetchall()[0][0])


def types_in(connection: Connection, stream: str) -> list[str]:
    """Of the events that have no topic."""
    return [kind for (kind,) in connection.execute(_TYPES, (stream,))]


def types_in_topics(
    connection: Connection, stream: str, topics: Sequence[str], after: int, through: int
) -> set[str]:
    """Of these topics' events between two positions."""
    query = """
        SELECT DISTINCT type FROM unnest(%s::text[]) AS wanted, LATERAL (
            SELECT type, seq FROM events WHERE stream = (SELECT %s::text) AND topic = wanted
            OFFSET 0
        ) AS found WHERE seq > %s AND seq <= %s
    """
    return {kind for (kind,) in connection.execute(query, (list(topics), stream, after, through))}


def records_naming(connection: Connection, stream: str, digests: Sequence[str]) -> list[Record]:
    """The events whose body holds any of these. It reads the whole stream."""
    query = """
        SELECT stream, seq, id, type, topic, sender, recorded_at, body, hash FROM events
        WHERE stream = %s AND encode(body, 'escape') LIKE ANY(%s) ORDER BY seq
    """
    found = connection.execute(query, (stream, [f"%{digest}%" for digest in digests]))
    return list(map(Record._make, found))


def senders_in_topics(
    connection: Connection, stream: str, topics: Sequence[str], after: int, through: int
) -> list[tuple[str, str, str]]:
    """Each topic, type and sender among these topics' events between two positions."""
    query = """
        SELECT DISTINCT wanted, type, sender FROM unnest(%s::text[]) AS wanted, LATERAL (
            SELECT type, sender, seq FROM events
            WHERE stream = (SELECT %s::text) AND topic = wanted OFFSET 0
        ) AS found WHERE seq > %s AND seq <= %s ORDER BY 1, 2, 3
    """
    return connection.execute(query, (list(topics), stream, after, through)).fetchall()
