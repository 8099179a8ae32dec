"""The changes as staff write them, before they are checked against the book."""

from decimal import Decimal
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct, field

from pitbook_domain.admission.shape import check_text, no_such_field, number_as_text
from pitbook_domain.errors import FieldError, Message, quoted
from pitbook_domain.events import MAX_BOX, Box
from pitbook_domain.text import Amount, Id, Name

MAX_CHANGES = 100
MAX_ENTERED_EVENTS = 2000
_MAX_DEPTH = 10

Fields = dict[str, Any]

_EXPECTED = {
    "event": Message("Give the id of an event."),
    "round": Message("Give a new round id, of up to 64 characters."),
    "after": Message("Give the id of an event."),
    "with": Message("Give an object of the event's fields."),
    "events": Message("Give a list of 1 to {limit:,} events.", limit=MAX_ENTERED_EVENTS),
    "distinct_from": Message("Give a list of round ids."),
    "amount": Message('Give an amount, as in "12.50" or "-12.50".'),
    "box": Message("Give a box, from 1 to {limit}.", limit=MAX_BOX),
    "player": Message("Give a player's id, of up to 128 characters."),
}


class ChangeError(FieldError):
    """What is wrong with one change of an amendment. Changes count from 1."""

    def __init__(self, row: int | None, message: str, field: str | None = None) -> None:
        super().__init__(message, field)
        self.row = row


class Asked(Struct, tag_field="op", forbid_unknown_fields=True):
    pass


class AskedReplace(Asked, tag="replace"):
    event: Name
    fields: Annotated[Fields, Meta(min_length=1)] = field(name="with")


class AskedStrike(Asked, tag="strike"):
    event: Name


class AskedInsert(Asked, tag="insert"):
    after: Name
    fields: Fields = field(name="with")


class AskedEnter(Asked, tag="enter"):
    events: Annotated[list[Fields], Meta(min_length=1, max_length=MAX_ENTERED_EVENTS)]
    # Rounds with the same cards that were really played apart from this one.
    distinct_from: Annotated[list[Id], Meta(max_length=MAX_CHANGES)] = field(default_factory=list)


class AskedSeparate(Asked, tag="separate"):
    # The id that the later round gets, and its first event.
    round: Id
    event: Name | None = None


class AskedVoid(Asked, tag="void"):
    pass


class AskedRefund(Asked, tag="refund"):
    pass


class AskedAdjust(Asked, tag="adjust"):
    amount: Amount
    box: Box = 1
    player: Name | None = None


OPS: dict[str, type[Asked]] = {
    str(kind.__struct_config__.tag): kind for kind in Asked.__subclasses__()
}


def read_changes(raw: list[Any]) -> list[Asked]:
    if not 1 <= len(raw) <= MAX_CHANGES:
        cause = Message("An amendment has 1 to {limit} changes.", limit=MAX_CHANGES)
        raise ChangeError(None, cause, "changes")
    changes = []
    for row, change in enumerate(raw, 1):
        try:
            changes.append(_read_change(change))
        except FieldError as error:
            raise ChangeError(row, error.message, error.field) from None
    return changes


def _read_change(raw: object) -> Asked:
    if not isinstance(raw, dict):
        raise FieldError(Message('A change is an object, as in {{"op": "void"}}.'), "changes")
    for name, value in raw.items():
        check_text(name, None)
        check_text(value, name, _MAX_DEPTH)
    op = raw.get("op")
    if op is None:
        raise FieldError(Message("It is missing. Give one of {ops}.", ops=", ".join(OPS)), "op")
    if not isinstance(op, str) or op not in OPS:
        cause = Message("{op} is no change. Give one of {ops}.", op=quoted(op), ops=", ".join(OPS))
        raise FieldError(cause, "op")
    if type(raw.get("amount")) in (int, Decimal):
        raw = raw | {"amount": number_as_text(raw["amount"])}
    try:
        return msgspec.convert(raw, OPS[op])
    except msgspec.ValidationError as error:
        raise _explained(str(error), op) from None


def _explained(complaint: str, op: str) -> FieldError:
    cause, _, path = complaint.partition(" - at `$.")
    if cause.startswith("Object "):
        name = quoted(cause.partition("`")[2][:-1])[1:-1]
        if "missing" in cause[:20]:
            return FieldError(Message("It is missing."), name)
        return no_such_field(op, name)
    name = path.rstrip("`").partition("[")[0]
    return FieldError(_EXPECTED.get(name, Message("It cannot be read.")), name or None)
