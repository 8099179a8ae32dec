"""A count of answers by HTTP status, over all the processes of one API."""

import mmap
import os
import threading

_STATUSES = 600
_ROWS = 256
# Shown from zero, or an alert on their increase would miss the first.
_WATCHED = (409, 422, 500, 503)


class AnswerCounts:
    """Made before the fork, in shared memory, so whichever process is scraped knows the sum.

    Each process writes a row of its own: a lock between them could die with its holder.
    """

    def __init__(self) -> None:
        self._counts = memoryview(mmap.mmap(-1, 8 * _ROWS * _STATUSES)).cast("Q")
        self._among_threads = threading.Lock()

    def add(self, status: int) -> None:
        with self._among_threads:
            self._counts[os.getpid() % _ROWS * _STATUSES + status] += 1

    def by_status(self) -> dict[int, int]:
        sums = {status: sum(self._counts[status::_STATUSES]) for status in range(200, _STATUSES)}
        return {status: count for status, count in sums.items() if count or status in _WATCHED}
