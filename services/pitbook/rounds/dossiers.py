"""Rounds as the log has them now. Commands decide from these, because projections may lag."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from heapq import merge

from pitbook.errors import NotFoundError
from pitbook.log.database import Connection
from pitbook.log.reading import (
    END,
    read_last_of_types,
    read_stream,
    read_topics,
    read_types,
)
from pitbook.log.records import Record
from pitbook_domain.book_events import read_event
from pitbook_domain.errors import quoted
from pitbook_domain.events import END_TYPES, SENT_TYPES, CardDealt, CardRevealed, Event, RoundEvent
from pitbook_domain.round.dossier import Dossier
from pitbook_domain.station import STATION_TYPES, Station, station_after
from pitbook_domain.streams import table_stream
from pitbook_domain.table import TableFold, TableState

_STATION_TYPES = (*STATION_TYPES, "table_amended")
_OUTSIDE_TYPES = (
    *(name for name, kind in SENT_TYPES.items() if not issubclass(kind, RoundEvent)),
    "table_amended",
)
_FOLD_PAGE_EVENTS = 400


def events_of(records: Iterable[Record]) -> list[Event]:
    return [read_event(record.body, record.seq) for record in records]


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
    if any(record.type == "table_amended" for record in records):
        records = read_types(connection, stream, _STATION_TYPES, through=through)
    station = station_after(events_of(records))
    if station is None:
        raise NotFoundError(f"The book has no table {quoted(table)}.", "table")
    return station


def read_dossier(
    connection: Connection, table: str, round: str, as_of: datetime | None = None
) -> Dossier | None:
    """One round exactly as the worker sees it, or as the book knew it at a time."""
    stream = table_stream(table)
    own = read_topics(connection, stream, [round])
    own = [record for record in own if as_of is None or record.recorded_at <= as_of]
    if not own:
        return None
    events = round_events_of(own)
    last_card = max((e.seq for e in events if isinstance(e, CardDealt | CardRevealed)), default=0)
    # The shoe is counted from its shuffle. Nothing earlier bears on the round.
    shuffles = read_last_of_types(connection, stream, ["shoe_shuffled"], own[0].seq)
    seq = (shuffles[0] if shuffles else own[0]).seq - 1
    state = TableState(read_station(connection, table, seq))
    fold = TableFold(table, state, _LoggedPast(connection, table, seq, state.station))
    for record in read_stream(connection, stream, seq, page=_FOLD_PAGE_EVENTS):
        is_over = seq >= max(last_card, own[0].seq) and not state.is_unfinished(round)
        if is_over or (as_of is not None and record.recorded_at > as_of):
            break
        seq = record.seq
        fold.apply(read_event(record.body, seq))
    for event in events:
        if event.seq > seq:
            fold.apply(event)
    return fold.dossiers.get(round)


def require_dossier(
    connection: Connection, table: str, round: str, as_of: datetime | None = None
) -> Dossier:
    dossier = read_dossier(connection, table, round, as_of)
    if dossier is None:
        raise no_such_round(table, round)
    return dossier


def no_such_round(table: str, round: str) -> NotFoundError:
    return NotFoundError(f"The book has no round {quoted(round)} at {quoted(table)}.", "round")


def read_dossiers(connection: Connection, table: str, rounds: Iterable[str]) -> dict[str, Dossier]:
    """Many rounds in a few queries: right in status and money, but without `impossible_card`."""
    stream = table_stream(table)
    records = read_topics(connection, stream, rounds)
    if not records:
        return {}
    start = records[0].seq - 1
    between = read_types(connection, stream, _STATION_TYPES, start, records[-1].seq)
    state = TableState(read_station(connection, table, start))
    fold = TableFold(table, state, _LoggedPast(connection, table, 0, state.station))
    for event in events_of(merge(records, between)):
        fold.apply(event)
    ended = {record.topic for record in records if record.type in END_TYPES}
    dossiers = {}
    for round, dossier in fold.dossiers.items():
        dossier.impossible = ()
        # Whether a round without an end is open or held turns on the other rounds.
        dossiers[round] = dossier if round in ended else require_dossier(connection, table, round)
    return dossiers


class _LoggedPast:
    def __init__(self, connection: Connection, table: str, through: int, station: Station) -> None:
        self._connection = connection
        self._table = table
        self._through = through
        self._setup = station.setup

    def dossier(self, round: str) -> Dossier | None:
        if self._through == 0:
            return None
        records = read_topics(self._connection, table_stream(self._table), [round])
        events = round_events_of(record for record in records if record.seq <= self._through)
        return Dossier(self._table, round, self._setup, events) if events else None

    def station(self, through_seq: int) -> Station:
        return read_station(self._connection, self._table, through_seq)
