"""What must be done to an earlier release's book before anything is decided from it."""

from contextlib import closing

from pitbook import wiring
from pitbook.log.book import Book
from pitbook.log.checkpoints import upgrade
from pitbook.settings import Settings


def refill_staff_tables(settings: Settings) -> None:
    """Play is left to the workers. It uses a book of its own, as no connection may cross a fork."""
    with closing(Book(settings, wiring.projectors)) as book:
        upgrade(book, deferred_too=False)
