"""A reconciliation's breaks as a file, and its statement as it was uploaded."""

from collections.abc import Iterator
from contextlib import ExitStack
from tempfile import TemporaryFile
from typing import IO, NamedTuple

from flask import Response, send_file

from pitbook.cashier.reconciliation import queries, uploads
from pitbook.errors import ConflictError
from pitbook.files.writing import CSV_TYPE, XLSX_TYPE, Column, Sheet, Value, write_csv, write_xlsx
from pitbook.log.book import Book

# A cell holds 32,767 characters, and one bet can have any number of rows.
_ROWS_LISTED = 200

_COLUMNS = {
    Column("number", "number"): "N°",
    Column("kind"): "Type",
    Column("table"): "Table",
    Column("round"): "Coup",
    Column("box", "number"): "Case",
    Column("player"): "Joueur",
    Column("currency"): "Devise",
    Column("expected", "number"): "Attendu",
    Column("stated", "number"): "Déclaré",
    Column("difference", "number"): "Écart",
    Column("rows"): "Lignes",
    Column("references"): "Références",
    Column("resolved_by"): "Résolu par",
    Column("reason"): "Motif",
    Column("amendment"): "Rectification",
}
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
    """In French it has French headers, and as CSV the form that a French Excel opens."""
    french = lang == "fr"
    columns = {c.title: Column(word, c.kind) if french else c for c, word in _COLUMNS.items()}
    with ExitStack() as on_failure, book.snapshot() as connection:
        found = queries.require(connection, reconciliation_id)
        if found.outcome is None:
            raise ConflictError(f"{found.id} has no breaks to export: it is {found.status}.")
        out = on_failure.enter_context(TemporaryFile())
        rows = map(_row, queries.breaks_of(connection, found.id, kind, resolved))
        if format == "csv":
            write_csv(out, [*columns.values()], rows, "french" if french else "plain")
        else:
            totals = [[getattr(total, name) for name in _TOTALS] for total in found.outcome.totals]
            sheets = [
                Sheet("Écarts" if french else "Breaks", [*columns.values()], rows),
                Sheet("Totaux" if french else "Totals", [columns[n] for n in _TOTALS], totals),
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


def _row(found: queries.Json) -> list[Value]:
    resolution = found["resolution"] or {}
    cells = found | {
        "rows": ", ".join(_some(map(str, found["rows"]))),
        "references": ", ".join(_some(filter(None, (r["reference"] for r in found["statement"])))),
        "resolved_by": resolution.get("by"),
        "reason": resolution.get("reason"),
        "amendment": resolution.get("amendment"),
    }
    return [cells[column.title] for column in _COLUMNS]


def _some(texts: Iterator[str]) -> list[str]:
    every = list(texts)
    return every if len(every) <= _ROWS_LISTED else [*every[:_ROWS_LISTED], "…"]
