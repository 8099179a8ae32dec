"""The API's processes, among which lasting connections are shared out evenly."""

import mmap
import time
from typing import Any

from gunicorn.workers.gthread import ThreadWorker

_PLACES = 256
_VACANT = 2**31 - 1
_GIVE_WAY_SECONDS = 0.003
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

    def notify(self) -> None:
        """Called at each turn of gunicorn's loop."""
        self.connections.note(self.pid, self.nr_conns)
        super().notify()

    def accept(self, listener: Any) -> None:
        # It only gives way, and never refuses: the other process may be stuck or dead.
        if self.nr_conns > self.connections.fewest() * _LEEWAY:
            time.sleep(_GIVE_WAY_SECONDS)
        super().accept(listener)
