"""Looking up what the log holds of the tables, ids and rounds that a batch names."""

from collections.abc import Iterable, Mapping
from weakref import WeakKeyDictionary

from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.log.reading import read_ids, read_page, read_topics, sum_up_topics
from pitbook_domain.admission.history import History
from pitbook_domain.admission.screening import ByStream
from pitbook_domain.book_events import read_event
from pitbook_domain.corrections import corrected
from pitbook_domain.events import (
    END_TYPES,
    MAX_ROUND_EVENTS,
    BetPlaced,
    Event,
    RoundEvent,
    RoundRebuilt,
    TableOpened,
)
from pitbook_domain.money import Unit
from pitbook_domain.station import unit_opened
from pitbook_domain.streams import TABLE, table_stream

# A table's unit is that of its first event, for good, so it is read once.
_UNITS: WeakKeyDictionary[Book, dict[str, Unit]] = WeakKeyDictionary()


def units_of(book: Book, tables: Iterable[str]) -> dict[str, Unit]:
    known = _UNITS.setdefault(book, {})
    units = {}
    for table in tables:
        if table not in known:
            with book.connection() as connection:
                if unit := read_unit(connection, table_stream(table)):
                    known[table] = unit
        if table in known:
            units[table] = known[table]
    return units


def read_unit(connection: Connection, stream: str) -> Unit | None:
    for record in read_page(connection, stream, limit=1):
        if isinstance(first := read_event(record.body, record.seq), TableOpened):
            return unit_opened(first)
    return None


def stakes_in(book: Book, table: str, round: str) -> list[Event]:
    """A round's events as amended. Its bets tell how fine each bettor's amounts may be."""
    with book.connection() as connection:
        records = read_topics(connection, table_stream(table), [round])
    return corrected(read_event(record.body, record.seq) for record in records)


def read_histories(
    connection: Connection,
    batch: ByStream,
    sizes: Mapping[str, int],
    sender: str,
    *,
    is_thorough: bool,
) -> dict[str, History]:
    """Unless thorough, ids are taken to be new: the log's unique index says if one is not."""
    histories, rounds = {}, []
    for stream, rows in batch.items():
        size = sizes.get(stream, 0)
        history = histories[stream] = History(awaits_opening=not size and stream.startswith(TABLE))
        if not size:
            continue
        ids = {event.after for _, event in rows if event.after is not None}
        if is_thorough:
            ids.update(event.id for _, event in rows)
        for record in read_ids(connection, stream, ids) if ids else ():
            history.events[record.id] = read_event(record.body, record.seq)
            if record.sender != sender:
                history.sent_by_others.add(record.id)
        if is_thorough or size + len(rows) > MAX_ROUND_EVENTS:
            named = {event.round for _, event in rows if isinstance(event, RoundEvent)}
        else:
            # The events that can show a round's id to be in use already.
            named = {
                event.round
                for _, event in rows
                if type(event) is BetPlaced or type(event) is RoundRebuilt
            }
        rounds += [(stream, round) for round in named]
    for stream, round, size, end in sum_up_topics(connection, rounds, END_TYPES):
        histories[stream].round_sizes[round] = size
        if end is not None:
            histories[stream].round_ends[round] = read_event(end, 0).at
    return histories
