"""From a generic JSON value to a typed event, or to the field and cause that stand in the way."""

import re
from decimal import Decimal
from typing import Any, TypeVar

import msgspec

from pitbook_domain.admission.names import check_names
from pitbook_domain.catalogue import Holds, held_by
from pitbook_domain.errors import FieldError, Message, quoted
from pitbook_domain.events import BOOK_FIELDS, SENT_TYPES, Event
from pitbook_domain.leap_seconds import without_leap_second
from pitbook_domain.rules import HouseRules
from pitbook_domain.text import PATTERN_CAUSES

_AMOUNTS = {
    name
    for kind in (*SENT_TYPES.values(), HouseRules)
    for name, held in held_by(kind).items()
    if held in (Holds.AMOUNT, Holds.AMOUNT_OR_ZERO)
}
# A slip or a shoe is known by its number, which a sender may well give as one.
_NUMBERED = ("slip", "shoe")
_COMPLAINT = re.compile(r"(?P<cause>.*?)(?: - at (?:`key` in )?`\$\.?(?P<path>.*)`)?", re.DOTALL)
_NAMED_FIELD = re.compile(r"Object (contains unknown|missing required) field `(.*)`", re.DOTALL)
_SURROGATE = re.compile("[\ud800-\udfff]")
_MAX_DEPTH = 4
# Down to a list in a condition of a casino's own side bet.
RULES_DEPTH = 7
_NO_CHOICE = "There is no choice"
_PLAIN_WORDS = {
    "`str`": "text",
    "`int`": "a whole number",
    "`bool`": "true or false",
    "`decimal.Decimal`": "a fraction",
    "`decimal`": "a fraction",
    "`object`": "an object",
    "`array`": "a list",
    "`datetime`": "a time",
    "Invalid enum value": _NO_CHOICE,
    "Invalid RFC3339 encoded datetime": "Give an RFC 3339 time, as in 2026-03-14T20:00:00Z",
    "Invalid RFC3339 encoded date": "Give a date, as in 2026-03-14",
}

Shape = TypeVar("Shape")


def shape_event(raw: object) -> Event:
    """The event that a sender's JSON object spells. Its values are not yet checked."""
    if not isinstance(raw, dict):
        raise FieldError(Message("An event is a JSON object."))
    for field, value in raw.items():
        check_text(field, None)
        check_text(value, field, RULES_DEPTH if field == "rules" else _MAX_DEPTH)
    kind = raw.get("type")
    if not isinstance(kind, str) or kind not in SENT_TYPES:
        unknown = Message("{type} is no type of event.", type=quoted(kind))
        raise FieldError(Message("It is missing.") if kind is None else unknown, "type")
    for field in BOOK_FIELDS:
        if field in raw:
            raise no_such_field(kind, field)
    if isinstance(at := raw.get("at"), str) and ":60" in at:
        raw = raw | {"at": without_leap_second(at)}
    try:
        event = msgspec.convert(_with_numbers_as_text(raw), SENT_TYPES[kind])
    except msgspec.ValidationError as error:
        raise _explained(str(error), kind) from None
    check_names([event])
    return event


def shape_as(raw: object, shape: type[Shape], name: str, *, strict: bool = True) -> Shape:
    """Any other object of a sender's, such as a whole round, with faults worded as an event's."""
    try:
        return msgspec.convert(raw, shape, strict=strict)
    except msgspec.ValidationError as error:
        raise _explained(str(error), name) from None
    except UnicodeError:
        raise FieldError(Message("It holds a lone surrogate, which is no character.")) from None


def no_such_field(kind: str, field: str) -> FieldError:
    return FieldError(Message("{type} has no such field.", type=kind), field)


def check_text(value: object, field: str | None, depth: int = _MAX_DEPTH) -> None:
    """Refuse what JSON lets through and Postgres cannot store, and nesting without a use."""
    if isinstance(value, str):
        if "\x00" in value:
            raise FieldError(Message("It holds a NUL character."), field)
        if not value.isascii() and _SURROGATE.search(value):
            raise FieldError(Message("It holds a lone surrogate, which is no character."), field)
    elif isinstance(value, dict | list):
        if depth == 0:
            raise FieldError(Message("It is nested too deeply."), field)
        for item in (*value, *value.values()) if isinstance(value, dict) else value:
            check_text(item, field, depth - 1)


def number_as_text(number: int | Decimal) -> str:
    """A JSON number's exact digits. One with a vast exponent is left for the reader to refuse."""
    exact = Decimal(number)
    return f"{exact:f}" if exact.is_finite() and abs(exact.adjusted()) < 40 else str(exact)


def _with_numbers_as_text(raw: dict[str, Any]) -> dict[str, Any]:
    spelled = dict(raw)
    for field in _AMOUNTS:
        if type(raw.get(field)) in (int, Decimal):
            spelled[field] = number_as_text(raw[field])
    for field in _NUMBERED:
        if type(raw.get(field)) is int:
            spelled[field] = str(raw[field])
    if isinstance(raw.get("rules"), dict):
        spelled["rules"] = _with_numbers_as_text(raw["rules"])
    return spelled


def _explained(complaint: str, kind: str) -> FieldError:
    match = _COMPLAINT.fullmatch(complaint)
    cause, path = (match["cause"], match["path"]) if match else (complaint, None)
    if named := _NAMED_FIELD.fullmatch(cause):
        field = ".".join(filter(None, (path, quoted(named[2])[1:-1])))
        if named[1].startswith("missing"):
            return FieldError(Message("It is missing."), field)
        return no_such_field(kind, field)
    if "matching regex" in cause:
        known = (why for pattern, why in PATTERN_CAUSES.items() if repr(pattern) in cause)
        return FieldError(next(known, Message('Give a ratio, as in "3:2".')), path)
    for term, words in _PLAIN_WORDS.items():
        cause = cause.replace(term, words)
    return FieldError(_as_message(cause[:200]), path)


def _as_message(cause: str) -> str:
    """msgspec gives only finished English. These are the complaints that a form can earn."""
    start, _, end = cause.rpartition(" ")
    if cause.startswith(_NO_CHOICE):
        return Message("There is no choice {choice}.", choice=cause.removeprefix(f"{_NO_CHOICE} "))
    known: dict[str, str] = {
        "Expected text of length <=": Message("Expected text of length <= {limit}.", limit=end),
        "Expected a whole number <=": Message("Expected a whole number <= {limit}.", limit=end),
        "Expected a whole number >=": Message("Expected a whole number >= {limit}.", limit=end),
        "Expected text of length >= 1": Message("Expected text of length >= 1."),
        "Expected text, got `null`": Message("Expected text, got `null`."),
    }
    return known.get(cause) or known.get(start) or f"{cause}."
