"""The shapes of recording's requests and answers. Events describe themselves."""

from typing import Any

import msgspec
from marshmallow import Schema, fields
from marshmallow.validate import OneOf

from pitbook.recording.whole_rounds import MAX_REQUEST_ROUNDS
from pitbook.web.fields import Text
from pitbook_domain.admission.body import MAX_REQUEST_EVENTS
from pitbook_domain.events import BOOK_FIELDS, SentEvent
from pitbook_domain.whole_rounds.own_format import KeptRound
from pitbook_domain.whole_rounds.rebuilding import FORMATS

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

_ROUND_EXAMPLE = {
    "table": "BJ-2",
    "round": "7",
    "at": "2026-03-14T12:00:00Z",
    "currency": "EUR",
    "dealer_cards": ["9C", "TD"],
    "boxes": [
        {
            "hands": [{"cards": ["KS", "QH"]}],
            "bets": [{"player": "p-9", "amount": "10", "paid": "20"}],
        }
    ],
}
_GAME = {"type": "object", "required": ["gameType"], "description": "With `format=evolution`."}
_ROUND = {"anyOf": [{"$ref": "#/components/schemas/KeptRound"}, _GAME]}
_ROUNDS = {"type": "array", "items": _ROUND, "maxItems": MAX_REQUEST_ROUNDS}

ROUNDS_BODY = {
    "required": True,
    "description": "One round, an array of them, or JSON Lines.",
    "content": {
        "application/json": {"schema": {"oneOf": [_ROUND, _ROUNDS]}, "example": _ROUND_EXAMPLE}
    },
}


class RoundsFormatQuery(Schema):
    format = fields.String(load_default="rounds", validate=OneOf(list(FORMATS)))
    rules = Text(
        4000,
        load_default=None,
        metadata={"description": "For tables that the book lacks: a preset, or a JSON object."},
    )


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
    _, of_rounds = msgspec.json.schema_components([KeptRound], ref_template=template)
    return components | of_rounds | {"Event": union}
