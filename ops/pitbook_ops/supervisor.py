"""Keeps a set of processes and servers running, and leaves none behind."""

import ctypes
import signal
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from subprocess import DEVNULL

from pitbook_ops.embedded import EmbeddedServer
from pitbook_ops.errors import OpsError
from pitbook_ops.locks import lock_file, try_lock, wait_until
from pitbook_ops.processes import Process

STOP_SECONDS = 8
STEADY_SECONDS = 10
LONGEST_PAUSE_SECONDS = 4
PR_SET_PDEATHSIG = 1


def part(data: Path, name: str) -> Process:
    return Process(data / "run" / "parts" / f"{name}.pid")


def launcher_lock(data: Path) -> Path:
    return data / "run" / "up.lock"


@contextmanager
def sole_launcher(data: Path) -> Iterator[None]:
    with lock_file(launcher_lock(data)) as lock:
        # Not at the first refusal: `status` holds this lock for an instant when it looks.
        if not wait_until(lambda: try_lock(lock), 0.5):
            raise OpsError(f"Pitbook is already running on {data}. See `pitbook status`.")
        yield


def clear_leftovers(data: Path) -> None:
    """Stop the parts that a killed launcher left."""
    _stop([Process(path) for path in (data / "run" / "parts").glob("*.pid")])


@dataclass
class _Watched:
    name: str
    process: Process
    start: Callable[[], None]
    started_at: float = 0
    pause_seconds: float = 0

    def is_due(self) -> bool:
        return not self.process.pid and time.monotonic() >= self.started_at + self.pause_seconds

    def restart(self) -> None:
        """One that keeps dying is tried less and less often, and never given up."""
        was_steady = time.monotonic() - self.started_at > STEADY_SECONDS
        longer = min(2 * self.pause_seconds or 0.5, LONGEST_PAUSE_SECONDS)
        self.pause_seconds = 0 if was_steady else longer
        self.started_at = time.monotonic()
        self.start()


class Supervisor:
    """A context manager: entering launches the parts, and leaving stops them."""

    def __init__(
        self,
        data: Path,
        commands: Mapping[str, Sequence[str]],
        environment: Mapping[str, str],
        servers: Sequence[EmbeddedServer],
        report: Callable[[str, str], None],
    ) -> None:
        self._report = report
        self._servers = [_Watched(each.name, each.process, each.ensure_running) for each in servers]
        self._parts = []
        for name, argv in commands.items():
            process = part(data, name)
            start = partial(_launch, process, argv, environment)
            self._parts.append(_Watched(name, process, start))

    def __enter__(self) -> "Supervisor":
        try:
            for each in self._parts:
                each.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        _stop([each.process for each in self._parts])

    def dead_parts(self) -> list[str]:
        return [each.name for each in self._parts if not each.process.pid]

    def restart_the_dead(self) -> None:
        for each in (*self._servers, *self._parts):
            if each.is_due():
                self._report(each.name, "stopped; starting it again")
                try:
                    each.restart()
                except (OpsError, OSError) as error:
                    self._report(each.name, str(error))


def _launch(process: Process, argv: Sequence[str], environment: Mapping[str, str]) -> None:
    # First the children of one that was killed: they may still hold its port.
    process.finish()
    # Logs go to standard error. On standard output there is only Celery's chatter.
    process.start(argv, env=environment, stdout=DEVNULL, before_exec=_end_with_launcher())


def _end_with_launcher() -> Callable[[], object]:
    """On Linux a part gets SIGTERM when its launcher dies, even by SIGKILL."""
    if sys.platform == "linux":
        return partial(ctypes.CDLL(None).prctl, PR_SET_PDEATHSIG, int(signal.SIGTERM))
    return lambda: None


def _stop(processes: Sequence[Process]) -> None:
    for process in processes:
        process.ask_to_stop()
    wait_until(lambda: not any(process.pid for process in processes), STOP_SECONDS)
    for process in processes:
        process.finish()
