"""What the domain says about a value that it cannot accept."""

from typing import NamedTuple

_SHOWN_CHARACTERS = 40


class FieldError(ValueError):
    """A value that is wrong, with the field that holds it where that is known."""

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.field = field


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

    def __str__(self) -> str:
        place = ", ".join(filter(None, (f"row {self.row}" if self.row else None, self.field)))
        return f"{place}: {self.message}" if place else self.message
