"""A process that any later command can find and stop, whatever became of its launcher.

The process inherits a lock on its own pid file, and its children inherit it in turn. While the
lock is held some of them are alive; once it is free the pid means nothing and is never signalled.
"""

import os
import signal
import subprocess
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pitbook_ops.errors import OpsError
from pitbook_ops.locks import is_held, lock_file, try_lock, wait_until

ZOMBIE = b"Z"

# Kept until they are reaped: a zombie's pid still looks alive to Postgres.
_children: dict[int, subprocess.Popen[bytes]] = {}


@dataclass(frozen=True)
class Process:
    pid_file: Path

    @property
    def last_pid(self) -> int | None:
        """The pid of the latest start, alive or not."""
        try:
            return int(self.pid_file.read_text())
        except (FileNotFoundError, ValueError):
            return None

    @property
    def pid(self) -> int | None:
        """The pid, while the process runs."""
        pid = self.last_pid
        return pid if pid and _is_alive(pid) and is_held(self.pid_file) else None

    def pids(self) -> list[int]:
        """Its pid and, where /proc tells them, those of the workers that it forked."""
        if not (pid := self.pid):
            return []
        others = (int(folder.name) for folder in Path("/proc").glob("[0-9]*"))
        return [pid, *sorted(each for each in others if _parent_of_living(each) == pid)]

    def start(
        self,
        argv: Sequence[str],
        pass_fds: Sequence[int] = (),
        before_exec: Callable[[], object] = lambda: None,
        **options: Any,
    ) -> None:
        """Start it in a session of its own, so that a terminal's Ctrl-C reaches only us."""
        with lock_file(self.pid_file) as lock:
            if not wait_until(lambda: try_lock(lock), 5):
                raise OpsError(f"An earlier {self.pid_file.stem} is still running.")

            def in_the_child() -> None:
                # Here, so that no moment of our own death leaves it running unrecorded.
                _write_pid(lock, os.getpid())
                before_exec()

            try:
                _write_pid(lock, 0)
                child = subprocess.Popen(
                    argv,
                    stdin=subprocess.DEVNULL,
                    start_new_session=True,
                    pass_fds=(lock, *pass_fds),
                    preexec_fn=in_the_child,
                    **options,
                )
            except OSError as error:
                raise OpsError(f"Cannot start {argv[0]}: {error.strerror}.") from error
            _children[child.pid] = child

    def ask_to_stop(self, how: signal.Signals = signal.SIGTERM) -> None:
        if pid := self.pid:
            with suppress(ProcessLookupError):
                os.kill(pid, how)
                os.killpg(pid, signal.SIGCONT)  # A suspended process would not hear.

    def finish(self, grace_seconds: float = 0) -> None:
        """Give it time to end, then kill what is left of it, orphaned children included."""
        wait_until(lambda: not self.pid, grace_seconds)
        pid = self.last_pid
        if pid and is_held(self.pid_file):
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(pid, signal.SIGKILL)
        if not wait_until(lambda: not is_held(self.pid_file), 60):
            raise OpsError(f"Processes of {self.pid_file.stem} (pid {pid}) do not stop.")
        if pid and (child := _children.pop(pid, None)):
            child.wait()


def _write_pid(descriptor: int, pid: int) -> None:
    """Over the last one, at a fixed width, so that it needs no room on a full disk."""
    os.pwrite(descriptor, b"%10d\n" % pid, 0)


def _is_alive(pid: int) -> bool:
    if child := _children.get(pid):
        return child.poll() is None
    try:
        os.kill(pid, 0)
    except (ProcessLookupError, PermissionError):
        return False
    return _status(pid)[:1] != [ZOMBIE]


def _parent_of_living(pid: int) -> int | None:
    status = _status(pid)
    return int(status[1]) if status and status[0] != ZOMBIE else None


def _status(pid: int) -> list[bytes]:
    """The state, the parent and so on, or nothing where there is no /proc."""
    try:
        return Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()
    except OSError:
        return []
