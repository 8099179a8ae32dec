"""The table `checkpoints`: how far each consumer has read each stream, and under which version."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from psycopg import sql

from pitbook.log.database import Connection, columns_of
from pitbook.log.projector import Consumer, Projector

# A full join can only be merged or hashed. The planner takes the prefixes to fit few streams,
# and would otherwise look each checkpoint up by itself.
# Longest waiting first, so that a busy stream starves no other. A failed one rests a while.
_STANDINGS = """
    SELECT consumer, stream, head, seq, is_outdated, error,
           error IS NOT NULL AND moved_at >= now() - interval '5 seconds',
           coalesce(reread, 0), moved_at
    FROM (
        SELECT consumer, stream, head, checkpoints.seq, error, moved_at, reread,
               (checkpoints.version <> wanted.version) IS TRUE AS is_outdated
        FROM (
            SELECT consumer, version, stream, seq AS head FROM streams
            JOIN unnest(%s::text[], %s::text[], %s::text[]) AS reads (consumer, version, prefix)
            ON stream ^@ prefix
        ) AS wanted FULL JOIN checkpoints USING (consumer, stream) OFFSET 0
    ) AS every_one WHERE head > 0 AND (is_outdated OR head > coalesce(seq, 0) OR %s)
    ORDER BY moved_at NULLS FIRST, stream
"""
_ANY_BEHIND = """
    SELECT FROM unnest(%s::text[]) AS held (stream)
    WHERE (SELECT seq FROM streams WHERE stream = held.stream) > (
        SELECT min(seq) FROM checkpoints WHERE consumer = ANY(%s) AND stream = held.stream
    ) LIMIT 1
"""
_OWN = "consumer = %s AND stream = ANY(%s)"
_BEGIN = sql.SQL("""
    WITH begun AS (
        INSERT INTO checkpoints (consumer, version, stream) SELECT %s, %s, unnest(%s::text[])
        ON CONFLICT DO NOTHING RETURNING stream
    ) {} SELECT
""")
_CLEAR = sql.SQL(", {} AS (DELETE FROM {} WHERE stream = ANY(ARRAY(SELECT stream FROM begun)))")
_TAKE = f"SELECT stream, seq, version FROM checkpoints WHERE {_OWN} FOR UPDATE SKIP LOCKED"
# No version is empty, so a checkpoint that this makes is out of date.
_HOLD = """
    INSERT INTO checkpoints (consumer, stream, version) VALUES (%s, %s, '')
    ON CONFLICT (consumer, stream) DO UPDATE SET seq = checkpoints.seq RETURNING seq, version
"""
_MOVE = """
    INSERT INTO checkpoints (consumer, version, moved_at, stream, seq, reread)
    SELECT %s, %s, now(), * FROM unnest(%s::text[], %s::bigint[], %s::integer[])
    ON CONFLICT (consumer, stream) DO UPDATE
    SET seq = excluded.seq, version = excluded.version, moved_at = now(), error = NULL,
        reread = excluded.reread
"""
_STEP = """
    UPDATE checkpoints SET seq = seq + 1, moved_at = now()
    WHERE consumer = %s AND version = %s AND stream = %s AND seq = %s
"""
_FAIL = f"""
    WITH first_try AS (
        INSERT INTO checkpoints (error, consumer, stream, version, moved_at)
        VALUES (%s, %s, %s, '', now()) ON CONFLICT DO NOTHING
    )
    UPDATE checkpoints SET error = %s, moved_at = now() WHERE (consumer, stream) IN (
        SELECT consumer, stream FROM checkpoints WHERE {_OWN} FOR UPDATE SKIP LOCKED
    )
"""


class Checkpoint(NamedTuple):
    seq: int
    version: str


class Standing(NamedTuple):
    """Where one projector stands in one stream."""

    consumer: str
    stream: str
    head: int
    # None before its first look at the stream.
    seq: int | None
    is_outdated: bool
    error: str | None
    is_resting: bool
    # The events of the long topics that its last batch had to read again.
    reread: int
    moved_at: datetime | None

    @property
    def reached(self) -> int:
        """Rows of another version count for nothing."""
        return 0 if self.is_outdated else self.seq or 0

    @property
    def events_left(self) -> int:
        return self.head - self.reached


def positions(
    connection: Connection, consumer: str, streams: Iterable[str] | None = None
) -> dict[str, int]:
    """How far the rows go that a reader sees, of whichever version; 0 in a stream not yet read."""
    query = "SELECT stream, seq FROM checkpoints WHERE"
    if streams is None:
        return dict(connection.execute(f"{query} consumer = %s", (consumer,)).fetchall())
    found = dict.fromkeys(streams, 0)
    return found | dict(connection.execute(f"{query} {_OWN}", (consumer, list(found))).fetchall())


def position(connection: Connection, consumer: str, stream: str) -> int:
    return positions(connection, consumer, [stream])[stream]


def standings(
    connection: Connection, projectors: Sequence[Projector], *, also_done: bool = False
) -> list[Standing]:
    """Each place where a projector has work to do, the longest waiting first."""
    reads = [(p.consumer.name, p.consumer.version, s) for p in projectors for s in p.prefixes]
    found = connection.execute(_STANDINGS, (*columns_of(reads), also_done)) if reads else ()
    return list(dict.fromkeys(map(Standing._make, found)))


def is_any_behind(
    connection: Connection, projectors: Sequence[Projector], streams: Iterable[str]
) -> bool:
    """For a few streams that were just projected, at a fraction of the cost of `standings`."""
    names = [projector.consumer.name for projector in projectors if projector.is_deferred]
    return connection.execute(_ANY_BEHIND, (list(streams), names)).rowcount > 0


def begin(connection: Connection, projector: Projector, streams: Iterable[str]) -> None:
    """Start at 0 where there is no checkpoint. Rows left there under another name are cleared."""
    clear = sql.Composed(
        [
            _CLEAR.format(sql.Identifier(f"cleared_{table}"), sql.Identifier(table))
            for table in dict.fromkeys(projector.tables)
        ]
    )
    consumer = projector.consumer
    connection.execute(_BEGIN.format(clear), (consumer.name, consumer.version, sorted(streams)))


def take(
    connection: Connection, consumer: Consumer, streams: Iterable[str]
) -> dict[str, Checkpoint]:
    """Hold those of these checkpoints that nobody else does, until the transaction ends."""
    found = connection.execute(_TAKE, (consumer.name, list(streams)))
    return {stream: Checkpoint(seq, version) for stream, seq, version in found}


def hold(connection: Connection, consumer: Consumer, stream: str) -> Checkpoint:
    """Wait for one checkpoint, and hold it until the transaction ends."""
    return Checkpoint(*connection.execute(_HOLD, (consumer.name, stream)).fetchall()[0])


def move(
    connection: Connection,
    consumer: Consumer,
    reached: Mapping[str, int],
    reread: Mapping[str, int] | None = None,
) -> None:
    again = [reread.get(stream, 0) if reread else 0 for stream in reached]
    values = (consumer.name, consumer.version, list(reached), list(reached.values()), again)
    connection.execute(_MOVE, values)


def step_to(connection: Connection, consumer: Consumer, stream: str, seq: int) -> bool:
    """Move on by one event. False if the checkpoint is anywhere but just before it."""
    values = (consumer.name, consumer.version, stream, seq - 1)
    return connection.execute(_STEP, values).rowcount == 1


def note_failure(connection: Connection, consumer: Consumer, stream: str, cause: str) -> None:
    connection.execute(_FAIL, (cause, consumer.name, stream, cause, consumer.name, [stream]))


def restart_if_outdated(connection: Connection, consumer: Consumer) -> bool:
    """For a consumer whose state spans streams, and so cannot be made anew one at a time."""
    query = """
        DELETE FROM checkpoints WHERE consumer = %(name)s
        AND EXISTS (SELECT FROM checkpoints WHERE consumer = %(name)s AND version <> %(version)s)
    """
    values = {"name": consumer.name, "version": consumer.version}
    return connection.execute(query, values).rowcount > 0
