"""Who runs the servers. Postgres refuses root, so under root they get an unprivileged user."""

import hashlib
import os
import pwd
import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pitbook_ops.errors import OpsError

NOBODY = 65534
# A socket's whole path must fit 103 bytes on macOS, and each client parses it out of a URL.
FIT_FOR_SOCKETS = re.compile(r"[A-Za-z0-9_./-]{1,80}")


@dataclass(frozen=True)
class Account:
    uid: int
    gid: int

    @classmethod
    def for_servers(cls) -> "Account":
        if os.geteuid() != 0:
            return cls(os.geteuid(), os.getegid())
        for name in ("pitbook", "postgres", "nobody"):
            with suppress(KeyError):
                user = pwd.getpwnam(name)
                return cls(user.pw_uid, user.pw_gid)
        return cls(NOBODY, NOBODY)

    @property
    def is_borrowed(self) -> bool:
        return self.uid != os.geteuid()

    def process_options(self) -> dict[str, Any]:
        """What `subprocess` needs to run a server: none of our settings or secrets reach it."""
        kept = {
            name: os.environ[name] for name in ("PATH", "LD_LIBRARY_PATH") if name in os.environ
        }
        options: dict[str, Any] = {"cwd": "/", "env": kept | {"LC_ALL": "C"}, "umask": 0o077}
        if self.is_borrowed:
            options |= {"user": self.uid, "group": self.gid, "extra_groups": []}
        return options

    def can_enter(self, folder: Path) -> bool:
        folder = folder.resolve()
        return not self.is_borrowed or all(
            self._may_pass(step.stat()) for step in (folder, *folder.parents) if step.exists()
        )

    def _may_pass(self, folder: os.stat_result) -> bool:
        return bool(folder.st_mode & (stat.S_IXUSR if folder.st_uid == self.uid else stat.S_IXOTH))

    def take(self, folder: Path) -> None:
        """Make a folder this account's alone. A copy made by root comes back owned by root."""
        folder.mkdir(mode=0o700, exist_ok=True)
        folder.chmod(0o700)
        if self.is_borrowed and folder.stat().st_uid != self.uid:
            for path in (*folder.rglob("*"), folder):
                os.chown(path, self.uid, self.gid, follow_symlinks=False)

    @contextmanager
    def way_into(self, folder: Path) -> Iterator[tuple[str, tuple[int, ...]]]:
        """A path by which this account reaches its folder, and the descriptors to pass with it.

        Below a private parent such as /root it goes through an open descriptor, so that no
        permission has to be loosened.
        """
        if self.can_enter(folder):
            yield str(folder), ()
            return
        if not Path("/proc/self/fd").is_dir():
            raise OpsError(f"Postgres cannot reach {folder}. Run Pitbook as an ordinary user.")
        descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
        try:
            yield f"/proc/self/fd/{descriptor}", (descriptor,)
        finally:
            os.close(descriptor)

    def socket_folder(self, data: Path, server: str) -> Path:
        """Where a server listens: the same place at every start, so that its URL holds."""
        beside_data = data / f"{server}.socket"
        if FIT_FOR_SOCKETS.fullmatch(str(beside_data)) and self.can_enter(data):
            return beside_data
        digest = hashlib.sha256(os.fsencode(data)).hexdigest()[:16]
        return Path("/tmp", f"pitbook-{os.geteuid()}-{digest}-{server}")

    def take_socket_folder(self, folder: Path) -> None:
        """Whoever can enter this folder is trusted by the server, so it must be ours."""
        with suppress(FileExistsError):
            folder.mkdir(mode=0o700)
        found = folder.lstat()
        if not stat.S_ISDIR(found.st_mode) or found.st_uid not in (self.uid, os.geteuid()):
            raise OpsError(f"{folder} belongs to another user. Remove it and start again.")
        self.take(folder)
