"""Recording what a cashier keys in: fills, credits, counts, the drop, buy-ins and cash-outs."""

from datetime import UTC, datetime

from pitbook.access.users import User
from pitbook.errors import ConflictError
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.log.reading import last_position, read_ids, read_types
from pitbook.recording.service import record_values
from pitbook.rounds.logged import events_of
from pitbook.tables.openings import as_it_stands, check_name_is_free, station_now
from pitbook_domain.catalogue import Fields, type_of
from pitbook_domain.errors import Message, quoted
from pitbook_domain.events import TableClosed
from pitbook_domain.round.view import write_time
from pitbook_domain.streams import cage_stream, table_stream


def key_in(book: Book, user: User, event: Fields, at: datetime | None = None) -> str:
    """Record one event outside rounds, by default as of now. Gives its stream."""
    stream = cage_stream(event["cage"]) if "cage" in event else table_stream(event["table"])
    with book.connection() as connection:
        # A form that is sent twice must be the same event twice, whatever the clock now says.
        first = events_of(read_ids(connection, stream, [event["id"]]))
        at = at or (first[0].at if first else datetime.now(UTC))
        events = [event | {"at": write_time(at)}]
        if event["type"] == "table_opened":
            events = _opening(connection, events[0], at)
    record_values(book, user, events)
    return stream


def _opening(connection: Connection, event: Fields, at: datetime) -> list[Fields]:
    table, stream = event["table"], table_stream(event["table"])
    if not last_position(connection, stream):
        check_name_is_free(connection, table)
        return [event | {"tracked": False}]
    station = station_now(connection, table)
    if event.get("currency") not in (None, currency := station.setup.currency):
        cause = Message(
            "Table {table} counts in {currency}.", table=quoted(table), currency=currency
        )
        raise ConflictError(cause, "currency")
    opening = event | as_it_stands(station)
    if station.is_open:
        return [opening]
    closings = events_of(read_types(connection, stream, [type_of(TableClosed)]))
    if (closed_at := max((closing.at for closing in closings), default=at)) <= at:
        return [opening]
    # It opened a session that has since closed, and must not leave the table open today.
    closing = {"id": f"{event['id']}.closed", "type": "table_closed", "table": table}
    return [opening, closing | {"at": write_time(closed_at)}]
