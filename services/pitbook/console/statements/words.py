"""How the pages put a break, a passed-over row and an unreadable file."""

from pitbook.console.frame import _, later
from pitbook.files.errors import FileError

KINDS = {
    "unpaid": (later("Unpaid"), later("The bet is owed, and no row pays it.")),
    "underpaid": (later("Underpaid"), later("Less was paid than the bet is owed.")),
    "overpaid": (later("Overpaid"), later("More was paid than the bet is owed.")),
    "duplicate": (later("Duplicate"), later("Its reference stands earlier in the statement.")),
    "unknown": (later("Unknown"), later("The book has no such bet.")),
    "other_day": (later("Other day"), later("The bet belongs to another gaming day.")),
    "undecided": (later("Undecided"), later("The round is open or held.")),
    "wrong_currency": (later("Wrong currency"), later("The bet is in another currency.")),
    "ambiguous": (later("Ambiguous"), later("The row fits several players.")),
}
PASSED_OVER = {
    "title": later("Title"),
    "empty": later("Empty row"),
    "header": later("Repeated header"),
    "total": later("Total"),
    "note": later("Note"),
}
DELIMITERS = {
    "comma": later("Comma"),
    "semicolon": later("Semicolon"),
    "tab": later("Tab"),
    "bar": later("Vertical bar"),
}
DECIMALS = {"comma": later("Comma"), "point": later("Point")}
FIELDS = {
    "table": later("Table"),
    "round": later("Round"),
    "box": later("Box"),
    "player": later("Player"),
    "amount": later("Amount"),
    "currency": later("Currency"),
    "reference": later("Reference"),
}

_ADVICE = {
    "decimal": later("Choose the decimal mark under “How to read it”."),
    "column": later("Name its column under “How to read it”."),
    "sheet": later("Name the sheet under “How to read it”."),
    "encoding": later("Name the encoding under “How to read it”."),
}


def say(error: FileError) -> str:
    """Where the file went wrong, why, and what on the form settles it."""
    field = FIELDS.get(error.field or "")
    row = _("Row {row}", row=error.row) if error.row else None
    place = ", ".join(filter(None, [row, field and _(field).lower()]))
    cause = " ".join(filter(None, [_(error.cause), _advice(error)]))
    return _("{place}: {cause}", place=place, cause=cause) if place else cause


def _advice(error: FileError) -> str | None:
    return _(_ADVICE[error.option]) if error.option in _ADVICE else None
