"""Which tables are in use."""

from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.log.publishing import events_among
from pitbook.log.reading import heads, read_last_of_types, read_stream
from pitbook.rounds.answers import TableAnswer
from pitbook.rounds.queries import list_tables
from pitbook.tables.events import RETIREMENTS, Retirement, TableRetired
from pitbook_domain.catalogue import type_of
from pitbook_domain.events import TableOpened
from pitbook_domain.streams import TABLE, name_of, table_stream


def retired_tables(connection: Connection) -> set[str]:
    told = events_among(read_stream(connection, RETIREMENTS), Retirement)
    latest = {event.table: event for _, event in told}
    return {
        table
        for table, event in latest.items()
        if isinstance(event, TableRetired) and _last_opening(connection, table) <= event.through
    }


def tables_in_use(book: Book) -> list[TableAnswer]:
    with book.connection() as connection:
        retired = retired_tables(connection)
    return [table for table in list_tables(book)["items"] if table["table"] not in retired]


def table_names(connection: Connection) -> list[str]:
    """From the log, so with those that are not projected yet."""
    return [name_of(stream) for stream in heads(connection, (TABLE,))]


def _last_opening(connection: Connection, table: str) -> int:
    return read_last_of_types(connection, table_stream(table), [type_of(TableOpened)])[0].seq
