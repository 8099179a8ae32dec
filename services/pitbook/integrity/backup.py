"""A backup: one snapshot of each of the book's tables that is no projection, in a signed ZIP."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from psycopg import sql

from pitbook.integrity.bundle import BundleWriter
from pitbook.integrity.durable_files import replacing
from pitbook.integrity.keys import signing_keys
from pitbook.integrity.signing import Document
from pitbook.log.book import Book
from pitbook.log.database import Connection, database_now
from pitbook.log.migrating import schema_of
from pitbook_domain.catalogue import FORMAT_VERSION
from pitbook_migrations.tables import TABLES

BACKUP = "backup"
# Nobody stays signed in across a restore, and a job indexes the topics again.
_LEFT_OUT = (
    *("alembic_version", "cookie_secret", "sign_ins", "sign_in_attempts"),
    *("topic_indexes", "topic_nodes", "attempts"),
)
# So that a backup can be checked as it is read.
_ORDER = {"events": ("stream", "seq"), "seals": ("number",), "blob_parts": ("digest", "part")}
_CHUNK_BYTES = 1 << 20

# In order of creation, which puts a table after those that it refers to.
_TABLES = """
    SELECT relname::text, array_agg(attname::text ORDER BY attnum)
    FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid
    WHERE pg_class.oid IN (SELECT to_regclass(name) FROM unnest(%s::text[]) AS name)
      AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
    GROUP BY pg_class.oid, relname ORDER BY pg_class.oid
"""


def member_of(table: str) -> str:
    return f"{table}.copy"


def kept_tables(book: Book, connection: Connection) -> dict[str, list[str]]:
    """Each table that a backup holds, with its columns."""
    rebuilt = {table for projector in book.projectors for table in projector.tables}
    found = connection.execute(_TABLES, (list(TABLES),))
    return {name: columns for name, columns in found if name not in (*rebuilt, *_LEFT_OUT)}


def back_up(
    book: Book, path: Path, on_progress: Callable[[int], None] = lambda events: None
) -> Document:
    with replacing(path) as file, book.snapshot() as connection:
        now = database_now(connection)
        keyring = signing_keys(book)
        tables = kept_tables(book, connection)
        about = {
            "casino": book.settings.casino,
            "timezone": book.calendar.zone.key,
            "day_starts": f"{book.calendar.day_starts:%H:%M}",
            "schema": schema_of(connection),
            "log_format": FORMAT_VERSION,
            "tables": tables,
            "keys": keyring.trusted,
            "accepted_seals": keyring.accepted,
        }
        with BundleWriter(file, now) as bundle:
            for table, columns in tables.items():
                on_rows = on_progress if table == "events" else lambda rows: None
                bundle.add(member_of(table), _copy(connection, table, columns, on_rows), large=True)
            return bundle.sign(keyring, BACKUP, about)


def identifiers(names: Sequence[str]) -> sql.Composed:
    return sql.SQL(", ").join(map(sql.Identifier, names))


def _copy(
    connection: Connection, table: str, columns: Sequence[str], on_rows: Callable[[int], None]
) -> Iterator[bytes]:
    query = sql.SQL("SELECT {} FROM {}").format(identifiers(columns), sql.Identifier(table))
    if table in _ORDER:
        query += sql.SQL(" ORDER BY {}").format(identifiers(_ORDER[table]))
    statement = sql.SQL("COPY ({}) TO STDOUT (FORMAT BINARY)").format(query)
    chunk, rows = bytearray(), 0
    with connection.cursor() as cursor, cursor.copy(statement) as copy:
        for row in copy:
            chunk += row
            rows += 1
            if len(chunk) >= _CHUNK_BYTES:
                yield bytes(chunk)
                on_rows(rows)
                chunk, rows = bytearray(), 0
    yield bytes(chunk)
