"""Temporary files that have names. They may hold what is redacted later, so none may be left.

Each lies in a folder that its process keeps locked. The lock goes with the process, however that
ends, so a folder that is not locked was left by a crash, and anyone may remove it.
"""

import fcntl
import os
import re
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

_PREFIX = "pitbook-temporary-"
# The first release locked nothing, so only their age says that its copies are left over.
_UNLOCKED_NAME = re.compile("pitbook-(report-)?[a-z0-9_]{8}")
_UNLOCKED_SECONDS = 3600


@contextmanager
def temporary_folder() -> Iterator[Path]:
    while True:
        folder = Path(tempfile.mkdtemp(prefix=_PREFIX))
        # Between the making and the lock, a sweep may have taken it for a leftover.
        with _locked(folder) as is_ours:
            if is_ours:
                try:
                    yield folder
                finally:
                    shutil.rmtree(folder, ignore_errors=True)
                return


@contextmanager
def temporary_file() -> Iterator[IO[bytes]]:
    """Its `name` is its path. Where none is needed, `tempfile.TemporaryFile` leaves nothing."""
    with temporary_folder() as folder, (folder / "file").open("w+b") as file:
        yield file


def remove_leftovers() -> None:
    """What this user's processes left on this machine when they were killed."""
    for path in Path(tempfile.gettempdir()).glob("pitbook-*"):
        with suppress(OSError):
            found = path.lstat()
            if found.st_uid != os.geteuid() or path.is_symlink():
                continue
            if path.name.startswith(_PREFIX):
                with _locked(path) as is_left:
                    if is_left:
                        shutil.rmtree(path)
            elif _UNLOCKED_NAME.fullmatch(path.name) and (
                time.time() - found.st_mtime > _UNLOCKED_SECONDS
            ):
                if path.is_file():
                    path.unlink()
                elif path.name.startswith("pitbook-report-"):
                    shutil.rmtree(path)


@contextmanager
def _locked(folder: Path) -> Iterator[bool]:
    """Whether the folder is there and the lock on it was won."""
    try:
        descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    except FileNotFoundError:
        yield False
        return
    try:
        is_won = False
        with suppress(BlockingIOError):
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            is_won = folder.exists()
        yield is_won
    finally:
        os.close(descriptor)
