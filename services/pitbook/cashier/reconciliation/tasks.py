"""The job that finishes reconciliations, and bookings too long for a request."""

from collections import deque

from pitbook.cashier.reconciliation import booking, queries, reconciling
from pitbook.cashier.reconciliation.model import JOB, job_of
from pitbook.log.book import Book, Job
from pitbook.log.exclusive import exclusive


def finish_waiting(book: Book) -> None:
    with book.connection() as connection:
        waiting = queries.waiting(connection)
    for found in waiting:
        with exclusive(book, job_of(found.id), wait=False) as is_ours:
            if is_ours:
                reconciling.reconcile(book, found.id)
                deque(booking.book_rest(book, found.id), maxlen=0)


JOBS = [Job(JOB, finish_waiting, every_seconds=5)]
