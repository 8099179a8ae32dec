"""Running deferred projections: take streams that are behind, project, move their checkpoints."""

import time
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import psycopg
import structlog

from pitbook.errors import UnavailableError
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.log.projector import Batch, deferred_prefixes, project
from pitbook.log.reading import heads
from pitbook.log.records import Record

BATCH_EVENTS = 4000
BATCH_STREAMS = 200

# A full join can only be merged or hashed. The planner takes the prefixes to fit few streams,
# and would otherwise look each checkpoint up by itself.
_LAGGING = """
    FROM (
        SELECT stream, streams.seq - coalesce(checkpoints.seq, 0) AS events,
               checkpoints.seq IS NULL AS is_new, error, moved_at
        FROM streams FULL JOIN checkpoints USING (stream) OFFSET 0
    ) AS every_stream WHERE events > 0 AND stream ^@ ANY(%s)
"""
# Longest waiting first, so that a busy stream starves no other. A failed one rests a while.
_BEHIND = f"""
    SELECT stream, events, is_new, error IS NOT NULL {_LAGGING}
      AND (error IS NULL OR moved_at < now() - interval '5 seconds')
    ORDER BY moved_at NULLS FIRST, stream
"""
_STILL_BEHIND = """
    SELECT FROM unnest(%s::text[]) AS held (stream)
    WHERE (SELECT seq FROM streams WHERE stream = held.stream)
        > (SELECT seq FROM checkpoints WHERE stream = held.stream) LIMIT 1
"""
_TAKE = "SELECT stream, seq FROM checkpoints WHERE stream = ANY(%s) FOR UPDATE SKIP LOCKED"
_READ = """
    SELECT found.* FROM unnest(%s::text[], %s::bigint[]) AS taken (stream, seq), LATERAL (
        SELECT stream, seq, id, type, topic, sender, recorded_at, body, hash FROM events
        WHERE stream = taken.stream AND seq > taken.seq AND seq <= taken.seq + %s ORDER BY seq
    ) AS found
"""
_MOVE = """
    UPDATE checkpoints SET seq = moved.seq, error = NULL, moved_at = now()
    FROM unnest(%s::text[], %s::bigint[]) AS moved (stream, seq)
    WHERE checkpoints.stream = moved.stream
"""
_FAIL = """
    UPDATE checkpoints SET error = %s, moved_at = now()
    WHERE stream IN (SELECT stream FROM checkpoints WHERE stream = %s FOR UPDATE SKIP LOCKED)
"""
_BACKLOG = f"SELECT stream, events, error {_LAGGING} ORDER BY stream"


class Backlog(NamedTuple):
    events: int
    # Each stream whose projection fails, with the cause.
    failing: dict[str, str]


def backlog(book: Book) -> Backlog:
    with book.connection() as connection:
        # In this order, or work that moves from one to the other meanwhile would be missed.
        pending = sum(p.pending(connection) for p in book.projectors if p.pending)
        behind = connection.execute(_BACKLOG, (_prefixes(book),)).fetchall()
    failing = {stream: error for stream, _, error in behind if error}
    return Backlog(pending + sum(events for _, events, _ in behind), failing)


def catch_up(book: Book) -> int:
    """Project until nothing is left that this process can take. Gives the events projected."""
    total = 0
    while done := advance(book):
        total += done
    return total


def advance(book: Book) -> int:
    """One pass over the streams that are behind, a bounded batch to each transaction."""
    return _pass(book).total()


def work_a_shift(book: Book, seconds: float) -> bool:
    """Project what is behind now. False if the time ran out first.

    It goes round again only for the streams that it held, since another worker may have skipped
    those. Events of the others bring their own nudge. To chase them too would turn a busy floor
    into an endless run of tiny batches, each of which costs as many statements as a large one.
    """
    ends = time.monotonic() + seconds
    while projected := _pass(book):
        with book.connection() as connection:
            if not connection.execute(_STILL_BEHIND, (list(projected),)).rowcount:
                break
        if time.monotonic() > ends:
            return False
    return True


def wait_for(
    book: Book, wanted: Mapping[str, int] | None = None, timeout_seconds: float = 60
) -> None:
    """Help to project until checkpoints pass `wanted` (by default, today's heads).

    Raises, naming the streams, if one fails or none moves for `timeout_seconds`.
    """
    prefixes = deferred_prefixes(book.projectors)
    if wanted is None:
        with book.connection() as connection:
            wanted = heads(connection, prefixes)
    wanted = {stream: seq for stream, seq in wanted.items() if stream.startswith(prefixes)}
    deadline, before = 0.0, None
    while short := _short_of(book, wanted):
        if short != before:
            deadline, before = time.monotonic() + timeout_seconds, short
        if not advance(book):
            time.sleep(0.05)
        failing = [f"{s} ({error})" for s, error in backlog(book).failing.items() if s in short]
        if failing or time.monotonic() > deadline:
            raise UnavailableError(f"Settlement is stuck on {', '.join(failing or short)}.")


def _short_of(book: Book, wanted: Mapping[str, int]) -> dict[str, int]:
    with book.connection() as connection:
        reached = dict(connection.execute("SELECT stream, seq FROM checkpoints").fetchall())
    return {s: reached.get(s, 0) for s, seq in wanted.items() if reached.get(s, 0) < seq}


def _prefixes(book: Book) -> list[str]:
    return list(deferred_prefixes(book.projectors))


def _pass(book: Book) -> Counter[str]:
    """How many events of each stream were projected."""
    projected: Counter[str] = Counter()
    for group in _groups_behind(book):
        projected.update(_advance_apart_on_failure(book, group))
    return projected


def _groups_behind(book: Book) -> list[list[str]]:
    with book.connection() as connection:
        behind = connection.execute(_BEHIND, (_prefixes(book),)).fetchall()
        if new := sorted(stream for stream, _, is_new, _ in behind if is_new):
            connection.execute(
                "INSERT INTO checkpoints (stream) SELECT unnest(%s::text[]) ON CONFLICT DO NOTHING",
                (new,),
            )
    groups: list[list[str]] = []
    room = 0
    for stream, events, _, has_failed in behind:
        if has_failed or events > room or len(groups[-1]) == BATCH_STREAMS:
            groups.append([])
            room = 0 if has_failed else BATCH_EVENTS
        groups[-1].append(stream)
        room -= events
    return groups


def _advance_apart_on_failure(book: Book, streams: Sequence[str]) -> dict[str, int]:
    try:
        with book.transaction() as connection:
            return _advance(book, connection, streams)
    except Exception as error:
        # Only what says that Postgres is away, busy or full is no fault of the stream.
        if isinstance(error, psycopg.OperationalError) and (error.sqlstate or "08")[:2] != "54":
            raise
        if len(streams) > 1:
            apart = (_advance_apart_on_failure(book, [stream]) for stream in streams)
            return {stream: events for one in apart for stream, events in one.items()}
        # The message alone could quote an event, and so a face-down card.
        cause = type(error).__name__
        structlog.get_logger().error("stream_failed", stream=streams[0], exc_info=error)
        with book.connection() as connection:
            connection.execute(_FAIL, (cause, streams[0]))
        return {}


def _advance(book: Book, connection: Connection, streams: Sequence[str]) -> dict[str, int]:
    taken: dict[str, int] = dict(connection.execute(_TAKE, (list(streams),)).fetchall())
    if not taken:
        return {}
    records: dict[str, list[Record]] = {}
    found = connection.execute(
        _READ, (list(taken), list(taken.values()), BATCH_EVENTS), binary=True
    )
    for row in found.fetchall():
        records.setdefault(row[0], []).append(Record._make(row))
    deferred = [projector for projector in book.projectors if projector.is_deferred]
    project(connection, deferred, [Batch(stream, some) for stream, some in records.items()])
    connection.execute(_MOVE, (list(records), [some[-1].seq for some in records.values()]))
    return {stream: len(some) for stream, some in records.items()}
