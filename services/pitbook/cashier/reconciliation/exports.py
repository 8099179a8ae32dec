"""A reconciliation's breaks as a file, and its statement as it was uploaded."""

from collections.abc import Iterator
from contextlib import ExitStack
from tempfile import TemporaryFile
from typing import IO, Any, NamedTuple

from flask import Response, send_file

from pitbook.cashier.reconciliation import queries, uploads
from pitbook.cashier.reconciliation.answers import BreakAnswer
from pitbook.errors import ConflictError
from pitbook.files.writing import CSV_TYPE, XLSX_TYPE, Column, Sheet, Value, write_csv, write_xlsx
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
}
_NUMBERS = ("number", "box", "expected", "stated", "difference")
_TOTALS = ("currency", "expected", "stated", "difference")
_MEDIA_TYPES = {"csv": CSV_TYPE, "xlsx": XLSX_TYPE}


class Download(NamedTuple):
    name: str
    media_type: str
    content: IO[bytes]

    def response(self) -> Response:
        return send_file(self.content, self.media_type, as_attachment=True, download_name=self.name)


def breaks_file(
    book: Book,
    reconciliation_id: str,
    format: str,
    lang: str = "en",
    kind: str | None = None,
    resolved: bool | None = None,
) -> Download:
    """Headers are in the language, and a CSV has the form that its readers' Excel opens."""
    words = Words(lang, "money")
    columns = {
        name: Column(words.say(title), "number" if name in _NUMBERS else "text")
        for name, title in _TITLES.items()
    }
    with ExitStack() as on_failure, book.snapshot() as connection:
        found = queries.require(connection, reconciliation_id)
        if found.outcome is None:
            raise ConflictError(
                Message(
                    "{statement} has no breaks to export: it is {status}.",
                    statement=found.id,
                    status=term(found.status),
                )
            )
        out = on_failure.enter_context(TemporaryFile())
        rows = map(_row, queries.breaks_of(connection, found.id, kind, resolved))
        if format == "csv":
            write_csv(
                out, [*columns.values()], rows, "french" if words.decimal_mark == "," else "plain"
            )
        else:
            totals = [[getattr(total, name) for name in _TOTALS] for total in found.outcome.totals]
            sheets = [
                Sheet(words.say_in("breaks file", "Breaks"), [*columns.values()], rows),
                Sheet(words.say_in("breaks file", "Totals"), [columns[n] for n in _TOTALS], totals),
            ]
            write_xlsx(out, sheets, found.finished_at)
        on_failure.pop_all()
    out.seek(0)
    return Download(f"breaks-{found.day}-{found.id}.{format}", _MEDIA_TYPES[format], out)


def statement_file(book: Book, reconciliation_id: str) -> Download:
    with book.snapshot() as connection:
        found = queries.require(connection, reconciliation_id)
        reading = queries.account_of(connection, found).reading
        with uploads.fetched(connection, found) as path:
            content = path.open("rb")
    name = f"statement-{found.day}-{found.id}" + (f".{reading.format}" if reading else "")
    # Its encoding is the sender's, so no text type with a charset would be true.
    return Download(name, "application/octet-stream", content)


def _row(found: BreakAnswer) -> list[Value]:
    resolution = found["resolution"]
    cells: dict[str, Any] = {
        **found,
        "rows": ", ".join(_some(map(str, found["rows"]))),
        "references": ", ".join(_some(filter(None, (r["reference"] for r in found["statement"])))),
        "resolved_by": resolution and resolution["by"],
        "reason": resolution and resolution["reason"],
        "amendment": resolution and resolution["amendment"],
    }
    return [cells[name] for name in _TITLES]


def _some(texts: Iterator[str]) -> list[str]:
    every = list(texts)
    return every if len(every) <= _ROWS_LISTED else [*every[:_ROWS_LISTED], "…"]
