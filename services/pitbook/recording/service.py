"""Recording events: all of a batch, or none of it, or with `partial` the good ones."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import chain
from os import urandom

from psycopg.errors import UniqueViolation

from pitbook.access.users import User
from pitbook.calendars import fixed_calendar
from pitbook.errors import ConflictError, ForbiddenError, InvalidError, RefusalError
from pitbook.log.appending import append, append_if_unmoved, lock, peek
from pitbook.log.book import Book
from pitbook.log.nudging import CATCH_UP, SETTLE_QUEUE
from pitbook.log.records import Entry, Head
from pitbook.recording.closed_months import without_late_entries
from pitbook.recording.histories import read_histories, read_unit, stakes_in, units_of
from pitbook.recording.keyed import KEYING_ROLES, note_keyed
from pitbook_domain.admission.body import Row, shape_rows
from pitbook_domain.admission.history import admit
from pitbook_domain.admission.screening import ByStream, Screening, tables_of
from pitbook_domain.canonical import encode_sorted
from pitbook_domain.catalogue import type_of
from pitbook_domain.errors import Fault, Message, quoted
from pitbook_domain.events import END_TYPES, Event, RoundEvent, TableOpened
from pitbook_domain.money import Unit
from pitbook_domain.station import unit_opened
from pitbook_domain.streams import stream_of


@dataclass
class Recorded:
    recorded: int = 0
    duplicates: int = 0
    refused: list[Fault] = field(default_factory=list)


class _LookAgainError(Exception):
    """A row would be refused, which must not be said before knowing if it is a duplicate."""


def record_values(book: Book, user: User, values: Iterable[object]) -> Recorded:
    """Record events that are given as JSON values."""
    return record(book, user, *shape_rows(enumerate(values, 1)))


def record(
    book: Book,
    user: User,
    rows: Sequence[Row],
    misshapen: Sequence[Fault] = (),
    *,
    partial: bool = False,
) -> Recorded:
    if user.tables or not user.has("feed"):
        _check_rights(user, rows)
    units = units_of(book, tables_of(rows))
    screening = Screening(
        units, fixed_calendar(book), datetime.now(UTC), lambda *round: stakes_in(book, *round)
    )
    batch, faults = screening.screen(rows)
    faults += misshapen
    if is_keyed := user.has(*KEYING_ROLES):
        keyed = {row for row, event in rows if not _is_fed(user, event)}
        batch, late = without_late_entries(book, batch, keyed)
        faults += late
    if faults and not partial:
        raise refusal_of(faults)
    recorded = record_screened(book, user.name, batch, partial=partial, is_keyed=is_keyed)
    recorded.refused = sorted([*faults, *recorded.refused], key=_row_of)
    return recorded


def record_screened(
    book: Book, sender: str, batch: ByStream, *, partial: bool = False, is_keyed: bool = False
) -> Recorded:
    """What `is_keyed` in by staff also goes into the audit log."""
    if not batch:
        return Recorded()
    try:
        if not is_keyed and _append_lone_event(book, sender, batch):
            return Recorded(recorded=1)
        return _append_new(book, sender, batch, partial, is_keyed, is_thorough=False)
    except (UniqueViolation, _LookAgainError):
        return _append_new(book, sender, batch, partial, is_keyed, is_thorough=True)


def append_events(
    book: Book, sender: str, events: Sequence[Event], heads: Mapping[str, Head] | None = None
) -> None:
    """Append events that the book itself has made, in stored form and with `seq` left at 0."""
    entries: dict[str, list[Entry]] = {}
    for event in events:
        entries.setdefault(stream_of(event), []).append(entry_of(event))
    with book.transaction() as connection:
        append(connection, sender, entries, heads)
        book.nudge(CATCH_UP, SETTLE_QUEUE)


def entry_of(event: Event) -> Entry:
    return entries_of([event])[0]


def entries_of(events: Iterable[Event]) -> list[Entry]:
    """An event's topic is its round, and only the events of rounds have that field."""
    return [(e.id, type_of(type(e)), getattr(e, "round", None), encode_sorted(e)) for e in events]


def new_salt() -> str:
    return urandom(16).hex()


def refusal_of(faults: Sequence[Fault]) -> RefusalError:
    faults = sorted(faults, key=_row_of)
    kind = ConflictError if all(fault.is_conflict for fault in faults) else InvalidError
    cause, others = faults[0].with_place(), len(faults) - 1
    if not others:
        return kind(Message("Nothing was stored. {cause}", cause=cause), faults=faults)
    detail = Message(
        "Nothing was stored. {cause} {count:,} more rows are refused.", cause=cause, count=others
    )
    return kind(detail, faults=faults)


def _append_lone_event(book: Book, sender: str, batch: ByStream) -> bool:
    """A table's next event, sent alone, needs no transaction. False leaves it to `_append_new`."""
    (stream, rows), *others = batch.items()
    if others or len(rows) > 1 or isinstance(rows[0][1], TableOpened) or book.is_in_transaction:
        return False
    with book.connection() as connection:
        if (head := peek(connection, stream)) is None:
            return False
        # Whatever this sees beyond the head has moved the stream, and so stops the append.
        histories = read_histories(connection, batch, {stream: head.seq}, sender, is_thorough=False)
        events = admit(rows, histories[stream], new_salt).events
        if not events:
            raise _LookAgainError
        entry = entry_of(events[0])
        if not append_if_unmoved(connection, sender, stream, head, entry):
            return False
    _nudge(book, [entry])
    return True


def _append_new(
    book: Book, sender: str, batch: ByStream, partial: bool, is_keyed: bool, *, is_thorough: bool
) -> Recorded:
    result, entries, events = Recorded(), {}, list[Event]()
    with book.transaction() as connection:
        heads = lock(connection, batch)
        sizes = {stream: head.seq for stream, head in heads.items()}
        histories = read_histories(connection, batch, sizes, sender, is_thorough=is_thorough)
        for stream, rows in batch.items():
            row, first = rows[0]
            if isinstance(first, TableOpened) and sizes[stream]:
                _check_unit(read_unit(connection, stream), row, first)
            admitted = admit(rows, histories[stream], new_salt)
            entries[stream] = entries_of(admitted.events)
            events += admitted.events
            result.recorded += len(admitted.events)
            result.duplicates += admitted.duplicates
            result.refused += admitted.faults
        if result.refused and not is_thorough:
            raise _LookAgainError
        if result.refused and not partial:
            raise refusal_of(result.refused)
        append(connection, sender, entries, heads)
        if is_keyed:
            note_keyed(book, sender, events)
        _nudge(book, chain.from_iterable(entries.values()))
    return result


def _nudge(book: Book, entries: Iterable[Entry]) -> None:
    """Players wait for a round's end to be settled. Nobody waits for a card to be projected."""
    ends_a_round = any(kind in END_TYPES for _, kind, _, _ in entries)
    book.nudge(CATCH_UP, SETTLE_QUEUE, can_wait=not ends_a_round)


def _check_unit(unit: Unit | None, row: int, opening: TableOpened) -> None:
    """Another sender may have opened the table between the screening and the lock."""
    if unit is None or unit == unit_opened(opening):
        return
    table = quoted(opening.table)
    if unit.code == opening.currency:
        name = "decimals"
        cause = Message(
            "Table {table} has just been opened with {decimals} decimals.",
            table=table,
            decimals=unit.decimals,
        )
    else:
        name = "currency"
        cause = Message(
            "Table {table} has just been opened in {currency}.", table=table, currency=unit.code
        )
    raise refusal_of([Fault(row, name, cause, is_conflict=True)])


def _check_rights(user: User, rows: Sequence[Row]) -> None:
    for row, event in rows:
        if _is_fed(user, event):
            continue
        if user.has("operator", "cashier") and not isinstance(event, RoundEvent):
            continue
        fault = Fault(row, "type", Message("Only a feed sends play. Propose an amendment."))
        if user.has("feed"):
            cause = Message("This feed is not bound to {place}.", place=quoted(_place_of(event)))
            fault = Fault(row, "table", cause)
        detail = Message("Nothing was stored. {cause}", cause=fault.with_place())
        raise ForbiddenError(detail, faults=[fault])


def _is_fed(user: User, event: Event) -> bool:
    return user.has("feed") and (not user.tables or _place_of(event) in user.tables)


def _place_of(event: Event) -> str:
    return getattr(event, "table", None) or f"cage:{getattr(event, 'cage', '')}"


def _row_of(fault: Fault) -> int:
    return fault.row or 0
