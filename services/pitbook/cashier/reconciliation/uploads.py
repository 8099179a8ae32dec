"""The uploaded file: reading it with what the book knows, and getting it back."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from functools import cache
from itertools import zip_longest
from pathlib import Path

import msgspec

from pitbook.cashier.reconciliation.model import FileAccount, Reconciliation
from pitbook.errors import NotFoundError
from pitbook.files.statement_rows import Scope
from pitbook.ledger.currencies import currencies_at_tables
from pitbook.log import blobs
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.log.reading import heads
from pitbook.recording.histories import units_of
from pitbook.rounds.to_match import rounds_with_other_currencies
from pitbook.temporary import temporary_file
from pitbook_domain.errors import Message
from pitbook_domain.matching import BetsNamed, other_currencies
from pitbook_domain.streams import TABLE, name_of


def scope_of(
    book: Book, table: str | None, day: date | None = None, last_day: date | None = None
) -> Scope:
    with book.connection() as connection:
        streams = heads(connection, [TABLE])
        of_the_day = currencies_at_tables(connection, day) if day else frozenset[str]()
    units = units_of(book, map(name_of, streams))
    currencies = {name: unit.code for name, unit in units.items()}
    decimals = {name: unit.decimals for name, unit in units.items()}

    @cache
    def of_bets() -> dict[BetsNamed, tuple[str, ...]]:
        """Read only if a row leaves its currency out."""
        if day is None:
            return {}
        days = day, last_day or day
        with book.connection() as connection:
            return other_currencies(rounds_with_other_currencies(connection, days, table))

    return Scope(table, currencies, of_the_day, decimals, lambda named: of_bets().get(named, ()))


def put_account(connection: Connection, account: FileAccount) -> str:
    return blobs.put_bytes(connection, "upload", msgspec.json.encode(account))


def is_redacted(connection: Connection, found: Reconciliation) -> bool:
    described = blobs.describe(connection, found.upload.digest)
    return described is None or described[2]


def is_same_file(connection: Connection, one: Reconciliation, other: Reconciliation) -> bool:
    """Digests are salted, so the bytes are compared. A redacted file is like no other."""
    if one.upload.size != other.upload.size or is_redacted(connection, one):
        return False
    parts = (blobs.read_parts(connection, each.upload.digest) for each in (one, other))
    return all(mine == theirs for mine, theirs in zip_longest(*parts))


@contextmanager
def fetched(connection: Connection, found: Reconciliation) -> Iterator[Path]:
    """The file as it was uploaded, on this machine's disk for a while."""
    with temporary_file() as file:
        file.writelines(blobs.read_parts(connection, found.upload.digest))
        file.flush()
        # Asked last, so that a redaction meanwhile cannot pass for a shorter file.
        if is_redacted(connection, found):
            raise NotFoundError(
                Message("The statement of {statement} was redacted.", statement=found.id)
            )
        yield Path(file.name)
