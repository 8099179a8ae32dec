"""Money that staff keyed in for a day whose report had been issued."""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from pitbook.access.events import USERS, RolesChanged, UserAdded, UserEvent
from pitbook.compliance.document.section import Row
from pitbook.compliance.sections.columns import ENTRIES
from pitbook.compliance.sections.source import Source
from pitbook.log.database import Connection
from pitbook.log.publishing import events_among
from pitbook.log.reading import read_stream, read_types
from pitbook.log.records import Record
from pitbook.recording.keyed import KEYING_ROLES, describe_keyed
from pitbook.rounds.day_marks import MOVING_CHIPS, marks_between
from pitbook_domain.catalogue import type_of
from pitbook_domain.counts.timeline import day_of
from pitbook_domain.events import Event
from pitbook_domain.streams import name_of

_EVENTS_READ = 20_000


class Arrival(NamedTuple):
    """An event outside rounds that moves chips or money."""

    record: Record
    event: Event
    is_keyed: bool


class Arrivals:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._given_roles = [
            (record.recorded_at, event)
            for record, event in events_among(read_stream(connection, USERS), UserEvent)
            if isinstance(event, UserAdded | RolesChanged)
        ]

    def between(self, stream: str, day: date, after: int, through: int) -> Iterator[Arrival]:
        """Those of one day between two positions, as they were sent."""
        types = list(map(type_of, MOVING_CHIPS))
        for start in range(after, through, _EVENTS_READ):
            end = min(start + _EVENTS_READ, through)
            records = read_types(self._connection, stream, types, start, end)
            for record, event in events_among(records, Event):
                if day_of(event) == day:
                    yield Arrival(record, event, self._is_by_staff(record))

    def _is_by_staff(self, record: Record) -> bool:
        """By the roles that its sender had then."""
        for at, given in reversed(self._given_roles):
            if given.name == record.sender and at <= record.recorded_at:
                return any(role in given.roles for role in KEYING_ROLES)
        return False


def late_entry_rows(source: Source) -> Iterator[Row]:
    if source.first_issued is None:
        return
    connection, arrivals = source.connection, Arrivals(source.connection)
    for stream, day, first, last in marks_between(connection, source.day, source.day):
        after = source.first_issued.marks.get(stream, first - 1)
        for record, event, is_keyed in arrivals.between(stream, day, after, last):
            if is_keyed and (keyed := describe_keyed(connection, event)).amount:
                what = f"{ENTRIES.get(event.type, event.type)}, {keyed.amount} {keyed.currency}"
                yield {
                    "kind": "late_entry",
                    "code": "late_entry",
                    "table": name_of(stream),
                    "at": event.at,
                    "event": event.id,
                    "currency": keyed.currency,
                    "amount": keyed.amount,
                    "message": f"Keyed in by {record.sender} after the day was issued: {what}.",
                    "after": {"entry": event.type} | ({"slip": keyed.slip} if keyed.slip else {}),
                    "entered_by": record.sender,
                    "entered_at": record.recorded_at,
                }
