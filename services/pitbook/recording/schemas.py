"""The shapes of recording's requests and answers. Events describe themselves."""

from typing import Any

import msgspec
from marshmallow import Schema, fields

from pitbook_domain.admission.body import MAX_REQUEST_EVENTS
from pitbook_domain.events import BOOK_FIELDS, SentEvent

_EXAMPLE = [
    {"id": "e-1", "type": "table_opened", "table": "BJ-1", "at": "2026-03-14T20:00:00Z"}
    | {"currency": "EUR", "rules": "classic"},
    {"id": "e-2", "type": "bet_placed", "table": "BJ-1", "at": "2026-03-14T20:01:05Z"}
    | {"round": "1042", "box": 1, "player": "p-9", "amount": "10.00"},
]
_EVENT = {"$ref": "#/components/schemas/Event"}
_EVENTS = {"type": "array", "items": _EVENT, "maxItems": MAX_REQUEST_EVENTS}

EVENTS_BODY = {
    "required": True,
    "description": "One event, an array of them, or JSON Lines.",
    "content": {"application/json": {"schema": {"oneOf": [_EVENT, _EVENTS]}, "example": _EXAMPLE}},
}


class RecordQuery(Schema):
    is_partial = fields.Boolean(
        data_key="partial",
        load_default=False,
        metadata={"description": "Store the good events, and list the rest."},
    )


def event_components() -> dict[str, Any]:
    template = "#/components/schemas/{name}"
    (union,), components = msgspec.json.schema_components([SentEvent], ref_template=template)
    for component in components.values():
        for name in BOOK_FIELDS:
            component["properties"].pop(name, None)
    return components | {"Event": union}
