"""Reading the log: by position, by id, by topic or by type.

Every index of `events` starts with the stream. Told a stream that its statistics lack, Postgres
takes it to have one event, picks any of them, and reads the whole stream. So no query here shows
the planner a stream's name, and a list of keys is looked up one key at a time.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from psycopg import sql

from pitbook.log.database import Connection, columns_of
from pitbook.log.records import Record

PAGE_EVENTS = 2000
END = 2**63 - 1

_SELECT = "SELECT stream, seq, id, type, topic, sender, recorded_at, body, hash FROM events"
_IN_STREAM = "stream = (SELECT %s::text)"
_EACH = "SELECT found.* FROM unnest(%s::text[]) AS wanted, LATERAL ({} OFFSET 0) AS found"
_EACH_TOPIC = "unnest(%s::text[], %s::text[]) AS wanted (stream, topic)"
_IN_TOPIC = "stream = wanted.stream AND topic = wanted.topic"
_OF_TYPE = f"{_IN_STREAM} AND topic IS NULL AND type = wanted"
# `Record._make` runs Python for each row.
_as_record: Callable[[tuple[object, ...]], Record] = partial(tuple.__new__, Record)


def heads(connection: Connection, prefixes: Sequence[str] = ("",)) -> dict[str, int]:
    """The last position of each stream whose name starts with one of the prefixes."""
    found = connection.execute(
        "SELECT stream, seq FROM streams WHERE seq > 0 AND stream ^@ ANY(%s) ORDER BY stream",
        (list(prefixes),),
    )
    return dict(found.fetchall())


def last_position(connection: Connection, stream: str) -> int:
    """0 for a stream that has no events."""
    found = connection.execute("SELECT seq FROM streams WHERE stream = %s", (stream,)).fetchone()
    return int(found[0]) if found else 0


def read_page(
    connection: Connection, stream: str, after: int = 0, limit: int = PAGE_EVENTS
) -> list[Record]:
    # Positions have no gaps, so a range bounds the scan better than LIMIT would.
    query = f"{_SELECT} WHERE {_IN_STREAM} AND seq > %s AND seq <= %s ORDER BY seq"
    return _read(connection, query, stream, after, min(after + limit, END))


def read_pages(connection: Connection, spans: Sequence[tuple[str, int, int]]) -> list[Record]:
    """The events of many (stream, after, through) in one query, each stream's in order."""
    query = f"""
        SELECT found.*
        FROM unnest(%s::text[], %s::bigint[], %s::bigint[]) AS wanted (stream, after, through),
        LATERAL (
            {_SELECT} WHERE stream = wanted.stream AND seq > after AND seq <= through ORDER BY seq
        ) AS found
    """
    return _read(connection, query, *columns_of(spans)) if spans else []


def read_firsts(connection: Connection, prefixes: Sequence[str] = ("",)) -> list[Record]:
    """The first event of each stream that starts so, the earliest recorded first."""
    firsts = read_pages(connection, [(stream, 0, 1) for stream in heads(connection, prefixes)])
    return sorted(firsts, key=lambda record: record.recorded_at)


def read_stream(
    connection: Connection, stream: str, after: int = 0, through: int = END, page: int = PAGE_EVENTS
) -> Iterator[Record]:
    while after < through and (
        records := read_page(connection, stream, after, min(page, through - after))
    ):
        yield from records
        after = records[-1].seq


def read_ids(connection: Connection, stream: str, ids: Iterable[str]) -> list[Record]:
    query = _EACH.format(f"{_SELECT} WHERE {_IN_STREAM} AND id = wanted")
    return _read(connection, query, sorted(set(ids)), stream)


def read_unique_id(connection: Connection, kind: str, prefix: str, event_id: str) -> Record | None:
    """From any stream. It needs an index that keeps the ids of this type and prefix unique."""
    # Literals, or the planner could not tell that the partial index fits.
    query = sql.SQL(f"{_SELECT} WHERE id = %s AND type = {{}} AND id ^@ {{}}").format(kind, prefix)
    return next(iter(_read(connection, query.as_string(connection), event_id)), None)


def read_topics(connection: Connection, stream: str, topics: Iterable[str]) -> list[Record]:
    """In order of position."""
    return read_topics_across(connection, [(stream, topic) for topic in set(topics)])


def read_topics_across(connection: Connection, wanted: Sequence[tuple[str, str]]) -> list[Record]:
    """The events of many (stream, topic) pairs in one query, in order of stream and position."""
    query = f"""
        SELECT found.* FROM {_EACH_TOPIC}, LATERAL ({_SELECT} WHERE {_IN_TOPIC} OFFSET 0) AS found
    """
    return sorted(_read(connection, query, *columns_of(wanted))) if wanted else []


def sum_up_topics(
    connection: Connection, wanted: Sequence[tuple[str, str]], types: Sequence[str]
) -> list[tuple[str, str, int, bytes | None]]:
    """Each (stream, topic) that has events, their number, and the first body among `types`."""
    if not wanted:
        return []
    query = f"""
        SELECT wanted.*, found.* FROM {_EACH_TOPIC}, LATERAL (
            SELECT count(*), (array_agg(body ORDER BY seq) FILTER (WHERE type = ANY(%s)))[1]
            FROM events WHERE {_IN_TOPIC}
        ) AS found WHERE found.count > 0
    """
    return connection.execute(query, (*columns_of(wanted), list(types)), binary=True).fetchall()


def topics_between(
    connection: Connection, stream: str, after: int = 0, through: int = END
) -> dict[str, int]:
    """Each topic that has an event between two positions, with the first such; in that order."""
    query = f"""
        SELECT topic, min(seq) FROM (
            SELECT topic, seq FROM events WHERE {_IN_STREAM} AND seq > %s AND seq <= %s ORDER BY seq
            OFFSET 0
        ) AS found WHERE topic IS NOT NULL GROUP BY topic ORDER BY 2
    """
    return dict(connection.execute(query, (stream, after, through)).fetchall())


def read_types(
    connection: Connection, stream: str, types: Iterable[str], after: int = 0, through: int = END
) -> list[Record]:
    """The events of these types that have no topic, in order of position."""
    query = _EACH.format(f"{_SELECT} WHERE {_OF_TYPE} AND seq > %s AND seq <= %s")
    return sorted(_read(connection, query, list(set(types)), stream, after, through))


def read_last_of_types(
    connection: Connection, stream: str, types: Iterable[str], before: int = END
) -> list[Record]:
    """For each type, its last event without a topic before a position; in order of position."""
    # A range, since with `type = wanted` the log's key would give the same order, and be walked.
    query = _EACH.format(f"""
        {_SELECT} WHERE {_IN_STREAM} AND topic IS NULL
        AND type >= wanted AND (type, seq) < (wanted, %s::bigint)
        ORDER BY type DESC, seq DESC LIMIT 1
    """)
    return sorted(_read(connection, query, list(types), stream, before))


def _read(connection: Connection, query: str, *values: object) -> list[Record]:
    return list(map(_as_record, connection.execute(query, values, binary=True).fetchall()))
