"""The job that settles and projects."""

from pitbook.log.book import Book, Job
from pitbook.log.checkpoints import work_a_shift
from pitbook.log.nudging import CATCH_UP, SETTLE_QUEUE

# A task ends now and then even under load, so that its worker can be stopped cleanly.
_SHIFT_SECONDS = 3


def _settle(book: Book) -> None:
    if not work_a_shift(book, _SHIFT_SECONDS):
        book.nudge(CATCH_UP, SETTLE_QUEUE)


JOBS = [Job(CATCH_UP, _settle, every_seconds=1, queue=SETTLE_QUEUE, counts_attempts=True)]
