"""The events that staff key in, as opposed to those that a feed sends."""

from collections.abc import Iterable

from msgspec import UNSET

from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.log.publishing import publish_event
from pitbook.recording.events import EntryKeyed
from pitbook.recording.histories import read_unit
from pitbook_domain.counts.timeline import day_of
from pitbook_domain.events import Event, RoundEvent
from pitbook_domain.streams import stream_of

KEYING_ROLES = ("operator", "cashier")


def note_keyed(book: Book, by: str, events: Iterable[Event]) -> None:
    """In the transaction that appended them. Play is left out, as only a feed sends it."""
    with book.connection() as connection:
        for event in events:
            if not isinstance(event, RoundEvent):
                publish_event(book, by, describe_keyed(connection, event))


def describe_keyed(connection: Connection, event: Event) -> EntryKeyed:
    amount = getattr(event, "amount", None) or getattr(event, "chips", None)
    currency = getattr(event, "currency", None)
    if amount and not currency and (unit := read_unit(connection, stream_of(event))):
        currency = unit.code
    return EntryKeyed(
        entry=event.type,
        table=getattr(event, "table", None) or UNSET,
        cage=getattr(event, "cage", None) or UNSET,
        day=day_of(event).isoformat(),
        amount=amount or UNSET,
        currency=currency or UNSET,
        slip=getattr(event, "slip", None) or UNSET,
        event=event.id,
    )
