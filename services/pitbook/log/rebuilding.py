"""Making a stream's projections again from the log, while the service runs."""

import signal
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from multiprocessing import get_context
from os import cpu_count
from pathlib import Path

from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.log.filling import fill, replay_span
from pitbook.log.garbage import collect_rarely
from pitbook.log.projector import Projector, projectors_of
from pitbook.log.reading import heads
from pitbook.settings import Settings

# Below this, starting processes costs more than it saves.
_PARALLEL_FROM_EVENTS = 120_000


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
    with book.transaction() as connection:
        connection.execute("SET LOCAL lock_timeout = 0")
        return rebuild_within(connection, book.projectors, stream)


def rebuild_within(connection: Connection, projectors: Sequence[Projector], stream: str) -> int:
    """In a transaction that is running. Gives how far the stream is projected."""
    own = projectors_of(projectors, stream)
    return max((fill(connection, projector, stream, anew=True) for projector in own), default=0)


def replay(
    connection: Connection, projectors: Sequence[Projector], stream: str, through: int
) -> None:
    """Project a stream from its start into tables that hold nothing of it. Appends nothing."""
    for projector in projectors_of(projectors, stream):
        replay_span(connection, projector, stream, 0, through)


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
