"""The API's processes, among which lasting connections are shared out evenly."""

import mmap
import select
import time
from typing import Any

from gunicorn.workers.gthread import ThreadWorker

from pitbook.web.threads import RequestThreads

_PLACES = 256
_VACANT = 2**31 - 1
# A busy process needs a few turns at the interpreter's lock before it can accept.
_GIVE_WAY_SECONDS = 0.03
_LOOK_SECONDS = 0.0005
_REST_SECONDS = 0.3
# Many connections even out by chance, and a floor that reconnects must not wait at each.
_LEEWAY = 1.2


class Connections:
    """How many each process holds. Made before the fork, in shared memory."""

    def __init__(self) -> None:
        self._held = memoryview(mmap.mmap(-1, 4 * _PLACES)).cast("i")
        for place in range(_PLACES):
            self._held[place] = _VACANT

    def note(self, pid: int, held: int) -> None:
        self._held[pid % _PLACES] = held

    def forget(self, pid: int) -> None:
        self.note(pid, _VACANT)

    def fewest(self) -> int:
        return min(self._held)


class SharingProcess(ThreadWorker):  # type: ignore[misc]
    """Left to itself, the process that wakes first accepts a whole burst of connections.

    Feeds keep theirs open, so that one would then do all the recording, on one core.
    """

    connections = Connections()
    _gives_way_from = 0.0

    def get_thread_pool(self) -> RequestThreads:
        return RequestThreads(self.cfg.threads, lambda: bool(self.alive))

    def notify(self) -> None:
        """Called at each turn of gunicorn's loop."""
        self.connections.note(self.pid, self.nr_conns)
        super().notify()

    def accept(self, listener: Any) -> None:
        if time.monotonic() >= self._gives_way_from:
            self._give_way(listener)
        super().accept(listener)

    def _give_way(self, listener: Any) -> None:
        """Let a process that holds fewer go first. It may be stuck, so never wait long or often."""
        deadline = time.monotonic() + _GIVE_WAY_SECONDS
        while self.nr_conns > self.connections.fewest() * _LEEWAY and _has_caller(listener):
            if time.monotonic() > deadline:
                self._gives_way_from = deadline + _REST_SECONDS
                return
            time.sleep(_LOOK_SECONDS)


def _has_caller(listener: Any) -> bool:
    return bool(select.select([listener], [], [], 0)[0])
