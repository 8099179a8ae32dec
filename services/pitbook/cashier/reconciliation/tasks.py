"""The job that finishes reconciliations, and bookings too long for a request."""

from collections import deque

from pitbook.cashier.reconciliation import booking, queries, reconciling
from pitbook.cashier.reconciliation.model import JOB, Failure, Reconciliation, job_of
from pitbook.files.errors import FileError
from pitbook.log.attempts import GivenUpError, attempt, forget
from pitbook.log.book import Book, Job
from pitbook.log.exclusive import exclusive


def finish_waiting(book: Book) -> None:
    with book.connection() as connection:
        waiting = queries.waiting(connection)
    for found in waiting:
        with exclusive(book, job_of(found.id), wait=False) as is_ours:
            if is_ours:
                _finish(book, found)


def _finish(book: Book, found: Reconciliation) -> None:
    try:
        with attempt(book, job_of(found.id)):
            reconciling.reconcile(book, found.id)
            deque(booking.book_rest(book, found.id), maxlen=0)
    except GivenUpError as error:
        # A booking is half done, so it only rests, and the book's status names it.
        if found.status == "running":
            with book.transaction() as connection:
                reconciling.fail(book, found, Failure.of(FileError(error.detail)))
                forget(connection, job_of(found.id))


JOBS = [Job(JOB, finish_waiting, every_seconds=5, counts_attempts=True)]
