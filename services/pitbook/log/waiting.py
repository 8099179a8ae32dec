"""Whoever has just recorded something expects the next answer to show it."""

from contextlib import suppress

from pitbook.errors import RefusalError
from pitbook.log.book import Book
from pitbook.log.checkpoints import BATCH_EVENTS, backlog, wait_for
from pitbook.log.reading import last_position

_PATIENCE_SECONDS = 3


def let_settle(book: Book, stream: str) -> None:
    """What was recorded stands whether or not this succeeds, so a slow stream is no error."""
    book.after_commit(lambda: _wait(book, stream))


def _wait(book: Book, stream: str) -> None:
    if backlog(book).events > BATCH_EVENTS:
        return
    with book.connection() as connection:
        head = last_position(connection, stream)
    with suppress(RefusalError):
        wait_for(book, {stream: head}, _PATIENCE_SECONDS)
