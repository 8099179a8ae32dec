"""Appending what staff and workers do. These streams are projected as they are written."""

import secrets
from collections.abc import Mapping
from typing import Any

import msgspec

from pitbook.log.appending import append, lock
from pitbook.log.book import Book
from pitbook.log.projector import Batch, project
from pitbook.log.records import Record
from pitbook_domain.canonical import canonical
from pitbook_domain.events import FORMAT_VERSION

# The sender of what the book does by itself, and of what a command does. No user has these names.
SYSTEM = "(pitbook)"
SHELL = "(shell)"


def publish(
    book: Book,
    stream: str,
    sender: str,
    kind: str,
    fields: Mapping[str, object],
    topic: str | None = None,
) -> Record:
    """Append one event, with `type` and `v` added to its fields, and project it."""
    event_id = secrets.token_hex(8)
    body = canonical({**fields, "type": kind, "v": FORMAT_VERSION})
    with book.transaction() as connection:
        heads = lock(connection, [stream])
        head = append(connection, sender, {stream: [(event_id, kind, topic, body)]}, heads)[stream]
        record = Record(stream, head.seq, event_id, kind, topic, sender, head.now, body, head.hash)
        at_once = [projector for projector in book.projectors if not projector.is_deferred]
        project(connection, at_once, [Batch(stream, [record])])
    return record


def fields_of(record: Record) -> dict[str, Any]:
    return msgspec.json.decode(record.body, type=dict[str, Any])
