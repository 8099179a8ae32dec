"""How the pages put a break, a passed-over row and an unreadable file."""

import re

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
    "wrong_currency": (later("Wrong currency"), later("The table plays in another currency.")),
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
# The reader's usual causes, each known by how it is said. A rarer one is shown as it comes.
_CAUSES = {
    r"It is missing\.": later("The cell is empty."),
    r"The file is empty\.": later("The file is empty."),
    r"(?P<value>.+) is no amount\..*": later("%(value)s is no amount."),
    r"(?P<value>.+) could be (?P<small>\S+) or (?P<large>\S+)\.": later(
        "%(value)s could be %(small)s or %(large)s."
    ),
    r"(?P<value>.+) has more decimals than (?P<currency>\w+).*": later(
        "%(value)s has more decimals than %(currency)s allows."
    ),
    r"(?P<value>.+) is no currency\..*": later("%(value)s is no currency code, such as EUR."),
    r"(?P<value>.+) is not a whole number\.": later("%(value)s is not a whole number."),
    r"(?P<value>.+) (was rounded by|is in scientific notation).*": later(
        "The spreadsheet rounded %(value)s. Change the column's format and save it again."
    ),
    r"No column is named for it: the row has (?P<titles>.*)\.": later(
        "None of these columns is named for it: %(titles)s."
    ),
    r"Several sheets hold such a table\.": later("Several sheets hold a statement."),
}


def say(error: FileError) -> str:
    """Where the file went wrong, why, and what on the form settles it."""
    field = FIELDS.get(error.field or "")
    row = _("Row %(row)s", row=error.row) if error.row else None
    place = ", ".join(filter(None, [row, field and _(field).lower()]))
    cause = " ".join(filter(None, [_cause(error), _advice(error)]))
    return _("%(place)s: %(cause)s", place=place, cause=cause) if place else cause


def _cause(error: FileError) -> str:
    for pattern, words in _CAUSES.items():
        if found := re.fullmatch(pattern, error.cause):
            return _(words, **found.groupdict())
    return error.cause


def _advice(error: FileError) -> str | None:
    return _(_ADVICE[error.option]) if error.option in _ADVICE else None
