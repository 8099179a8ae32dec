"""Money that staff could not key into a closed month, proposed as an amendment instead."""

from typing import Any

from pitbook.amendments import service as amendments
from pitbook.amendments.answers import PreviewedAmendment
from pitbook.amendments.request import Request
from pitbook.errors import InvalidError, NotFoundError
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.log.publishing import events_among
from pitbook.log.reading import read_stream, read_types
from pitbook.rounds.logged import AMENDED
from pitbook.words import ENGLISH
from pitbook_domain.admission.shape import shape_event
from pitbook_domain.book_events import Strike, TableAmended
from pitbook_domain.errors import Message, quoted
from pitbook_domain.events import RoundEvent, TableClosed
from pitbook_domain.months import Month
from pitbook_domain.station import STATION_TYPES
from pitbook_domain.streams import name_of, stream_of

_PAGE_EVENTS = 20


def propose(
    book: Book, by: str, month: Month, fields: dict[str, Any], reason: str, lang: str = ENGLISH
) -> PreviewedAmendment:
    """`fields` is the event as it would have been sent. It needs no id."""
    event = shape_event({"id": "late", **fields})
    sets_the_table = event.type in STATION_TYPES and not isinstance(event, TableClosed)
    if sets_the_table or isinstance(event, RoundEvent):
        cause = Message(
            "Its place among the table's events matters. Propose an amendment that inserts it."
        )
        raise InvalidError(cause, "type")
    days = {book.calendar.day_of(event.at), getattr(event, "day", None)}
    if days.isdisjoint(month.days):
        raise InvalidError(Message("It is not dated in {month}.", month=str(month)), "at")
    with book.connection() as connection:
        anchor = _first_standing(connection, stream_of(event))
    change = {"op": "insert", "after": anchor, "with": fields}
    request = Request([change], fields.get("table"), fields.get("cage"), reason=reason)
    return amendments.propose(book, by, request, lang)


def _first_standing(connection: Connection, stream: str) -> str:
    """Chips and cash count by their `at`, so any event will do to insert them after."""
    amended = events_among(read_types(connection, stream, [AMENDED]), TableAmended)
    struck = {c.event for _, event in amended for c in event.changes if isinstance(c, Strike)}
    for record in read_stream(connection, stream, page=_PAGE_EVENTS):
        if record.id not in struck and record.type != AMENDED:
            return record.id
    place = quoted(name_of(stream))
    raise NotFoundError(Message("The book has no event at {place} to amend.", place=place))
