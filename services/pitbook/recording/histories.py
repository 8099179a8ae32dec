"""Looking up what the log holds of the tables, ids and rounds that a batch names."""

from collections.abc import Iterable, Mapping
from weakref import WeakKeyDictionary

from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.log.reading import read_ids, read_page, sum_up_topics
from pitbook_domain.admission.history import History
from pitbook_domain.admission.screening import ByStream
from pitbook_domain.book_events import read_event
from pitbook_domain.events import END_TYPES, MAX_ROUND_EVENTS, BetPlaced, RoundEvent, TableOpened
from pitbook_domain.streams import TABLE, table_stream

# A table's currency is that of its first event, for good, so it is read once.
_CURRENCIES: WeakKeyDictionary[Book, dict[str, str]] = WeakKeyDictionary()


def currencies_of(book: Book, tables: Iterable[str]) -> dict[str, str]:
    known = _CURRENCIES.setdefault(book, {})
    currencies = {}
    for table in tables:
        if table not in known:
            with book.connection() as connection:
                if currency := read_currency(connection, table_stream(table)):
                    known[table] = currency
        if table in known:
            currencies[table] = known[table]
    return currencies


def read_currency(connection: Connection, stream: str) -> str | None:
    for record in read_page(connection, stream, limit=1):
        if isinstance(first := read_event(record.body, record.seq), TableOpened):
            return first.currency
    return None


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
            named = {event.round for _, event in rows if type(event) is BetPlaced}
        rounds += [(stream, round) for round in named]
    for stream, round, size, end in sum_up_topics(connection, rounds, END_TYPES):
        histories[stream].round_sizes[round] = size
        if end is not None:
            histories[stream].round_ends[round] = read_event(end, 0).at
    return histories
