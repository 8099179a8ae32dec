"""What must be done to an earlier release's book before anything is decided from it."""

from contextlib import closing, suppress

from psycopg.errors import ReadOnlySqlTransaction

from pitbook import wiring
from pitbook.compliance.changing_settings import start_with_settings
from pitbook.compliance.inherited_settings import inherit_settings
from pitbook.log.book import Book
from pitbook.log.checkpoints import upgrade
from pitbook.settings import Settings
from pitbook.temporary import remove_leftovers
from pitbook_domain.gaming_day import Calendar


def refill_staff_tables(settings: Settings) -> None:
    """Play is left to the workers. It uses a book of its own, as no connection may cross a fork."""
    with closing(Book(settings, wiring.projectors)) as book:
        upgrade(book, deferred_too=False)
        inherit_settings(book)


def prepare_to_run(settings: Settings) -> Calendar:
    """That, and holding the settings against those of the book. Gives its calendar."""
    remove_leftovers()
    with closing(Book(settings, wiring.projectors)) as book:
        upgrade(book, deferred_too=False)
        # A part may start on a standby that is about to be promoted.
        with suppress(ReadOnlySqlTransaction):
            start_with_settings(book)
        return book.calendar
