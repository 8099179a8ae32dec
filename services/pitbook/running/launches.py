"""What a running `up` leaves in the data folder, so that other commands can find it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from pitbook_ops.locks import is_held, wait_until
from pitbook_ops.supervisor import launcher_lock

_START_SECONDS = 60


class Launch(msgspec.Struct, frozen=True):
    url: str
    # Empty for the embedded Postgres, which a command leases, and so waits for if it is down.
    database_url: str
    redis_url: str


@contextmanager
def announced(data: Path, launch: Launch) -> Iterator[None]:
    draft = _file(data).with_suffix(".new")
    draft.touch(mode=0o600)  # The URLs may hold passwords.
    draft.write_bytes(msgspec.json.encode(launch))
    draft.replace(_file(data))
    try:
        yield
    finally:
        forget(data)


def forget(data: Path) -> None:
    _file(data).unlink(missing_ok=True)


def current_launch(data: Path) -> Launch | None:
    """None if no `up` runs on this folder. One that is starting is waited for."""
    lock = launcher_lock(data)
    wait_until(lambda: not is_held(lock) or _read(data), _START_SECONDS)
    return _read(data) if is_held(lock) else None


def _read(data: Path) -> Launch | None:
    try:
        return msgspec.json.decode(_file(data).read_bytes(), type=Launch)
    except FileNotFoundError:
        return None


def _file(data: Path) -> Path:
    return data / "run" / "up.json"
