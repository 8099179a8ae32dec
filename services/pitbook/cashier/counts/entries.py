"""What was keyed in or sent for a day's sheet, as amendments have corrected it."""

from collections.abc import Iterator
from datetime import date

from pitbook.errors import NotFoundError
from pitbook.log.database import Connection
from pitbook.log.reading import END, read_ids
from pitbook.rounds.day_marks import MOVING_CHIPS, marks_between
from pitbook.rounds.logged import AMENDED, events_of, read_outside_events
from pitbook.rounds.of_day import settled_through
from pitbook_domain.book_events import TableAmended
from pitbook_domain.catalogue import type_of
from pitbook_domain.corrections import corrected, named_by
from pitbook_domain.counts.timeline import day_of
from pitbook_domain.errors import Message, quoted
from pitbook_domain.events import Event

_TYPES = [type_of(kind) for kind in MOVING_CHIPS]


def entries_of_day(
    connection: Connection, day: date, stream: str | None = None
) -> Iterator[tuple[str, Event]]:
    """Each with its stream, by stream and time. Of one stream, with those not yet settled."""
    settled = settled_through(connection, stream) if stream else END
    marks = marks_between(connection, day, day, stream)
    spans = {mark.stream: [(mark.first_seq - 1, min(mark.last_seq, settled))] for mark in marks}
    if stream:
        spans.setdefault(stream, []).append((settled, END))
    for name, parts in spans.items():
        sent = [e for part in parts for e in read_outside_events(connection, name, _TYPES, *part)]
        own = (e for e in _corrected(connection, name, sent) if day_of(e) == day)
        yield from ((name, event) for event in sorted(own, key=lambda event: event.at))


def read_entry(connection: Connection, stream: str, event_id: str) -> Event:
    sent = events_of(read_ids(connection, stream, [event_id]))
    for event in _corrected(connection, stream, sent):
        if event.id == event_id:
            return event
    raise NotFoundError(
        Message("The sheet has no entry {event}, or it has been struck.", event=quoted(event_id))
    )


def figure_of(event: Event) -> str | None:
    """The chips or the money of an entry. An opening or a closing may have none."""
    return getattr(event, "amount", None) or getattr(event, "chips", None)


def _corrected(connection: Connection, stream: str, sent: list[Event]) -> list[Event]:
    """With every event that was ever amended, since an amendment can move one to any day."""
    amendments = read_outside_events(connection, stream, [AMENDED])
    named = named_by(c for a in amendments if isinstance(a, TableAmended) for c in a.changes)
    named -= {event.id for event in sent}
    events = [*sent, *events_of(read_ids(connection, stream, named)), *amendments]
    standing = corrected(sorted(events, key=lambda event: event.seq))
    return [e for e in standing if type(e) in MOVING_CHIPS and figure_of(e) is not None]
