"""What the domain says about a value that it cannot accept."""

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
