"""How the pages put a break, a passed-over row and an unreadable file."""

from pitbook.console.frame import _, later
from pitbook.files.errors import FileError
from pitbook.words import Phrase, later_in
from pitbook_domain.errors import any_of

KINDS = {
    "unpaid": (later("Unpaid"), later("The bet is owed, and no row pays it.")),
    "underpaid": (later("Underpaid"), later("Less was paid than the bet is owed.")),
    "overpaid": (later("Overpaid"), later("More was paid than the bet is owed.")),
    "paid_twice": (later("Paid twice"), later("Others had already paid this bet in full.")),
    "stake_missing": (
        later("Stake missing"),
        later("The bet was played, and no row takes its stake."),
    ),
    "stake_differs": (
        later("Stake differs"),
        later("The wallet took another stake than was played."),
    ),
    "already_booked": (later("Already booked"), later("Another source has booked this reference.")),
    "rollback_unmatched": (
        later("Unmatched rollback"),
        later("It does not point to one row that it could cancel."),
    ),
    "duplicate": (later("Duplicate"), later("Its reference stands earlier in the statement.")),
    "unknown": (later("Unknown"), later("The book has no such bet.")),
    "other_day": (later("Other day"), later("The bet belongs to another gaming day.")),
    "undecided": (later("Undecided"), later("The round is open or held.")),
    "wrong_currency": (later("Wrong currency"), later("The bet is in another currency.")),
    "ambiguous": (later("Ambiguous"), later("The row fits several players or tables.")),
}
MOVEMENTS: dict[str, str | Phrase] = {
    "stake": later("Stake"),
    "win": later_in("statement", "Win"),
    "rollback": later("Rollback"),
    "other": later("Other"),
    "round": later("Stake and win"),
}
STATUSES = {"ok": later("Went through"), "failed": later("Failed")}
SET_ASIDE = {"failed": later("Failed rows"), "other": later("Other rows")}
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
FIELDS: dict[str, str | Phrase] = {
    "table": later("Table"),
    "round": later("Round"),
    "box": later("Box"),
    "player": later("Player"),
    "amount": later("Amount"),
    "currency": later("Currency"),
    "reference": later("Reference"),
    "kind": later("Kind"),
    "status": later("Status"),
    "stake": MOVEMENTS["stake"],
    "win": MOVEMENTS["win"],
    "reverses": later("Reference cancelled"),
    "brand": later("Brand"),
}

_ADVICE = {
    "decimal": later("Choose the decimal mark under “How to read it”."),
    "column": later("Name its column under “How to read it”."),
    "kind": later("Say what it means under “How to read it”, as in {example}."),
    "status": later("Say what it means under “How to read it”, as in {example}."),
    "sheet": later("Name the sheet under “How to read it”."),
    "encoding": later("Name the encoding under “How to read it”."),
}


def say(error: FileError) -> str:
    """Where the file went wrong, why, and what on the form settles it."""
    field = FIELDS.get(error.field or "")
    row = _("Row {row}", row=error.row) if error.row else None
    place = ", ".join(filter(None, [row, _(field).lower() if field else None]))
    cause = " ".join(filter(None, [_(error.cause), _advice(error)]))
    return _("{place}: {cause}", place=place, cause=cause) if place else cause


def _advice(error: FileError) -> str | None:
    if error.option not in _ADVICE:
        return None
    return _(_ADVICE[error.option], example=any_of(error.choices) if error.choices else "")
