"""Waking workers. A nudge carries nothing: a lost one is made up for by the scheduler's sweep."""

import threading
import time
from contextlib import closing

SETTLE_QUEUE = "settle"
JOBS_QUEUE = "jobs"
CATCH_UP = "catch_up"

_GATHER_SECONDS = 0.01
_REST_AFTER_FAILURE_SECONDS = 1.0


class Nudger:
    """Sends from a thread of its own, so that no request ever waits for Redis."""

    def __init__(self, redis_url: str) -> None:
        self._redis_url = redis_url
        self._wanted: set[tuple[str, str]] = set()
        self._changed = threading.Condition()
        self._thread: threading.Thread | None = None
        self._is_closing = False

    def nudge(self, job: str, queue: str) -> None:
        if not self._redis_url:
            return
        with self._changed:
            self._wanted.add((job, queue))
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

        with closing(Broker(self._redis_url)) as broker:
            while wanted := self._take():
                was_sent = all(broker.send(job, queue) for job, queue in wanted)
                time.sleep(_GATHER_SECONDS if was_sent else _REST_AFTER_FAILURE_SECONDS)

    def _take(self) -> set[tuple[str, str]]:
        with self._changed:
            self._changed.wait_for(lambda: self._wanted or self._is_closing)
            wanted, self._wanted = self._wanted, set()
        return wanted
