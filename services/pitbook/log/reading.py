"""Reading the log: by position, by id, by topic or by type."""

from collections.abc import Iterable, Iterator, Sequence

from pitbook.log.database import Connection, columns_of
from pitbook.log.records import Record

PAGE_EVENTS = 2000
END = 2**63 - 1

_SELECT = "SELECT stream, seq, id, type, topic, sender, recorded_at, body, hash FROM events"


def heads(connection: Connection, prefixes: Sequence[str] = ("",)) -> dict[str, int]:
    """The last position of each stream whose name starts with one of the prefixes."""
    found = connection.execute(
        "SELECT stream, seq FROM streams WHERE seq > 0 AND stream ^@ ANY(%s) ORDER BY stream",
        (list(prefixes),),
    )
    return dict(found.fetchall())


def read_page(
    connection: Connection, stream: str, after: int = 0, limit: int = PAGE_EVENTS
) -> list[Record]:
    # Positions have no gaps, so a range bounds the scan better than LIMIT would.
    where = "stream = %s AND seq > %s AND seq <= %s ORDER BY seq"
    return _read(connection, where, stream, after, min(after + limit, END))


def read_stream(
    connection: Connection, stream: str, after: int = 0, through: int = END, page: int = PAGE_EVENTS
) -> Iterator[Record]:
    while after < through and (
        records := read_page(connection, stream, after, min(page, through - after))
    ):
        yield from records
        after = records[-1].seq


def read_ids(connection: Connection, stream: str, ids: Iterable[str]) -> list[Record]:
    return _read(connection, "stream = %s AND id = ANY(%s)", stream, list(ids))


def read_topics(connection: Connection, stream: str, topics: Iterable[str]) -> list[Record]:
    """In order of position."""
    return sorted(_read(connection, "stream = %s AND topic = ANY(%s)", stream, list(topics)))


def read_topics_across(connection: Connection, wanted: Sequence[tuple[str, str]]) -> list[Record]:
    """The events of many (stream, topic) pairs in one query, in order of stream and position."""
    if not wanted:
        return []
    found = connection.execute(
        f"""
        SELECT found.* FROM unnest(%s::text[], %s::text[]) AS wanted (stream, topic), LATERAL (
            {_SELECT} WHERE stream = wanted.stream AND topic = wanted.topic OFFSET 0
        ) AS found
        """,
        columns_of(wanted),
        binary=True,
    )
    return sorted(map(Record._make, found.fetchall()))


def sum_up_topics(
    connection: Connection, wanted: Sequence[tuple[str, str]], types: Sequence[str]
) -> list[tuple[str, str, int, bytes | None]]:
    """Each (stream, topic) that has events, their number, and the first body among `types`."""
    if not wanted:
        return []
    query = """
        SELECT wanted.*, found.* FROM unnest(%s::text[], %s::text[]) AS wanted (stream, topic),
        LATERAL (
            SELECT count(*), (array_agg(body ORDER BY seq) FILTER (WHERE type = ANY(%s)))[1]
            FROM events WHERE stream = wanted.stream AND topic = wanted.topic
        ) AS found WHERE found.count > 0
    """
    return connection.execute(query, (*columns_of(wanted), list(types)), binary=True).fetchall()


def read_types(
    connection: Connection, stream: str, types: Iterable[str], after: int = 0, through: int = END
) -> list[Record]:
    """The events of these types that have no topic, in order of position."""
    where = "stream = %s AND topic IS NULL AND type = ANY(%s) AND seq > %s AND seq <= %s"
    return sorted(_read(connection, where, stream, list(types), after, through))


def read_last_of_types(
    connection: Connection, stream: str, types: Iterable[str], before: int = END
) -> list[Record]:
    """For each type, its last event without a topic before a position; in order of position."""
    found = connection.execute(
        f"""
        SELECT last.* FROM unnest(%s::text[]) AS wanted, LATERAL (
            {_SELECT} WHERE stream = %s AND topic IS NULL AND type = ANY(ARRAY[wanted]) AND seq < %s
            ORDER BY type DESC, seq DESC LIMIT 1
        ) AS last
        """,
        (list(types), stream, before),
        binary=True,
    )
    return sorted(map(Record._make, found))


def _read(connection: Connection, where: str, *values: object) -> list[Record]:
    found = connection.execute(f"{_SELECT} WHERE {where}", values, binary=True)
    return list(map(Record._make, found.fetchall()))
