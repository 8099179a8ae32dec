"""Reading the events outside rounds that say how a table stood."""

from pitbook.log.database import Connection
from pitbook.log.reading import END, read_last_of_types
from pitbook.rounds.logged import AMENDED, events_of, read_outside_events
from pitbook_domain.book_events import RoundAmended, TableAmended
from pitbook_domain.corrections import named_by
from pitbook_domain.events import Event
from pitbook_domain.station import STATION_TYPES
from pitbook_domain.streams import table_stream


def station_events(connection: Connection, table: str, through: int = END) -> list[Event]:
    """What `Stations` is made from: not yet corrected, and with the amendments among them."""
    types = (*STATION_TYPES, AMENDED)
    return read_outside_events(connection, table_stream(table), types, through=through)


def station_events_since(
    connection: Connection, table: str, since: int, planned: RoundAmended | TableAmended
) -> list[Event]:
    """Only those that bear on the table from a position on, with or without a planned amendment."""
    stream, through = table_stream(table), planned.seq - 1
    events = read_outside_events(connection, stream, [AMENDED], through=through)
    amendments = [event for event in (*events, planned) if isinstance(event, TableAmended)]
    named = named_by(change for amendment in amendments for change in amendment.changes)
    events += read_outside_events(connection, stream, STATION_TYPES, since - 1, through)
    earlier = events_of(read_last_of_types(connection, stream, STATION_TYPES, since))
    while earlier:
        event = earlier.pop()
        events.append(event)
        # It may be struck, and then the one before it stands.
        if event.id in named:
            earlier += events_of(read_last_of_types(connection, stream, [event.type], event.seq))
    return sorted(events, key=lambda event: event.seq)
