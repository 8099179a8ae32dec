"""The uploaded file: reading it with what the book knows, and getting it back."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from tempfile import NamedTemporaryFile

import msgspec

from pitbook.cashier.reconciliation.model import Account, Reconciliation
from pitbook.errors import NotFoundError
from pitbook.files.statement_rows import Scope
from pitbook.log import blobs
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.log.reading import heads
from pitbook.recording.histories import units_of
from pitbook_domain.streams import TABLE, name_of

_CURRENCIES_OF_THE_DAY = "SELECT DISTINCT currency FROM ledger_days WHERE day = %s AND stream ^@ %s"


def scope_of(book: Book, table: str | None, day: date | None = None) -> Scope:
    with book.connection() as connection:
        streams = heads(connection, [TABLE])
        played = connection.execute(_CURRENCIES_OF_THE_DAY, (day, TABLE)).fetchall()
    of_the_day = frozenset(currency for (currency,) in played)
    return Scope(
        table, {t: u.code for t, u in units_of(book, map(name_of, streams)).items()}, of_the_day
    )


def put_account(connection: Connection, account: Account) -> str:
    return blobs.put_bytes(connection, "upload", msgspec.json.encode(account))


def is_redacted(connection: Connection, found: Reconciliation) -> bool:
    described = blobs.describe(connection, found.upload.digest)
    return described is None or described[2]


@contextmanager
def fetched(connection: Connection, found: Reconciliation) -> Iterator[Path]:
    """The file as it was uploaded, on this machine's disk for a while."""
    with NamedTemporaryFile(prefix="pitbook-") as file:
        file.writelines(blobs.read_parts(connection, found.upload.digest))
        file.flush()
        # Asked last, so that a redaction meanwhile cannot pass for a shorter file.
        if is_redacted(connection, found):
            raise NotFoundError(f"The statement of {found.id} was redacted.")
        yield Path(file.name)
