"""The names of the streams that hold a table's or a cage's events."""

from pitbook_domain import events
from pitbook_domain.book_events import TableAmended
from pitbook_domain.events import CageEvent, ChipsBought, Event, TableEvent

TABLE = events.TABLE
CAGE = events.CAGE
SETTLED = "settled:"


def table_stream(table: str) -> str:
    return TABLE + table


def cage_stream(cage: str) -> str:
    return CAGE + cage


def settlement_stream(table: str) -> str:
    return SETTLED + table


def name_of(stream: str) -> str:
    """The table or cage that a stream belongs to."""
    return stream.partition(":")[2]


def stream_of(event: Event) -> str:
    if isinstance(event, TableEvent):
        return TABLE + event.table
    if isinstance(event, ChipsBought | TableAmended) and event.table is not None:
        return TABLE + event.table
    if isinstance(event, ChipsBought | CageEvent | TableAmended) and event.cage is not None:
        return CAGE + event.cage
    raise ValueError(f"{event.type} names neither a table nor a cage")
