"""Letting one process at a time do a job, whichever machine it runs on."""

from collections.abc import Iterator
from contextlib import contextmanager

from pitbook.log.book import Book
from pitbook.log.database import Connection

_TRY = "SELECT pg_try_advisory_xact_lock(hashtextextended(%s, 0))"
_WAIT = "SELECT true FROM pg_advisory_xact_lock(hashtextextended(%s, 0))"


@contextmanager
def exclusive(book: Book, job: str, *, wait: bool = True) -> Iterator[bool]:
    """Hold the job's lock, and say whether it was won, which is always so if it may `wait`.

    Inside a transaction the lock is held until that ends, so the next holder sees what it wrote.
    Outside one it is held for the block, which may commit many times. It is then lost if its
    connection drops, so check the log again before appending what must happen only once.
    """
    if book.is_in_transaction:
        with book.connection() as connection:
            yield _take(connection, job, wait)
        return
    with book.connection() as connection, connection.transaction():
        connection.execute("SET LOCAL lock_timeout = 0")
        yield _take(connection, job, wait)


def _take(connection: Connection, job: str, wait: bool) -> bool:
    return connection.execute(_WAIT if wait else _TRY, (job,)).fetchone() == (True,)
