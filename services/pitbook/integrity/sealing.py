"""Signing the log's heads, once each chain is seen to extend what was sealed before."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import NamedTuple

from pitbook.integrity.chain import START, Chain, span_of
from pitbook.integrity.durable_files import locked
from pitbook.integrity.events import KeyRotated
from pitbook.integrity.journal import SealJournal
from pitbook.integrity.keyring import Keyring
from pitbook.integrity.keys import signing_keys
from pitbook.integrity.queries import seal_bodies, seal_body
from pitbook.integrity.seal import ChainEnd, Sealed
from pitbook.integrity.signing import ProofError, digest
from pitbook.log.book import Book
from pitbook.log.database import Connection, database_now
from pitbook.log.exclusive import exclusive
from pitbook.log.inspecting import stored_hashes
from pitbook.log.publishing import publish_event
from pitbook.log.reading import heads

SEALING = "seal"


class Sealing(NamedTuple):
    sealed: Sealed
    moved: dict[str, ChainEnd]
    # Why each broken stream was left out. One such stream stops no other.
    refused: dict[str, str]


def seal(book: Book, only: Collection[str] | None = None) -> Sealing:
    """Seal every stream, even if none moved; or `only` some, if they did. Commits by itself."""
    journal = SealJournal(book.settings.seals_folder)
    # Before the lock, which would make the folder where a volume is not mounted.
    signing_keys(book)
    with journal.locked():
        with _as_only_sealer(book) as (connection, now):
            keyring = signing_keys(book)
            sealed = _copied_outside(connection, journal, keyring)
            moved, refused = _extensions(connection, sealed, only)
            if only is not None:
                if not moved:
                    return Sealing(sealed, moved, refused)
                # Streams that were not looked at keep their alarm.
                refused_before = [name for name in sealed.refused if name not in only]
                names = sorted({*refused, *refused_before})
            else:
                names = sorted(refused)
            body = sealed.next_seal(keyring, now, moved, names)
            insert = "INSERT INTO seals (number, sealed_at, body) VALUES (%s, %s, %s)"
            connection.execute(insert, (sealed.number + 1, now, body))
        # Only after the commit: a copy that ran ahead would look like a cut in the database.
        return Sealing(journal.extend([body], keyring.trusted, keyring.accepted), moved, refused)


def rotate_key(book: Book, by: str) -> Keyring:
    path = book.settings.key_file
    signing_keys(book)
    with _as_only_sealer(book) as (_, now), locked(path):
        keyring = signing_keys(book).rotated(now)
        publish_event(book, by, KeyRotated(**keyring.rotations[-1]))
        keyring.save(path)
    return keyring


@contextmanager
def _as_only_sealer(book: Book) -> Iterator[tuple[Connection, datetime]]:
    """Seals form one chain and name one key, whichever machine makes them."""
    with book.transaction() as connection, exclusive(book, SEALING):
        yield connection, database_now(connection)


def _copied_outside(connection: Connection, journal: SealJournal, keyring: Keyring) -> Sealed:
    """Bring this machine's copy up to date with the seals that others made."""
    outside = journal.latest(keyring.trusted, keyring.accepted)
    if outside.number and digest(seal_body(connection, outside.number) or b"") != outside.digest:
        raise ProofError(
            f"The database has lost or changed seal {outside.number}, which {journal.path} holds."
        )
    if seal_body(connection, outside.number + 1) is None:
        return outside
    bodies = seal_bodies(connection, outside.number)
    return journal.extend(bodies, keyring.trusted, keyring.accepted)


def _extensions(
    connection: Connection, sealed: Sealed, only: Collection[str] | None
) -> tuple[dict[str, ChainEnd], dict[str, str]]:
    before = {s: end for s, end in sealed.heads.items() if only is None or s in only}
    stored = stored_hashes(connection, [(stream, end.seq) for stream, end in before.items()])
    refused = {
        stream: f"{stream}: among {span_of(1, end.seq)}, some are not as sealed."
        for stream, end in before.items()
        if stored.get((stream, end.seq), b"").hex() != end.hash
    }
    moved = {}
    for stream, seq in heads(connection).items():
        start = sealed.heads.get(stream, START)
        if seq > start.seq and stream not in refused and (only is None or stream in only):
            try:
                moved[stream] = Chain(stream, start).advance(connection, seq)
            except ProofError as error:
                refused[stream] = str(error)
    return moved, refused
