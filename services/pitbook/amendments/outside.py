"""A table's or a cage's events outside rounds, as amendments have corrected them."""

from collections.abc import Sequence

from pitbook.log.database import Connection
from pitbook.log.reading import END
from pitbook.rounds.dossiers import read_outside_events
from pitbook_domain.corrections import corrected
from pitbook_domain.events import Event
from pitbook_domain.station import STATION_TYPES
from pitbook_domain.streams import table_stream

AMENDED = "table_amended"


def outside_events(
    connection: Connection, stream: str, types: Sequence[str] | None = None
) -> list[Event]:
    if types is None:
        return corrected(read_outside_events(connection, stream))
    events = corrected(read_outside_events(connection, stream, (*types, AMENDED)))
    return [event for event in events if event.type in types]


def station_events(connection: Connection, table: str, through: int = END) -> list[Event]:
    """What `Stations` is made from: not yet corrected, and with the amendments among them."""
    types = (*STATION_TYPES, AMENDED)
    return read_outside_events(connection, table_stream(table), types, through=through)
