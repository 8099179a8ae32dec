"""Fresh books on one real Postgres, each a copy of a migrated, empty database."""

from contextlib import closing, contextmanager
from itertools import count

from psycopg import sql

from pitbook import wiring
from pitbook.log.book import Book
from pitbook.log.database import connect
from pitbook.log.migrating import migrate
from pitbook.settings import Settings
from pitbook_ops.servers import Postgres


class ThrowawayPostgres(Postgres):
    """For tests that never crash the server, so that it need not wait for the disk."""

    fixed = (*Postgres.fixed, "fsync=off", "full_page_writes=off", "shared_buffers=32MB")


class Shelf:
    def __init__(self, owner_url):
        self._owner_url = owner_url
        self._numbers = count()
        self._run("CREATE DATABASE blank")
        migrate(self._url_of("blank"))

    @contextmanager
    def book(self, data, **values):
        name = f"book_{next(self._numbers)}"
        self._run(f"CREATE DATABASE {name} TEMPLATE blank STRATEGY FILE_COPY")
        values = {"timezone": "UTC", "database_url": self._url_of(name), **values}
        try:
            with closing(Book(Settings(data, values), wiring.projectors)) as book:
                yield book
        finally:
            self._run(f"DROP DATABASE {name} WITH (FORCE)")

    def _url_of(self, name):
        return self._owner_url.replace("/pitbook?", f"/{name}?")

    def _run(self, statement):
        with connect(self._owner_url) as connection:
            connection.execute(statement)


def projections(book, leave_out=()):
    """Every row of every projection, by table, to compare with another book's."""
    tables = {table for projector in book.projectors for table in projector.tables}
    query = sql.SQL("SELECT (to_jsonb(t) - %s::text[])::text FROM {} AS t ORDER BY 1")
    with book.snapshot() as connection:
        return {
            table: connection.execute(
                query.format(sql.Identifier(table)), (list(leave_out),)
            ).fetchall()
            for table in sorted(tables)
        }
