"""Filling one projector's tables from one stream, in the transaction that is given."""

from collections.abc import Iterator, Sequence

from psycopg import sql

from pitbook.log import positions
from pitbook.log.appending import lock
from pitbook.log.database import Connection
from pitbook.log.long_topics import joined
from pitbook.log.projector import Batch, Projector, projectors_of
from pitbook.log.reading import read_page
from pitbook.log.records import Record

PAGE_EVENTS = 4000


def fill(connection: Connection, projector: Projector, stream: str, *, anew: bool = False) -> int:
    """Make its rows those of its version, and give the number of events replayed.

    A deferred projector goes as far as it had come, since what lies beyond may need to append.
    """
    head = None if projector.is_deferred else lock(connection, [stream])[stream].seq
    return _fill(connection, projector, stream, head, anew)


def project_appended(
    connection: Connection, projectors: Sequence[Projector], record: Record
) -> None:
    """Project an event in the transaction that appended it, and never on top of outdated rows."""
    for projector in projectors_of(projectors, record.stream):
        if not projector.is_deferred:
            while not positions.step_to(connection, projector.consumer, record.stream, record.seq):
                _fill(connection, projector, record.stream, record.seq - 1, anew=False)
            projector.project(connection, [Batch(record.stream, [record])])


def _fill(
    connection: Connection, projector: Projector, stream: str, through: int | None, anew: bool
) -> int:
    start, version = positions.hold(connection, projector.consumer, stream)
    through = start if through is None else through
    if anew or version != projector.consumer.version or start > through:
        start = 0
        for table in dict.fromkeys(projector.tables):
            clear = sql.SQL("DELETE FROM {} WHERE stream = %s").format(sql.Identifier(table))
            connection.execute(clear, (stream,))
    replay_span(connection, projector, stream, start, through)
    positions.move(connection, projector.consumer, {stream: through})
    return through - start


def replay_span(
    connection: Connection, projector: Projector, stream: str, start: int, through: int
) -> None:
    for records in joined(pages_of(connection, stream, start, through, PAGE_EVENTS)):
        projector.project(connection, [Batch(stream, records, is_replay=True)])


def pages_of(
    connection: Connection, stream: str, after: int, through: int, size: int
) -> Iterator[list[Record]]:
    while after < through and (
        page := read_page(connection, stream, after, min(size, through - after))
    ):
        yield page
        after = page[-1].seq
