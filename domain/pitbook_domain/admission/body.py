"""A request's bytes as numbered events: one object, an array, or JSON Lines."""

import codecs
import json
from collections.abc import Iterable
from decimal import Decimal, InvalidOperation
from typing import Any

import msgspec

from pitbook_domain.admission.names import check_names
from pitbook_domain.admission.shape import shape_event
from pitbook_domain.errors import Fault, FieldError, Message
from pitbook_domain.events import Event, SentEvent

MAX_REQUEST_EVENTS = 10_000

Row = tuple[int, Event]

_ONE: msgspec.json.Decoder[Any] = msgspec.json.Decoder(SentEvent, float_hook=Decimal)
_ARRAY: msgspec.json.Decoder[list[Any]] = msgspec.json.Decoder(list[SentEvent], float_hook=Decimal)


class TooManyEventsError(ValueError):
    def __init__(self, count: int) -> None:
        super().__init__(
            f"A request holds at most {MAX_REQUEST_EVENTS:,} events, and this one has {count:,}. "
            "Send them in several."
        )


def read_body(body: bytes) -> tuple[list[Row], list[Fault]]:
    """The well-shaped events, and the faults of the others. A body that is no JSON raises."""
    body = body.removeprefix(codecs.BOM_UTF8)
    events = _read_quickly(body)
    if events is None:
        return shape_rows(read_values(body))
    _check_count(len(events))
    return list(enumerate(events, 1)), []


def shape_rows(values: Iterable[tuple[int, object]]) -> tuple[list[Row], list[Fault]]:
    rows, faults = [], []
    for number, value in values:
        try:
            if isinstance(value, FieldError):
                raise value
            rows.append((number, shape_event(value)))
        except FieldError as error:
            faults.append(Fault(number, error.field, error.message, id=_id_of(value)))
    return rows, faults


def read_json(text: str | bytes) -> Any:
    """Any JSON value, with its fractions exact."""
    try:
        return json.loads(_as_text(text), parse_float=Decimal, parse_constant=Decimal)
    except RecursionError:
        raise FieldError(Message("The JSON is nested too deeply.")) from None
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, " if error.lineno > 1 else ""
        raise FieldError(f"This is no JSON: {error.msg} ({place}column {error.colno}).") from None
    except FieldError:
        raise
    except (ValueError, InvalidOperation):
        raise FieldError("The JSON holds a number that is too large to read.") from None


def _read_quickly(body: bytes) -> list[Event] | None:
    """Typed decoding in one pass. It cannot say all that is wrong, so it only gives up."""
    is_array = body.lstrip().startswith(b"[")
    try:
        events = _ARRAY.decode(body) if is_array else _ONE.decode_lines(body)
        check_names(events)
    except (msgspec.DecodeError, RecursionError, UnicodeDecodeError, InvalidOperation, FieldError):
        return None
    # With blank lines an event's place in the list is not its row.
    return events if is_array or len(events) == body.rstrip().count(b"\n") + 1 else None


def read_values(body: bytes) -> list[tuple[int, object]]:
    """Each row's JSON value, or the FieldError of a line that is no JSON."""
    text = _as_text(body)
    if not text.strip():
        raise FieldError("The body is empty. Send an event, an array of them, or JSON Lines.")
    try:
        whole = read_json(text)
    except FieldError:
        lines = [(n, line) for n, line in enumerate(text.split("\n"), 1) if line.strip()]
        if len(lines) == 1 or text.lstrip().startswith("[") or lines[0][1].strip() == "{":
            raise
        _check_count(len(lines))
        return [(number, _value_or_error(line)) for number, line in lines]
    values = whole if isinstance(whole, list) else [whole]
    _check_count(len(values))
    return list(enumerate(values, 1))


def _value_or_error(line: str) -> object:
    try:
        return read_json(line)
    except FieldError as error:
        return error


def _as_text(body: str | bytes) -> str:
    try:
        return body if isinstance(body, str) else body.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        cause = "a lone surrogate" if body[error.start] == 0xED else "no character"
        raise FieldError(f"The body is not UTF-8: byte {error.start + 1} is {cause}.") from None


def _check_count(count: int) -> None:
    if count > MAX_REQUEST_EVENTS:
        raise TooManyEventsError(count)


def _id_of(value: object) -> str | None:
    given = value.get("id") if isinstance(value, dict) else None
    return given if isinstance(given, str) and len(given) <= 128 and given.isprintable() else None
