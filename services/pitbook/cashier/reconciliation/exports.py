"""A reconciliation's breaks as a file, and its statement as it was uploaded."""

from collections.abc import Iterator
from typing import Any

from pitbook.cashier.reconciliation import queries, uploads
from pitbook.cashier.reconciliation.answers import BreakAnswer
from pitbook.downloads import Download, kept_unless_failed
from pitbook.errors import ConflictError
from pitbook.files.writing import (
    CSV_TYPE,
    XLSX_TYPE,
    Column,
    Sheet,
    Value,
    csv_form_of,
    write_csv,
    write_xlsx,
)
from pitbook.log.book import Book
from pitbook.words import Words, later_in
from pitbook_domain.errors import Message, term

# A cell holds 32,767 characters, and one bet can have any number of rows.
_ROWS_LISTED = 200

_TITLES = {
    "number": later_in("breaks file", "number"),
    "kind": later_in("breaks file", "kind"),
    "table": later_in("breaks file", "table"),
    "round": later_in("breaks file", "round"),
    "box": later_in("breaks file", "box"),
    "player": later_in("breaks file", "player"),
    "currency": later_in("breaks file", "currency"),
    "expected": later_in("breaks file", "expected"),
    "stated": later_in("breaks file", "stated"),
    "difference": later_in("breaks file", "difference"),
    "rows": later_in("breaks file", "rows"),
    "references": later_in("breaks file", "references"),
    "resolved_by": later_in("breaks file", "resolved_by"),
    "reason": later_in("breaks file", "reason"),
    "amendment": later_in("breaks file", "amendment"),
    "side": later_in("breaks file", "side"),
    "cleared_by": later_in("breaks file", "cleared_by"),
}
_STAKES = {
    "stakes_expected": later_in("breaks file", "stakes_expected"),
    "stakes_stated": later_in("breaks file", "stakes_stated"),
    "stakes_difference": later_in("breaks file", "stakes_difference"),
}
# In English each is its code, which programs read.
_CODES = {
    "unpaid": later_in("breaks file", "unpaid"),
    "underpaid": later_in("breaks file", "underpaid"),
    "overpaid": later_in("breaks file", "overpaid"),
    "paid_twice": later_in("breaks file", "paid_twice"),
    "stake_missing": later_in("breaks file", "stake_missing"),
    "stake_differs": later_in("breaks file", "stake_differs"),
    "duplicate": later_in("breaks file", "duplicate"),
    "already_booked": later_in("breaks file", "already_booked"),
    "rollback_unmatched": later_in("breaks file", "rollback_unmatched"),
    "unknown": later_in("breaks file", "unknown"),
    "other_day": later_in("breaks file", "other_day"),
    "undecided": later_in("breaks file", "undecided"),
    "wrong_currency": later_in("breaks file", "wrong_currency"),
    "ambiguous": later_in("breaks file", "ambiguous"),
    "stake": later_in("breaks file", "stake"),
    "win": later_in("breaks file", "win"),
}
_NUMBERS = ("number", "box", "expected", "stated", "difference", *_STAKES)
_TOTALS = ("currency", "expected", "stated", "difference")
_MEDIA_TYPES = {"csv": CSV_TYPE, "xlsx": XLSX_TYPE}


def breaks_file(
    book: Book,
    reconciliation_id: str,
    format: str,
    lang: str = "en",
    kind: str | None = None,
    resolved: bool | None = None,
    side: str | None = None,
) -> Download:
    """All is in the language, and a CSV has the form that its readers' Excel opens.

    Only a statement with stakes has the column `side`, and only one of a window `cleared_by`.
    """
    words = Words(lang, "money")
    columns = {
        name: Column(words.say(title), "number" if name in _NUMBERS else "text")
        for name, title in (_TITLES | _STAKES).items()
    }
    with kept_unless_failed() as out, book.snapshot() as connection:
        found = queries.require(connection, reconciliation_id)
        if found.outcome is None:
            raise ConflictError(
                Message(
                    "{statement} has no breaks to export: it is {status}.",
                    statement=found.id,
                    status=term(found.status),
                )
            )
        shown = queries.get(book, found.id)
        has_stakes = any(total.get("stakes_stated") for total in shown["totals"])
        wanted = {"side": has_stakes, "cleared_by": shown["from"] is not None}
        names = [name for name in _TITLES if wanted.get(name, True)]
        listed = [columns[name] for name in names]
        breaks = queries.breaks_of(connection, found.id, kind, resolved, side=side)
        rows = (_row(each, names, words) for each in breaks)
        if format == "csv":
            write_csv(out, listed, rows, csv_form_of(lang))
        else:
            summed = [*_TOTALS, *(_STAKES if has_stakes else ())]
            by_name: list[dict[str, Any]] = [{**total} for total in shown["totals"]]
            totals = [[total.get(name) for name in summed] for total in by_name]
            sheets = [
                Sheet(words.say_in("breaks file", "Breaks"), listed, rows),
                Sheet(words.say_in("breaks file", "Totals"), [columns[n] for n in summed], totals),
            ]
            write_xlsx(out, sheets, found.finished_at)
    stem = words.say_in("breaks file", "breaks")
    return Download(f"{stem}-{found.day}-{found.id}.{format}", _MEDIA_TYPES[format], out)


def statement_file(book: Book, reconciliation_id: str) -> Download:
    with book.snapshot() as connection:
        found = queries.require(connection, reconciliation_id)
        reading = queries.account_of(connection, found).reading
        with uploads.fetched(connection, found) as path:
            content = path.open("rb")
    name = f"statement-{found.day}-{found.id}" + (f".{reading.format}" if reading else "")
    # Its encoding is the sender's, so no text type with a charset would be true.
    return Download(name, "application/octet-stream", content)


def _row(found: BreakAnswer, names: list[str], words: Words) -> list[Value]:
    resolution = found["resolution"]
    cells: dict[str, Any] = {
        **found,
        "kind": words.say(_CODES[found["kind"]]),
        "side": words.say(_CODES[found["side"]]),
        "rows": ", ".join(_some(map(str, found["rows"]))),
        "references": ", ".join(_some(filter(None, (r["reference"] for r in found["statement"])))),
        "resolved_by": resolution and resolution["by"],
        "reason": resolution and resolution["reason"],
        "amendment": resolution and resolution["amendment"],
    }
    return [cells[name] for name in names]


def _some(texts: Iterator[str]) -> list[str]:
    every = list(texts)
    return every if len(every) <= _ROWS_LISTED else [*every[:_ROWS_LISTED], "…"]
