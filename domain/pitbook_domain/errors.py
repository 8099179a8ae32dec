"""What the domain says about a value that it cannot accept."""

from collections.abc import Iterable, Mapping
from decimal import Decimal
from enum import EnumType, StrEnum
from functools import reduce
from string import Formatter
from typing import Any, NamedTuple

from msgspec import Struct

_SHOWN_CHARACTERS = 40
# The template of a message that is one of the book's own terms.
TERM = "{term}"

Value = str | int | Decimal


class _InEnglish(Formatter):
    def format_field(self, value: Value, format_spec: str) -> str:
        # Left to itself, a Decimal writes 0.00000001 as 1E-8.
        return format(value, format_spec + "f" if isinstance(value, Decimal) else format_spec)


class _MessageType(EnumType):
    def __call__(cls, template: str, /, **values: object) -> Any:  # type: ignore[override]
        return _message(template, values)


# msgspec encodes no subclass of str except an enum, so this is one, without fixed members.
class Message(StrEnum, metaclass=_MessageType):
    """An English sentence that keeps its template and values, so that it can be translated.

    A value that is a Message is translated too. A Decimal takes the reader's decimal mark, and a
    hole written `{limit:,}` groups thousands. Any other value is kept as text.
    """

    template: str
    values: Mapping[str, Value]

    def __init__(self, template: str, /, **values: object) -> None: ...

    def __repr__(self) -> str:
        return str.__repr__(self)

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return _message, (self.template, self.values)


def _message(template: str, values: Mapping[str, object]) -> Message:
    kept = {name: v if isinstance(v, Value) else str(v) for name, v in values.items()}
    text = _InEnglish().vformat(template, (), kept)
    message = str.__new__(Message, text)
    vars(message).update(_name_=text, _value_=text, template=template, values=kept)
    return message


def term(code: str) -> Message:
    """A field, role or status. In English it is its code."""
    return _message(TERM, {"term": code})


def joined(parts: Iterable[str], separator: str = ", ") -> Message:
    """Like `separator.join`, which would lose the parts' templates."""
    values = {f"part{index}": part for index, part in enumerate(parts)}
    return _message(separator.join(f"{{{name}}}" for name in values), values)


def any_of(choices: Iterable[str]) -> str:
    """One or more choices, as in "a or b or c"."""
    return reduce(lambda a, b: Message("{first} or {second}", first=a, second=b), choices)


class StoredMessage(Struct, frozen=True, omit_defaults=True):
    """A message as it is kept, to be shown later in any language."""

    template: str
    values: "dict[str, str | int | StoredMessage]" = {}
    decimals: dict[str, str] = {}

    @classmethod
    def of(cls, message: str) -> "StoredMessage":
        if not isinstance(message, Message):
            return cls("{text}", {"text": message})
        values = message.values.items()
        return cls(
            message.template,
            {
                name: cls.of(value) if isinstance(value, Message) else value
                for name, value in values
                if not isinstance(value, Decimal)
            },
            {name: f"{value:f}" for name, value in values if isinstance(value, Decimal)},
        )

    def message(self) -> Message:
        values = {
            name: value.message() if isinstance(value, StoredMessage) else value
            for name, value in self.values.items()
        }
        return _message(self.template, values | {n: Decimal(v) for n, v in self.decimals.items()})


class FieldError(ValueError):
    """A value that is wrong, with the field that holds it where that is known."""

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.field = field

    def within(self, place: str) -> "FieldError":
        """The same error, with its field as a path from `place`."""
        return FieldError(self.message, ".".join(filter(None, (place, self.field))) or None)


def quoted(value: object) -> str:
    """A sender's value, short and printable enough to stand in a message."""
    text = str(value)
    shown = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text[:_SHOWN_CHARACTERS])
    return f'"{shown}…"' if len(text) > _SHOWN_CHARACTERS else f'"{shown}"'


class Fault(NamedTuple):
    """Why one row of a request or a file is refused. Rows count from 1."""

    row: int | None
    field: str | None
    message: str
    # The row is well formed, but disagrees with what the book holds.
    is_conflict: bool = False
    id: str | None = None

    def with_place(self) -> str:
        """The message after its row and field. Unlike `str(fault)`, it can be translated."""
        place = [Message("row {row}", row=self.row)] if self.row else []
        if self.field:
            place.append(joined(map(term, self.field.split(".")), "."))
        if not place:
            return self.message
        return Message("{place}: {cause}", place=joined(place), cause=self.message)

    def __str__(self) -> str:
        place = ", ".join(filter(None, (f"row {self.row}" if self.row else None, self.field)))
        return f"{place}: {self.message}" if place else str(self.message)
