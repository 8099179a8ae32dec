"""From a generic JSON value to a typed event, or to the field and cause that stand in the way."""

import re
from decimal import Decimal
from typing import Any

import msgspec

from pitbook_domain.errors import FieldError, quoted
from pitbook_domain.events import BOOK_FIELDS, SENT_TYPES, Event
from pitbook_domain.text import PATTERN_CAUSES

_AMOUNTS = ("amount", "chips", "chip", "min_bet", "max_bet")
# A slip or a shoe is known by its number, which a sender may well give as one.
_NUMBERED = ("slip", "shoe")
_COMPLAINT = re.compile(r"(?P<cause>.*?)(?: - at (?:`key` in )?`\$\.?(?P<path>.*)`)?", re.DOTALL)
_NAMED_FIELD = re.compile(r"Object (contains unknown|missing required) field `(.*)`", re.DOTALL)
_SURROGATE = re.compile("[\ud800-\udfff]")
_MAX_DEPTH = 4
_PLAIN_WORDS = {
    "`str`": "text",
    "`int`": "a whole number",
    "`bool`": "true or false",
    "`decimal.Decimal`": "a fraction",
    "`decimal`": "a fraction",
    "`object`": "an object",
    "`array`": "a list",
    "`datetime`": "a time",
    "Invalid enum value": "There is no choice",
    "Invalid RFC3339 encoded datetime": "Give an RFC 3339 time, as in 2026-03-14T20:00:00Z",
    "Invalid RFC3339 encoded date": "Give a date, as in 2026-03-14",
}


def shape_event(raw: object) -> Event:
    """The event that a sender's JSON object spells. Its values are not yet checked."""
    if not isinstance(raw, dict):
        raise FieldError("An event is a JSON object.")
    for field, value in raw.items():
        check_text(field, None)
        check_text(value, field)
    kind = raw.get("type")
    if not isinstance(kind, str) or kind not in SENT_TYPES:
        cause = "It is missing." if kind is None else f"{quoted(kind)} is no type of event."
        raise FieldError(cause, "type")
    for field in BOOK_FIELDS:
        if field in raw:
            raise FieldError(f"{kind} has no such field.", field)
    try:
        return msgspec.convert(_with_numbers_as_text(raw), SENT_TYPES[kind])
    except msgspec.ValidationError as error:
        raise _explained(str(error), kind) from None


def check_text(value: object, field: str | None, depth: int = _MAX_DEPTH) -> None:
    """Refuse what JSON lets through and Postgres cannot store, and nesting without a use."""
    if isinstance(value, str):
        if "\x00" in value:
            raise FieldError("It holds a NUL character.", field)
        if not value.isascii() and _SURROGATE.search(value):
            raise FieldError("It holds a lone surrogate, which is no character.", field)
    elif isinstance(value, dict | list):
        if depth == 0:
            raise FieldError("It is nested too deeply.", field)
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
        is_missing = named[1].startswith("missing")
        return FieldError("It is missing." if is_missing else f"{kind} has no such field.", field)
    if "matching regex" in cause:
        known = (why for pattern, why in PATTERN_CAUSES.items() if repr(pattern) in cause)
        return FieldError(next(known, 'Give a ratio, as in "3:2".'), path)
    for term, words in _PLAIN_WORDS.items():
        cause = cause.replace(term, words)
    return FieldError(f"{cause[:200]}.", path)
