"""Appending what staff and workers do. These streams are projected as they are written."""

import secrets
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeVar

import msgspec

from pitbook.log.appending import append, lock
from pitbook.log.book import Book
from pitbook.log.filling import project_appended
from pitbook.log.records import Record
from pitbook_domain.canonical import canonical
from pitbook_domain.catalogue import (
    FORMAT_VERSION,
    StaffEvent,
    Stored,
    decode,
    decode_in,
    kind_in,
)

# The sender of what the book does by itself, and of what a command does. No user has these names.
SYSTEM = "(pitbook)"
SHELL = "(shell)"

S = TypeVar("S", bound=Stored)


def publish_event(book: Book, sender: str, event: StaffEvent, topic: str | None = None) -> Record:
    """Append an event to each stream that it declares, and project it. Gives the first record."""
    body = canonical(event)
    # What cannot be read back would stop every later rebuild.
    decode(body, type(event))
    with book.transaction():
        records = [
            _append(book, stream, sender, event.type, topic, body) for stream in event.STREAMS
        ]
    return records[0]


def event_of(record: Record) -> Stored:
    """The event that a record holds: a `Foreign` one where the catalogue lacks its type."""
    return decode_in(record.stream, record.type, record.body)


def events_among(records: Iterable[Record], family: type[S]) -> Iterator[tuple[Record, S]]:
    """The records that hold an event of this class or below it, each with its event."""
    for record in records:
        kind = kind_in(record.stream, record.type)
        if kind is not None and issubclass(kind, family):
            yield record, decode(record.body, kind)


def publish(
    book: Book,
    stream: str,
    sender: str,
    kind: str,
    fields: Mapping[str, object],
    topic: str | None = None,
) -> Record:
    """For a program's own types: append one event, with `type` and `v` added to its fields."""
    body = canonical({**fields, "type": kind, "v": FORMAT_VERSION})
    with book.transaction():
        return _append(book, stream, sender, kind, topic, body)


def fields_of(record: Record) -> dict[str, Any]:
    """For a program's own types: the body just as it is stored."""
    return msgspec.json.decode(record.body, type=dict[str, Any])


def _append(
    book: Book, stream: str, sender: str, kind: str, topic: str | None, body: bytes
) -> Record:
    event_id = secrets.token_hex(8)
    with book.connection() as connection:
        heads = lock(connection, [stream])
        head = append(connection, sender, {stream: [(event_id, kind, topic, body)]}, heads)[stream]
        record = Record(stream, head.seq, event_id, kind, topic, sender, head.now, body, head.hash)
        project_appended(connection, book.projectors, record)
    return record
