"""Issued versions as the console reads them: one in summary, or any two compared."""

from pitbook.compliance.causes import causes_since
from pitbook.compliance.document.comparison import changes_between
from pitbook.compliance.document.summary import Summary, summarise
from pitbook.compliance.sections import CHANGES
from pitbook.compliance.versions import Version, load_baseline, load_report, load_summary
from pitbook.log.book import Book
from pitbook.temporary import temporary_folder


def summary_of(book: Book, version: Version) -> Summary:
    with book.connection() as connection:
        return load_summary(connection, version)


def compared(book: Book, older: Version, newer: Version) -> Summary:
    """The newer one's summary, whose `changes` are those since the older one."""
    if newer.number == older.number + 1:
        return summary_of(book, newer)
    with book.snapshot() as connection, temporary_folder() as folder:
        old = load_report(connection, older, folder / "old")
        new = load_report(connection, newer, folder / "new")
        then, now = load_baseline(connection, older), load_baseline(connection, newer)
        new.fill(CHANGES, changes_between(old, new, causes_since(connection, old, then, new, now)))
        return summarise(new)
