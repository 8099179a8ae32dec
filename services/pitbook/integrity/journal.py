"""The copy of the seals outside the database: one file, a seal to a line, only ever added to."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from datetime import datetime
from pathlib import Path

import msgspec
from msgspec import Struct, field

from pitbook.integrity.durable_files import locked, replacing
from pitbook.integrity.keyring import AcceptedSeals
from pitbook.integrity.seal import Sealed
from pitbook.integrity.signing import ProofError, PublicKey


class _Bookmark(Struct):
    """Spares the sealer from reading years of seals each minute. Safe to delete."""

    offset: int = 0
    sealed: Sealed = field(default_factory=Sealed)


class SealJournal:
    def __init__(self, folder: Path) -> None:
        self.path = folder / "seals.jsonl"
        self._bookmark = folder / "bookmark.json"

    def locked(self) -> AbstractContextManager[None]:
        return locked(self.path)

    def size(self) -> int:
        return self.path.stat().st_size if self.path.exists() else 0

    def bodies(self, start: int = 0, end: int | None = None) -> Iterator[bytes]:
        """The seals between two offsets. A last line that a crash cut short is skipped."""
        if not self.path.exists():
            return
        with self.path.open("rb") as file:
            file.seek(start)
            for line in file:
                if line.endswith(b"\n") and (end is None or file.tell() <= end):
                    yield line[:-1]

    def latest(
        self, trusted: Sequence[PublicKey], accepted: Sequence[AcceptedSeals] = ()
    ) -> Sealed:
        return self._read_to_end(trusted, accepted).sealed

    def extend(
        self,
        bodies: Iterable[bytes],
        trusted: Sequence[PublicKey],
        accepted: Sequence[AcceptedSeals] = (),
    ) -> Sealed:
        """Adds seals, each once it has been checked. The caller holds the lock."""
        mark = self._read_to_end(trusted, accepted)
        with self.path.open("ab") as file:
            if file.tell() > mark.offset:
                file.truncate(mark.offset)
            for body in bodies:
                mark.sealed.follow(body, trusted, accepted)
                mark.offset += file.write(body + b"\n")
            file.flush()
            os.fsync(file.fileno())
        with replacing(self._bookmark) as file:
            file.write(msgspec.json.encode(mark))
        return mark.sealed

    def set_aside(self, at: datetime) -> Path:
        """Keeps the seals of the history that a restore replaces, and starts an empty journal."""
        self._bookmark.unlink(missing_ok=True)
        return self.path.rename(self.path.with_name(f"until-{at:%Y%m%dT%H%M%S.%fZ}.jsonl"))

    def _read_to_end(
        self, trusted: Sequence[PublicKey], accepted: Sequence[AcceptedSeals]
    ) -> _Bookmark:
        try:
            mark = msgspec.json.decode(self._bookmark.read_bytes(), type=_Bookmark)
        except (FileNotFoundError, msgspec.DecodeError):
            mark = _Bookmark()
        if mark.offset > self.size():
            mark = _Bookmark()
        try:
            for body in self.bodies(mark.offset):
                mark.sealed.follow(body, trusted, accepted)
                mark.offset += len(body) + 1
        except ProofError as error:
            raise ProofError(f"{self.path}: {error}") from error
        return mark
