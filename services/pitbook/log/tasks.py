"""The job that settles and projects."""

import time

from pitbook.log.book import Book, Job
from pitbook.log.checkpoints import advance
from pitbook.log.nudging import CATCH_UP, SETTLE_QUEUE

# A task ends now and then even under load, so that its worker can be stopped cleanly.
_SHIFT_SECONDS = 3


def _work_a_shift(book: Book) -> None:
    ends = time.monotonic() + _SHIFT_SECONDS
    while advance(book):
        if time.monotonic() > ends:
            book.nudge(CATCH_UP, SETTLE_QUEUE)
            return


JOBS = [Job(CATCH_UP, _work_a_shift, every_seconds=1, queue=SETTLE_QUEUE)]
