"""A server that the commands on one data folder share: the first starts it, the last stops it."""

import fcntl
import os
import shutil
import signal
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import ClassVar, Self

from pitbook_ops.account import Account
from pitbook_ops.errors import OpsError
from pitbook_ops.locks import exclusively, lock_file, try_lock, wait_until
from pitbook_ops.processes import Process

# Recovery after a crash replays up to max_wal_size; a clean stop writes every dirty page.
START_SECONDS = 600
STOP_SECONDS = 120


def server_process(data: Path, name: str) -> Process:
    return Process(data / "run" / f"{name}.pid")


class EmbeddedServer(ABC):
    name: ClassVar[str]
    stop_signal: ClassVar[signal.Signals]

    def __init__(self, data: Path) -> None:
        self.data = data.resolve()
        self.account = Account.for_servers()
        self.process = server_process(self.data, self.name)
        self.log = self.data / "logs" / f"{self.name}.log"
        self._gate = self.data / "run" / f"{self.name}.lock"
        try:
            self.data.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.sockets = self.account.socket_folder(self.data, self.name)
        except OSError as error:
            raise OpsError(f"Cannot use {data} as the data folder: {error.strerror}.") from error

    @property
    @abstractmethod
    def url(self) -> str: ...

    @abstractmethod
    def _start(self) -> None: ...

    @abstractmethod
    def _is_ready(self) -> bool: ...

    @property
    def pid(self) -> int:
        """The pid of its latest start."""
        return self.process.last_pid or 0

    @contextmanager
    def leased(self) -> Iterator[Self]:
        holder = os.getpid()
        with lock_file(self.data / "run" / f"{self.name}.lease") as lease:
            fcntl.flock(lease, fcntl.LOCK_SH)
            try:
                self.ensure_running()
                yield self
            finally:
                # A forked worker unwinds through here too, and the lease is not its to end.
                if os.getpid() == holder:
                    self._leave(lease)

    def ensure_running(self) -> None:
        """Adopt the server that runs, or start one; return once it takes connections."""
        with exclusively(self._gate):
            if self._comes_up():
                return
            self.process.finish()
            try:
                self.account.take_socket_folder(self.sockets)
                self._start()
            except OSError as error:
                raise OpsError(f"Cannot start {self.name}: {error}.") from error
            if not self._comes_up():
                raise OpsError(f"{self.name} did not start: {self._complaint()} (see {self.log}).")

    def _comes_up(self) -> bool:
        if not wait_until(lambda: not self.process.pid or self._is_ready(), START_SECONDS):
            raise OpsError(f"{self.name} is not ready after {START_SECONDS} s (see {self.log}).")
        return self.process.pid is not None

    def _leave(self, lease: int) -> None:
        with exclusively(self._gate):
            fcntl.flock(lease, fcntl.LOCK_UN)
            if try_lock(lease):
                self.process.ask_to_stop(self.stop_signal)
                self.process.finish(STOP_SECONDS)
                shutil.rmtree(self.sockets, ignore_errors=True)

    def _launch(self, argv: Sequence[str], pass_fds: Sequence[int] = ()) -> None:
        self.log.parent.mkdir(mode=0o700, exist_ok=True)
        with self.log.open("ab") as log:
            options = self.account.process_options()
            self.process.start(argv, pass_fds, stdout=log, stderr=log, **options)

    def _complaint(self) -> str:
        lines = self.log.read_text(errors="replace").strip().splitlines()[-5:]
        fatal = [line for line in lines if "FATAL" in line or "PANIC" in line]
        return (fatal or lines or ["it gave no reason"])[-1]
