"""Opening the book for a command: on the configured database, or on the embedded one."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager

from pitbook.errors import InvalidError
from pitbook.log.book import Book
from pitbook.log.checkpoints import upgrade
from pitbook.log.kept_settings import given_calendar
from pitbook.log.migrating import is_current, migrate, where_else
from pitbook.log.projector import Projector
from pitbook.settings import Settings
from pitbook_ops.servers import postgres


def check_schema(url: str) -> None:
    if not is_current(url):
        cause = "The database's schema is not this release's. Run: pitbook migrate"
        raise InvalidError(f"{cause}. {hint}" if (hint := where_else(url)) else cause)


@contextmanager
def with_database(settings: Settings) -> Iterator[Settings]:
    """Settings that name a running database."""
    if settings.database_url:
        yield settings
        return
    settings.make_folder()
    with postgres(settings.data) as server:
        yield settings.but(database_url=server.url)


@contextmanager
def open_book(settings: Settings, wire: Callable[[], Sequence[Projector]]) -> Iterator[Book]:
    with ExitStack() as stack:
        running = stack.enter_context(with_database(settings))
        if not settings.database_url:
            migrate(running.database_url)
        else:
            check_schema(running.database_url)
        book = stack.enter_context(closing(Book(running, wire)))
        # Commands decide from what staff did, and may run before any worker has.
        upgrade(book, deferred_too=False)
        # Never a default, which a later start would take for a choice.
        if not settings.database_url and (given_calendar(settings) or book.keeps_calendar):
            settings.write_first_file(book.calendar)
        yield book
