"""The one way in which routes and pages see stored events: a card in play stays hidden."""

from collections.abc import Sequence
from decimal import Decimal
from functools import cache
from typing import cast

import msgspec
from msgspec.structs import fields

from pitbook.log.database import Connection
from pitbook.log.records import Record
from pitbook.rounds.answers import StoredEvent
from pitbook.rounds.reading import read_rounds
from pitbook_domain.cards import HIDDEN
from pitbook_domain.catalogue import Fields
from pitbook_domain.events import SENT_TYPES
from pitbook_domain.round.view import write_time
from pitbook_domain.streams import name_of

_read_body = msgspec.json.Decoder(Fields, float_hook=Decimal).decode


def show_events(
    connection: Connection, stream: str, records: Sequence[Record]
) -> list[StoredEvent]:
    """Each event's fields, with its position, sender, time of recording and hash."""
    shown = [_show(record) for record in records]
    face_down = [event for event in shown if event.get("face_down")]
    rounds = read_rounds(connection, name_of(stream), {event["round"] for event in face_down})
    for event in face_down:
        if event["id"] in rounds[event["round"]].secrets:
            # A card reader's `meta` may name the card too.
            for secret in ("salt", "meta"):
                event.pop(secret, None)
            event["card"] = HIDDEN
    return cast("list[StoredEvent]", shown)


def _show(record: Record) -> Fields:
    event = _read_body(record.body)
    for name, value in _defaults_of(record.type, event.get("to")):
        event.setdefault(name, value)
    return event | {
        "seq": record.seq,
        "sender": record.sender,
        "recorded_at": write_time(record.recorded_at),
        "hash": record.hash.hex(),
    }


@cache
def _defaults_of(kind: str, recipient: str | None) -> list[tuple[str, object]]:
    """The log leaves out a default, such as box 1, which a reader should not have to know."""
    if kind not in SENT_TYPES or recipient == "dealer":
        return []
    return [(f.name, f.default) for f in fields(SENT_TYPES[kind]) if not f.required and f.default]
