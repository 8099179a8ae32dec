"""The rows and cells of delimited text and of workbooks, before any meaning is given to them."""

import csv
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from math import isfinite
from pathlib import Path
from typing import Any

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from pitbook.files import limits
from pitbook.files.cells import SPACES, SPREADSHEET_DIGITS, Cell
from pitbook.files.errors import FileError, FileTooLargeError
from pitbook.files.options import DELIMITERS
from pitbook.files.source import Source, lines_of
from pitbook_domain.errors import quoted

Rows = Iterator[tuple[int, Sequence[Cell]]]

_CHUNK_BYTES = 1 << 22
_FILLED_COLUMN = re.compile(rb'c r="([A-Z]{1,3})[0-9]+"[^>/]*>')
_ROW = re.compile(rb'row r="([0-9]{1,10})"[^>]*(?<!/)>')


@dataclass(frozen=True)
class Grid:
    """One way to cut a file into cells: at one delimiter, or as one of its sheets."""

    rows: Callable[[], Rows]
    delimiter: str | None = None
    sheet: str | None = None


def grids_of(source: Source) -> Iterator[Grid]:
    if source.reading.format == "xlsx":
        yield from _sheets(source.path, source.options.sheet)
        return
    for name in [source.options.delimiter] if source.options.delimiter else DELIMITERS:
        yield Grid(partial(_delimited_rows, source, DELIMITERS[name]), delimiter=name)


def _delimited_rows(source: Source, delimiter: str) -> Rows:
    row = 0
    with source.text() as text:
        # Strict, or a quotation mark left open would swallow the rows after it.
        reader = csv.reader(lines_of(text), delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            for row, cells in enumerate(reader, 1):
                yield row, [cell.strip(SPACES) for cell in cells]
        except csv.Error as error:
            cause = "A quotation mark is left open, or text follows a closing one."
            if "field limit" in str(error):
                cause = "A cell is too long, or a quotation mark is left open."
            raise FileError(cause, row=row + 1) from None


def _sheets(path: Path, wanted: str | None) -> Iterator[Grid]:
    with _as_workbook(), path.open("rb") as file:
        _check_size(path)
        book = CalamineWorkbook.from_filelike(file)
    names = [
        sheet.name
        for sheet in book.sheets_metadata
        if (sheet.name == wanted if wanted else sheet.visible == SheetVisibleEnum.Visible)
    ]
    if not names:
        cause = f"The workbook has no sheet {quoted(wanted or '')}."
        raise FileError(cause, option="sheet", choices=book.sheet_names[:10])
    for name in names:
        with _as_workbook():
            sheet = book.get_sheet_by_name(name)
        yield Grid(partial(_sheet_rows, sheet), sheet=name)


@contextmanager
def _as_workbook() -> Iterator[None]:
    try:
        yield
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError):
        raise FileError("The workbook is damaged or cut short. Save it again as XLSX.") from None


def _sheet_rows(sheet: CalamineSheet) -> Rows:
    if sheet.start is None:
        return
    for row, cells in enumerate(sheet.iter_rows(), 1):
        yield row, [cell.strip(SPACES) if type(cell) is str else _exact(cell) for cell in cells]


def _exact(cell: Any) -> Cell:
    """A number as the spreadsheet shows it: 0.1 + 0.2 is 0.3."""
    if not isinstance(cell, float):
        return cell  # type: ignore[no-any-return]
    return Decimal(f"{cell:.{SPREADSHEET_DIGITS}g}") if isfinite(cell) else "#NUM!"


def _check_size(path: Path) -> None:
    """Calamine holds a sheet's whole rectangle in memory, so it is measured first."""
    with zipfile.ZipFile(path) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise FileError("The file is not an XLSX workbook. Save it as CSV, XLSX or JSON.")
        if sum(part.file_size for part in archive.infolist()) > limits.WORKBOOK_UNPACKED_BYTES:
            megabytes = limits.WORKBOOK_UNPACKED_BYTES // limits.MEGABYTE
            raise FileTooLargeError(f"Unpacked, the workbook is over the limit of {megabytes} MB.")
        for name in archive.namelist():
            if "worksheets/" in name and _cells_spanned(archive, name) > limits.WORKBOOK_CELLS:
                raise FileTooLargeError(
                    f"A sheet spans more than the limit of {limits.WORKBOOK_CELLS:,} cells. "
                    "Clear any stray cell far from the table, or save it as CSV."
                )


def _cells_spanned(archive: zipfile.ZipFile, name: str) -> int:
    columns, last_row, tail = {b"A"}, 0, b""
    with archive.open(name) as part:
        while chunk := part.read(_CHUNK_BYTES):
            columns.update(_FILLED_COLUMN.findall(tail + chunk))
            last_row = max([last_row, *map(int, _ROW.findall(tail + chunk))])
            tail = chunk[-512:]
    letters = max(columns, key=lambda column: (len(column), column))
    width: int = sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters)))
    return last_row * width
