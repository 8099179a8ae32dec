"""What an opening that staff key in must say. It states a table afresh, so it repeats the rest."""

import msgspec
from msgspec.structs import replace

from pitbook.errors import ConflictError
from pitbook.log.database import Connection
from pitbook.log.reading import read_last_of_types
from pitbook.rounds.logged import read_station
from pitbook.rounds.of_day import settled_through
from pitbook.rounds.queries import is_open_as_settled
from pitbook.tables.queries import table_names
from pitbook_domain.catalogue import Fields, type_of
from pitbook_domain.errors import Message, quoted
from pitbook_domain.events import TableClosed
from pitbook_domain.station import Station
from pitbook_domain.streams import table_stream


def station_now(connection: Connection, table: str) -> Station:
    """A closer that is keyed in for an earlier day does not close the table, as settling knows."""
    station = read_station(connection, table)
    stream = table_stream(table)
    closings = read_last_of_types(connection, stream, [type_of(TableClosed)])
    if station.is_open or not closings or closings[0].seq > settled_through(connection, stream):
        return station
    return replace(station, is_open=is_open_as_settled(connection, table))


def as_it_stands(station: Station) -> Fields:
    setup = station.setup
    return {
        "currency": setup.currency,
        "rules": msgspec.to_builtins(setup.rules),
        "payouts": setup.payouts,
        "tracked": station.is_tracked,
        "shared": setup.shared,
        **({"dealer": setup.dealer} if setup.dealer and station.is_open else {}),
    }


def check_name_is_free(connection: Connection, table: str) -> None:
    """A table is there for good, so a slip of the shift key must not make one."""
    for name in table_names(connection):
        if name.casefold() == table.casefold():
            cause = Message("The book already has the table {table}.", table=quoted(name))
            raise ConflictError(cause, "table")
