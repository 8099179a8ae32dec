"""The embedded Postgres and Redis of a data folder, each on a Unix socket in a private folder."""

import shutil
import signal
import socket
import subprocess
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from urllib.parse import quote

from pitbook_ops import binaries
from pitbook_ops.embedded import EmbeddedServer
from pitbook_ops.errors import OpsError

OWNER = DATABASE = "pitbook"
PORT = 5432  # Only part of the socket's name: nothing listens on TCP.

# Written once, so that an administrator's own tuning lasts.
TUNING = """
# Pitbook's starting values. Change them here or with ALTER SYSTEM.
max_connections = 200
shared_buffers = 256MB
work_mem = 16MB
maintenance_work_mem = 128MB
max_wal_size = 4GB
checkpoint_timeout = 10min
random_page_cost = 1.1
jit = off
timezone = 'UTC'
log_timezone = 'UTC'
log_checkpoints = off
# A failed statement or row could hold a secret or a face-down card.
log_error_verbosity = terse
log_min_error_statement = panic
"""


def postgres(data: Path) -> AbstractContextManager["Postgres"]:
    """Hold the data folder's Postgres running. `url` is the owner's, of the database `pitbook`."""
    return Postgres(data).leased()


def redis(data: Path) -> AbstractContextManager["Redis"]:
    """Hold the data folder's Redis running."""
    return Redis(data).leased()


class Postgres(EmbeddedServer):
    name = "postgres"
    stop_signal = signal.SIGINT  # "Fast" shutdown; SIGTERM would wait for every client.
    # Of a new cluster. None is the newest on this machine.
    major_version: int | None = None
    # Given at every start, so that no tuning can undo them.
    fixed: tuple[str, ...] = (
        "listen_addresses=",
        f"port={PORT}",
        "fsync=on",
        "synchronous_commit=on",
    )

    @property
    def url(self) -> str:
        host = quote(str(self.sockets), safe="/")
        return f"postgresql://{OWNER}@/{DATABASE}?host={host}&port={PORT}"

    @property
    def cluster(self) -> Path:
        return self.data / "postgres"

    def _start(self) -> None:
        if not self.cluster.exists():
            self._create_cluster()
        programs = binaries.postgres_folder(self.account, self._major_version())
        self.account.take(self.cluster)
        self._forget_last_start()
        options = (*self.fixed, f"unix_socket_directories={self.sockets}")
        with self.account.way_into(self.cluster) as (path, descriptors):
            argv = [str(programs / "postgres"), "-D", path, *(f"--{each}" for each in options)]
            self._launch(argv, descriptors)

    def _is_ready(self) -> bool:
        state = self._postmaster_state()
        return state[:1] == [str(self.pid)] and state[7:8] == ["ready"]

    def _postmaster_state(self) -> list[str]:
        try:
            text = (self.cluster / "postmaster.pid").read_text(errors="replace")
        except FileNotFoundError:
            return []
        return [line.strip() for line in text.splitlines()]

    def _forget_last_start(self) -> None:
        """Our last server is known to be gone, but its pid may be a zombie's or reused.

        A server that someone started by hand keeps its lock file, and Postgres refuses a second.
        """
        if self._postmaster_state()[:1] in ([], [str(self.pid)]):
            (self.cluster / "postmaster.pid").unlink(missing_ok=True)
            (self.sockets / f".s.PGSQL.{PORT}.lock").unlink(missing_ok=True)

    def _major_version(self) -> int:
        try:
            return int((self.cluster / "PG_VERSION").read_text())
        except (FileNotFoundError, ValueError):
            raise OpsError(f"{self.cluster} is not a Postgres data folder.") from None

    def _create_cluster(self) -> None:
        """Build it aside and rename it, so that an interrupted first start leaves nothing."""
        programs = binaries.postgres_folder(self.account, self.major_version)
        draft = self.data / "postgres.new"
        shutil.rmtree(draft, ignore_errors=True)
        self.account.take(draft)
        with self.account.way_into(draft) as (path, descriptors):
            choices = ["-U", OWNER, "-A", "trust", "-E", "UTF8", "--locale=C", "--data-checksums"]
            self._run([str(programs / "initdb"), "-D", path, *choices], descriptors)
            alone = [str(programs / "postgres"), "--single", "-D", path, "--exit_on_error=on"]
            self._run([*alone, "postgres"], descriptors, f"CREATE DATABASE {DATABASE}\n")
        with (draft / "postgresql.conf").open("a") as configuration:
            configuration.write(TUNING)
        draft.rename(self.cluster)

    def _run(self, argv: list[str], descriptors: Sequence[int], script: str = "") -> None:
        done = subprocess.run(
            argv,
            input=script,
            capture_output=True,
            text=True,
            errors="replace",
            pass_fds=descriptors,
            **self.account.process_options(),
        )
        if done.returncode != 0:
            cause = " ".join(done.stderr.split())
            raise OpsError(f"Cannot create the database in {self.data}: {cause}")


class Redis(EmbeddedServer):
    name = "redis"
    stop_signal = signal.SIGTERM

    @property
    def url(self) -> str:
        return f"unix://{self._socket}"

    @property
    def _socket(self) -> Path:
        return self.sockets / "redis.sock"

    def _start(self) -> None:
        # Redis holds no truth, so it saves nothing.
        options = {
            "port": "0",
            "unixsocket": str(self._socket),
            "unixsocketperm": "700",
            "dir": str(self.sockets),
            "save": "",
            "appendonly": "no",
            "loglevel": "warning",
        }
        words = [word for name, value in options.items() for word in (f"--{name}", value)]
        self._launch([str(binaries.redis_program(self.account)), *words])

    def _is_ready(self) -> bool:
        with socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(1)
            try:
                connection.connect(str(self._socket))
                connection.sendall(b"PING\r\n")
                return connection.recv(16).startswith(b"+PONG")
            except OSError:
                return False
