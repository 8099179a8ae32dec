"""A table's or a cage's events as the log has them, and how the table stood among them."""

from collections.abc import Iterable, Sequence
from operator import attrgetter

from pitbook.errors import NotFoundError
from pitbook.log.database import Connection
from pitbook.log.reading import END, read_last_of_types, read_types
from pitbook.log.records import Record
from pitbook_domain.book_events import TableAmended, read_events
from pitbook_domain.catalogue import kinds_of, type_of
from pitbook_domain.errors import Message, quoted
from pitbook_domain.events import Event, RoundEvent
from pitbook_domain.station import STATION_TYPES, Station, station_after
from pitbook_domain.streams import table_stream

AMENDED = type_of(TableAmended)
_STATION_TYPES = (*STATION_TYPES, AMENDED)
_OUTSIDE_TYPES = tuple(type_of(k) for k in kinds_of(Event) if not issubclass(k, RoundEvent))
_what_is_read = attrgetter("type", "body", "seq")


def events_of(records: Iterable[Record]) -> list[Event]:
    return read_events(map(_what_is_read, records))


def round_events_of(records: Iterable[Record]) -> list[RoundEvent]:
    return [event for event in events_of(records) if isinstance(event, RoundEvent)]


def read_outside_events(
    connection: Connection,
    stream: str,
    types: Sequence[str] = _OUTSIDE_TYPES,
    after: int = 0,
    through: int = END,
) -> list[Event]:
    """A table's or cage's events outside rounds, as sent, with the amendments among them."""
    return events_of(read_types(connection, stream, types, after, through))


def read_station(connection: Connection, table: str, through: int = END) -> Station:
    """How the table stood after the event at `through`, with the corrections made by then."""
    stream = table_stream(table)
    records = read_last_of_types(connection, stream, _STATION_TYPES, min(through + 1, END))
    if any(record.type == AMENDED for record in records):
        records = read_types(connection, stream, _STATION_TYPES, through=through)
    station = station_after(events_of(records))
    if station is None:
        raise no_such_table(table)
    return station


def no_such_table(table: str) -> NotFoundError:
    return NotFoundError(Message("The book has no table {table}.", table=quoted(table)), "table")
