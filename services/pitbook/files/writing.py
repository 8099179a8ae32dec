"""Writes tables as CSV and XLSX, a row at a time. Text stays text and amounts keep every cent."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from itertools import chain, count, islice
from typing import IO, Any, Literal

import xlsxwriter

from pitbook.temporary import temporary_folder
from pitbook.words import Words

CSV_TYPE = "text/csv"
XLSX_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
SHEET_ROWS = 1_048_576

Value = str | int | Decimal | bool | date | datetime | None
CsvForm = Literal["plain", "french"]

_EXACT_DIGITS = 15
_CELL_CHARACTERS = 32_767
_ROWS_MEASURED = 200
_ROWS_IN_A_CHUNK = 2000
_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")


@dataclass(frozen=True)
class Column:
    """`kind` says what the column's text is: "12.50" in a `number` column becomes a number."""

    title: str
    kind: Literal["text", "number", "date", "time"] = "text"


@dataclass(frozen=True)
class Sheet:
    name: str
    columns: Sequence[Column]
    rows: Iterable[Sequence[Value]]
    heading: Sequence[str] = ()


def csv_form_of(language: str) -> CsvForm:
    """Wherever a decimal comma is written, Excel opens the form that a French one does."""
    return "french" if Words(language).decimal_mark == "," else "plain"


def csv_chunks(
    columns: Sequence[Column], rows: Iterable[Sequence[Value]], form: CsvForm = "plain"
) -> Iterator[bytes]:
    """UTF-8 CSV. The `french` form opens in a French Excel: a BOM, `;` and decimal commas."""
    french = form == "french"
    titles: list[Value] = [column.title for column in columns]
    lines = chain([titles], (_typed(columns, row) for row in rows))
    if french:
        yield "\ufeff".encode()
    while batch := list(islice(lines, _ROWS_IN_A_CHUNK)):
        text = io.StringIO()
        writer = csv.writer(text, delimiter=";" if french else ",")
        writer.writerows([_csv_cell(value, french) for value in line] for line in batch)
        yield text.getvalue().encode(errors="replace")


def write_csv(
    out: IO[bytes],
    columns: Sequence[Column],
    rows: Iterable[Sequence[Value]],
    form: CsvForm = "plain",
) -> None:
    out.writelines(csv_chunks(columns, rows, form))


def write_xlsx(out: IO[bytes], sheets: Iterable[Sheet], created: datetime | None = None) -> None:
    """A workbook. Given `created`, the same tables always give the same bytes."""
    options = {"constant_memory": True, "use_zip64": True}
    with (
        temporary_folder() as folder,
        xlsxwriter.Workbook(out, options | {"tmpdir": folder}) as book,
    ):
        if created is not None:
            book.set_properties({"created": created.replace(tzinfo=None)})
        writer = _SheetWriter(book)
        for sheet in sheets:
            writer.write(sheet)


def _typed(columns: Sequence[Column], row: Sequence[Value]) -> list[Value]:
    return [_of_kind(column.kind, value) for column, value in zip(columns, row, strict=True)]


def _of_kind(kind: str, value: Value) -> Value:
    if isinstance(value, float):
        raise TypeError(f"{value} is a float. Give a Decimal or decimal text.")
    if kind == "text" or not isinstance(value, str):
        return value
    if kind == "number":
        return Decimal(value) if _NUMBER.fullmatch(value) else value
    try:
        return date.fromisoformat(value) if kind == "date" else datetime.fromisoformat(value)
    except ValueError:
        return value


def _csv_cell(value: Value, french: bool) -> str:
    match value:
        case None:
            return ""
        case str():
            return f"'{value}" if _FORMULA.match(value) and not _NUMBER.fullmatch(value) else value
        case bool():
            return str(value).lower()
        case Decimal():
            return f"{value:f}".replace(".", ",") if french else f"{value:f}"
        case datetime():
            return f"{value:%d/%m/%Y %H:%M:%S}" if french else value.isoformat()
        case date():
            return f"{value:%d/%m/%Y}" if french else value.isoformat()
    return str(value)


class _SheetWriter:
    def __init__(self, book: Any) -> None:
        self._book = book
        self._formats: dict[str, Any] = {}
        self._names: set[str] = set()
        self._bold = book.add_format({"bold": True})
        header = {"bold": True, "bottom": 1, "bg_color": "#EEEEEE"}
        self._left = book.add_format(header)
        self._right = book.add_format(header | {"align": "right"})

    def write(self, sheet: Sheet) -> None:
        """Rows beyond what a sheet holds go on in "Name (2)", under the same header."""
        rows = (_typed(sheet.columns, row) for row in sheet.rows)
        header_row = len(sheet.heading) + 1 if sheet.heading else 0
        room = SHEET_ROWS - header_row - 1
        first = list(islice(rows, min(room, _ROWS_MEASURED)))
        while True:
            page = self._start(sheet, header_row, first)
            last_row = header_row
            for row in chain(first, islice(rows, room - len(first))):
                last_row += 1
                for column, value in enumerate(row):
                    self._write_cell(page, last_row, column, value)
            page.autofilter(header_row, 0, last_row, len(sheet.columns) - 1)
            if not (first := list(islice(rows, min(room, _ROWS_MEASURED)))):
                return

    def _start(self, sheet: Sheet, header_row: int, sample: list[list[Value]]) -> Any:
        page = self._book.add_worksheet(self._free_name(sheet.name))
        for number, line in enumerate(sheet.heading):
            _write_text(page, number, 0, line, self._bold if number == 0 else None)
        for index, column in enumerate(sheet.columns):
            widest = max([len(column.title), *(_width(row[index]) for row in sample)])
            page.set_column(index, index, min(max(widest + 4, 12), 80))
            style = self._left if column.kind == "text" else self._right
            _write_text(page, header_row, index, column.title, style)
        page.freeze_panes(header_row + 1, 0)
        page.repeat_rows(header_row)
        page.set_landscape()
        page.fit_to_pages(1, 0)
        return page

    def _free_name(self, wanted: str) -> str:
        stem = re.sub(r"[\[\]:*?/\\'\x00-\x1f]", " ", wanted).strip() or "Sheet"
        names = chain([stem[:31]], (f"{stem[:25]} ({part})" for part in count(2)))
        name = next(name for name in names if name.lower() not in self._names)
        self._names.add(name.lower())
        return name

    def _write_cell(self, page: Any, row: int, column: int, value: Value) -> None:
        match value:
            case str():
                _write_text(page, row, column, value)
            case bool():
                page.write_boolean(row, column, value)
            case int() | Decimal():
                self._write_number(page, row, column, Decimal(value))
            case datetime():
                wall = value.replace(tzinfo=None)
                page.write_datetime(row, column, wall, self._format("yyyy-mm-dd hh:mm:ss"))
            case date():
                page.write_datetime(row, column, value, self._format("yyyy-mm-dd"))

    def _write_number(self, page: Any, row: int, column: int, number: Decimal) -> None:
        text = f"{number:f}"
        if len(_significant(text)) > _EXACT_DIGITS:
            # A spreadsheet would round it.
            _write_text(page, row, column, text)
            return
        decimals = len(text.partition(".")[2])
        pattern = f"#,##0.{'0' * decimals}" if decimals else "0"
        page.write_number(row, column, number, self._format(pattern))

    def _format(self, pattern: str) -> Any:
        if pattern not in self._formats:
            self._formats[pattern] = self._book.add_format({"num_format": pattern})
        return self._formats[pattern]


def _write_text(page: Any, row: int, column: int, text: str, style: Any = None) -> None:
    text = text[:_CELL_CHARACTERS].encode(errors="replace").decode()
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would take it for its own rich-text markup and write it unescaped.
        text += " "
    page.write_string(row, column, text, style)


def _significant(text: str) -> str:
    whole, _, fraction = text.partition(".")
    return (whole + fraction.rstrip("0")).lstrip("-0")


def _width(value: Value) -> int:
    if isinstance(value, datetime):
        return len("2026-03-14 20:00:00")
    if isinstance(value, Decimal):
        return len(f"{value:,f}")
    return 0 if value is None else len(str(value))
