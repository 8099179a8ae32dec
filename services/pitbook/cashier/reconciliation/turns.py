"""Lets one process at a time work on a reconciliation, so that sweeps do not pile up behind it."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from pitbook.log.book import Book
from pitbook.log.database import connect

_TRY = "SELECT pg_try_advisory_lock(hashtext('reconciliation'), %s)"
_WAIT = "SELECT true FROM pg_advisory_lock(hashtext('reconciliation'), %s)"


@contextmanager
def turn_at(book: Book, number: int, *, wait: bool = False) -> Iterator[bool]:
    """Whether it is this process's turn. The turn ends with the process, if that is killed."""
    with closing(connect(book.settings.database_url)) as connection:
        yield connection.execute(_WAIT if wait else _TRY, (number,)).fetchall()[0][0]
