"""Waking workers. A nudge carries nothing: a lost one is made up for by the scheduler's sweep."""

import logging
import threading
import time
from contextlib import closing
from math import inf

from pitbook.errors import InvalidError

SETTLE_QUEUE = "settle"
JOBS_QUEUE = "jobs"
CATCH_UP = "catch_up"

# The least time between two nudges of a job. The first after a quiet spell goes at once.
_GATHER_SECONDS = 0.01
_UNHURRIED_SECONDS = 0.25
_REST_AFTER_FAILURE_SECONDS = 1.0

_Nudge = tuple[str, str]


class Nudger:
    """Sends from a thread of its own, so that no request ever waits for Redis."""

    def __init__(self, redis_url: str) -> None:
        self._redis_url = redis_url
        self._due_at: dict[_Nudge, float] = {}
        self._sent_at: dict[_Nudge, float] = {}
        self._changed = threading.Condition()
        self._thread: threading.Thread | None = None
        self._is_closing = False

    def nudge(self, job: str, queue: str, *, can_wait: bool = False) -> None:
        if not self._redis_url:
            return
        pause = _UNHURRIED_SECONDS if can_wait else _GATHER_SECONDS
        with self._changed:
            due_at = self._sent_at.get((job, queue), -inf) + pause
            if due_at < self._due_at.get((job, queue), inf):
                self._due_at[job, queue] = due_at
                self._changed.notify()
            if self._thread is None:
                self._thread = threading.Thread(target=self._run, name="nudger", daemon=True)
                self._thread.start()

    def close(self) -> None:
        with self._changed:
            self._is_closing = True
            self._changed.notify()
        if self._thread is not None:
            self._thread.join(timeout=2)

    def _run(self) -> None:
        from pitbook.log.broker import Broker  # slow to import, and most commands send nothing

        try:
            broker = Broker(self._redis_url)
        except InvalidError as error:
            logging.getLogger(__name__).warning("No worker is woken: %s", error)
            return
        with closing(broker):
            while due := self._take():
                if not all(broker.send(job, queue) for job, queue in due):
                    time.sleep(_REST_AFTER_FAILURE_SECONDS)

    def _take(self) -> list[_Nudge]:
        """Wait until some are due. On closing, all are."""
        with self._changed:
            while True:
                now = time.monotonic()
                due = [one for one, at in self._due_at.items() if at <= now or self._is_closing]
                if due or self._is_closing:
                    break
                self._changed.wait(min(self._due_at.values()) - now if self._due_at else None)
            for one in due:
                del self._due_at[one]
                self._sent_at[one] = now
        return due
