"""Making a stream's projections again from the log, while the service runs."""

import signal
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from multiprocessing import get_context
from os import cpu_count
from pathlib import Path

from psycopg import sql

from pitbook.log.appending import lock
from pitbook.log.book import Book
from pitbook.log.checkpoints import BATCH_EVENTS
from pitbook.log.collector import collect_rarely
from pitbook.log.database import Connection
from pitbook.log.projector import Batch, Projector, deferred_prefixes, project
from pitbook.log.reading import heads, read_page
from pitbook.settings import Settings

# Below this, starting processes costs more than it saves.
_PARALLEL_FROM_EVENTS = 50_000


def projected_heads(book: Book) -> dict[str, int]:
    with book.connection() as connection:
        return heads(connection, [prefix for p in book.projectors for prefix in p.prefixes])


def rebuild(book: Book) -> Iterator[tuple[str, int]]:
    """Rebuild every stream, giving each with its number of events as it is done."""
    sizes = projected_heads(book)
    streams = sorted(sizes, key=lambda stream: -sizes[stream])
    if sum(sizes.values()) < _PARALLEL_FROM_EVENTS:
        yield from ((stream, rebuild_stream(book, stream)) for stream in streams)
        return
    settings = book.settings
    work = partial(_rebuild_apart, settings.data, tuple(settings.values.items()), book.wire)
    # Ctrl-C ends each process without a word, and Postgres takes back its unfinished stream.
    quietly = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with ProcessPoolExecutor(min(cpu_count() or 1, 8), get_context("spawn"), quietly) as processes:
        yield from zip(streams, processes.map(work, streams), strict=True)


def rebuild_stream(book: Book, stream: str) -> int:
    """Readers see the old rows until the new ones are all there."""
    projectors = [p for p in book.projectors if stream.startswith(p.prefixes)]
    with book.transaction() as connection:
        connection.execute("SET LOCAL lock_timeout = 0")
        through = _hold_still(connection, stream, projectors)
        for table in {table for projector in projectors for table in projector.tables}:
            clear = sql.SQL("DELETE FROM {} WHERE stream = %s").format(sql.Identifier(table))
            connection.execute(clear, (stream,))
        replay(connection, projectors, stream, through)
    return through


def replay(
    connection: Connection, projectors: Sequence[Projector], stream: str, through: int
) -> None:
    """Project a stream from its start into tables that hold nothing of it. Appends nothing."""
    for after in range(0, through, BATCH_EVENTS):
        if records := read_page(connection, stream, after, min(BATCH_EVENTS, through - after)):
            project(connection, projectors, [Batch(stream, records, is_replay=True)])


def _hold_still(connection: Connection, stream: str, projectors: Sequence[Projector]) -> int:
    """Keep others from projecting the stream, and give how far it has been projected."""
    if not stream.startswith(deferred_prefixes(projectors)):
        return lock(connection, [stream])[stream].seq
    found = connection.execute(
        """
        INSERT INTO checkpoints (stream) VALUES (%s)
        ON CONFLICT (stream) DO UPDATE SET error = NULL RETURNING seq
        """,
        (stream,),
    )
    return int(found.fetchall()[0][0])


def _rebuild_apart(
    data: Path,
    values: tuple[tuple[str, str], ...],
    wire: Callable[[], Sequence[Projector]],
    stream: str,
) -> int:
    return rebuild_stream(_book_of_this_process(data, values, wire), stream)


@cache
def _book_of_this_process(
    data: Path, values: tuple[tuple[str, str], ...], wire: Callable[[], Sequence[Projector]]
) -> Book:
    collect_rarely()
    return Book(Settings(data, dict(values)), wire)
