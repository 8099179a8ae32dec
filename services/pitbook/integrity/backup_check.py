"""Checking a backup with no server: its signature, then its seals, chains and blobs."""

import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from itertools import groupby, islice
from operator import attrgetter, itemgetter
from struct import Struct
from typing import IO, Any, NamedTuple

from pitbook.integrity.backup import BACKUP, member_of
from pitbook.integrity.bundle import check_zip, chunks_of
from pitbook.integrity.chain import START, Chain, span_of
from pitbook.integrity.keyring import AcceptedSeals
from pitbook.integrity.seal import ChainEnd, Sealed
from pitbook.integrity.signing import Document, ProofError, PublicKey
from pitbook.log.records import Record

_COPY_HEADER_BYTES = 19
_POSTGRES_EPOCH = datetime(2000, 1, 1, tzinfo=UTC)
_length_at = Struct("!i").unpack_from


class CheckedBackup(NamedTuple):
    manifest: Document
    heads: dict[str, ChainEnd]
    seals: int
    # Of the heads that it was asked about, those that its chains do not pass through.
    lacking: dict[str, ChainEnd]

    @property
    def events(self) -> int:
        return sum(head.seq for head in self.heads.values())


def check_backup(
    file: IO[bytes],
    trusted: Iterable[PublicKey],
    wanted: Mapping[str, ChainEnd] | None = None,
    accepted: Sequence[AcceptedSeals] = (),
) -> CheckedBackup:
    manifest = check_zip(file, trusted)
    if manifest["kind"] != BACKUP:
        raise ProofError(f"It is a signed {manifest['kind']}, and no backup.")
    with zipfile.ZipFile(file) as archive:
        tables = _Tables(archive, manifest["about"]["tables"])
        sealed, accepted = Sealed(), [*accepted, *accepted_in(manifest)]
        for (body,) in tables.rows("seals", "body"):
            sealed.follow(body, manifest["about"]["keys"], accepted)
        heads, passed = _check_chains(tables, [sealed.heads, wanted or {}])
        claimed = {
            stream.decode(): ChainEnd(_integer(seq), last.hex())
            for stream, seq, last in tables.rows("streams", "stream", "seq", "hash")
        }
        _check_blobs(tables)
    for stream, head in sealed.heads.items():
        if (stream, head) not in passed:
            raise ProofError(f"{stream}: among {span_of(1, head.seq)}, some are not as sealed.")
    for stream in sorted(heads.keys() | claimed.keys()):
        if heads.get(stream, START) != claimed.get(stream, START):
            raise ProofError(f"{stream}: its head in `streams` is not its last event.")
    lacking = {s: head for s, head in (wanted or {}).items() if (s, head) not in passed}
    return CheckedBackup(manifest, heads, sealed.number, lacking)


def accepted_in(manifest: Document) -> list[AcceptedSeals]:
    return [AcceptedSeals(*run) for run in manifest["about"].get("accepted_seals", ())]


def seals_in(file: IO[bytes], manifest: Document) -> Iterator[bytes]:
    with zipfile.ZipFile(file) as archive:
        for (body,) in _Tables(archive, manifest["about"]["tables"]).rows("seals", "body"):
            yield body


class _Tables:
    def __init__(self, archive: zipfile.ZipFile, columns: Mapping[str, list[str]]) -> None:
        self._archive = archive
        self._columns = columns

    def rows(self, table: str, *names: str) -> Iterator[Sequence[Any]]:
        """The named columns of each row, as bytes or None."""
        places = [self._columns[table].index(name) for name in names]
        with self._archive.open(member_of(table)) as member:
            member.read(_COPY_HEADER_BYTES)
            for row in _copied_rows(chunks_of(member), len(self._columns[table])):
                yield [row[place] for place in places]


def _copied_rows(chunks: Iterable[bytes], width: int) -> Iterator[list[bytes | None]]:
    """Postgres's binary COPY: a row is its number of fields, then each field after its length."""
    rest = b""
    for chunk in chunks:
        data, start = rest + chunk, 0
        while (found := _row_at(data, start + 2, width)) is not None:
            row, start = found
            yield row
        rest = data[start:]


def _row_at(data: bytes, at: int, width: int) -> tuple[list[bytes | None], int] | None:
    """A row and where it ends, or None if the data stops short of that."""
    row: list[bytes | None] = []
    size = len(data)
    for _ in range(width):
        if at + 4 > size:
            return None
        (length,) = _length_at(data, at)
        at += 4
        if length < 0:
            row.append(None)
        else:
            row.append(data[at : at + length])
            at += length
    return (row, at) if at <= size else None


def _integer(field: bytes) -> int:
    return int.from_bytes(field, signed=True)


def _records(tables: _Tables) -> Iterator[Record]:
    stamp, moment = b"", _POSTGRES_EPOCH
    for row in tables.rows("events", *Record._fields):
        stream, seq, event_id, kind, topic, sender, recorded_at, body, stored = row
        if recorded_at != stamp:
            stamp = recorded_at
            moment = _POSTGRES_EPOCH + timedelta(microseconds=_integer(recorded_at))
        names = (event_id.decode(), kind.decode(), None if topic is None else topic.decode())
        yield Record(stream.decode(), _integer(seq), *names, sender.decode(), moment, body, stored)


def _check_chains(
    tables: _Tables, landmarks: Sequence[Mapping[str, ChainEnd]]
) -> tuple[dict[str, ChainEnd], set[tuple[str, ChainEnd]]]:
    """Each stream's last head, and its heads at the landmarks' positions."""
    heads, passed = {}, set()
    for stream, records in groupby(_records(tables), key=attrgetter("stream")):
        chain = Chain(stream)
        for seq in sorted({some[stream].seq for some in landmarks if stream in some}):
            chain.take(islice(records, seq - chain.seq))  # noqa: B031
            passed.add((stream, chain.end))
        chain.take(records)  # noqa: B031  (it goes on where the landmarks left off)
        heads[stream] = chain.end
    return heads, passed


def _check_blobs(tables: _Tables) -> None:
    salts = {
        name: salt for name, salt in tables.rows("blobs", "digest", "salt") if salt is not None
    }
    for name, parts in groupby(tables.rows("blob_parts", "digest", "content"), key=itemgetter(0)):
        running = sha256(salts.pop(name, b""))
        for _, content in parts:
            running.update(content)
        if running.hexdigest().encode() != name:
            raise ProofError(f"Blob {name.decode()} was changed.")
    for name, salt in salts.items():
        if sha256(salt).hexdigest().encode() != name:
            raise ProofError(f"Blob {name.decode()} has lost its content.")
