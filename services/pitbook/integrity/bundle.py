"""Signed ZIP files, for report bundles and backups.

A signed manifest vouches for each member. The archive's comment signs every byte before it, since
a ZIP has many bytes that belong to no member.
"""

import hashlib
import io
import lzma
import os
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime
from typing import IO

from pitbook.integrity.keyring import Keyring
from pitbook.integrity.signing import (
    Document,
    ProofError,
    PublicKey,
    canonical,
    check,
    is_signed_by,
    read_document,
    sign,
    stamp,
)
from pitbook_domain.errors import quoted

BUNDLE = "pitbook-bundle/1"
MANIFEST = "manifest.json"
SIGNATURE_CHARACTERS = 128
_MAX_MANIFEST_BYTES = 16 << 20
_CHUNK_BYTES = 1 << 20
# All that zipfile raises on a damaged archive.
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    KeyError,
    OSError,
    OverflowError,
    RuntimeError,
    ValueError,
)


class BundleWriter:
    """Writes members of any size to a file that is open for reading too."""

    def __init__(self, file: IO[bytes], made_at: datetime) -> None:
        self._file = file
        self._made_at = made_at
        self._archive = zipfile.ZipFile(file, "w")
        self._members: dict[str, Document] = {}

    def __enter__(self) -> "BundleWriter":
        return self

    def __exit__(self, *_: object) -> None:
        self._archive.close()

    def add(self, name: str, chunks: Iterable[bytes], *, large: bool = False) -> None:
        entry, running = self._entry(name), hashlib.sha256()
        if large:
            # Before Python 3.13 this is the only way to give a streamed member its level.
            entry._compresslevel = zlib.Z_BEST_SPEED  # type: ignore[attr-defined]
        with self._archive.open(entry, "w", force_zip64=large) as member:
            for chunk in chunks:
                running.update(chunk)
                member.write(chunk)
        self._members[name] = {"bytes": entry.file_size, "sha256": running.hexdigest()}

    def sign(self, keyring: Keyring, kind: str, about: Mapping[str, object]) -> Document:
        content = {
            "kind": kind,
            "about": dict(about),
            "made_at": stamp(self._made_at),
            "files": self._members,
            "rotations": list(keyring.rotations),
        }
        manifest = sign(keyring, BUNDLE, content)
        self._archive.writestr(self._entry(MANIFEST), canonical(manifest))
        self._archive.comment = b"0" * SIGNATURE_CHARACTERS
        self._archive.close()
        signature = keyring.signature(_all_but_the_comment(self._file))
        self._file.write(signature.encode())
        return manifest

    def _entry(self, name: str) -> zipfile.ZipInfo:
        entry = zipfile.ZipInfo(name, self._made_at.astimezone(UTC).timetuple()[:6])
        entry.compress_type = zipfile.ZIP_DEFLATED
        entry.external_attr = 0o644 << 16
        return entry


def signed_zip(
    keyring: Keyring,
    kind: str,
    about: Mapping[str, object],
    files: Mapping[str, bytes],
    made_at: datetime,
) -> bytes:
    buffer = io.BytesIO()
    with BundleWriter(buffer, made_at) as bundle:
        for name, content in files.items():
            bundle.add(name, [content])
        bundle.sign(keyring, kind, about)
    return buffer.getvalue()


def chunks_of(file: IO[bytes]) -> Iterator[bytes]:
    while chunk := file.read(_CHUNK_BYTES):
        yield chunk


def read_manifest(file: IO[bytes]) -> Document:
    """What an archive says of itself, unchecked."""
    try:
        with zipfile.ZipFile(file) as archive, archive.open(MANIFEST) as member:
            return read_document(member.read(_MAX_MANIFEST_BYTES), MANIFEST)
    except _DAMAGE as error:
        raise ProofError(f"The archive is damaged or has no {MANIFEST} ({error}).") from error


def check_zip(file: IO[bytes], trusted: Iterable[PublicKey]) -> Document:
    """The manifest of an archive in which no byte has changed."""
    manifest = read_manifest(file)
    check(manifest, BUNDLE, trusted, MANIFEST)
    with zipfile.ZipFile(file) as archive:
        for name, signed in manifest["files"].items():
            _check_member(archive, name, signed)
        if added := set(archive.namelist()) - {MANIFEST, *manifest["files"]}:
            raise ProofError(f"{quoted(min(added))} was added to the archive after it was signed.")
    message = _all_but_the_comment(file)
    if not is_signed_by(manifest["key"], file.read().decode("latin-1"), message):
        raise ProofError("The archive was changed or packed again after it was signed.")
    return manifest


def _check_member(archive: zipfile.ZipFile, name: str, signed: Document) -> None:
    running = hashlib.sha256()
    try:
        if archive.getinfo(name).file_size == signed["bytes"]:
            with archive.open(name) as member:
                for chunk in chunks_of(member):
                    running.update(chunk)
    except _DAMAGE as error:
        raise ProofError(f"{name} is missing from the archive, or damaged.") from error
    if running.hexdigest() != signed["sha256"]:
        raise ProofError(f"{name} was changed after it was signed.")


def _all_but_the_comment(file: IO[bytes]) -> bytes:
    """The message that the comment signs. Leaves the file at the start of the comment."""
    left = file.seek(0, os.SEEK_END) - SIGNATURE_CHARACTERS
    file.seek(0)
    running = hashlib.sha256()
    while left > 0 and (chunk := file.read(min(left, _CHUNK_BYTES))):
        running.update(chunk)
        left -= len(chunk)
    return b"pitbook-zip/1 " + running.hexdigest().encode()
