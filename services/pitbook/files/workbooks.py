"""The sheets of an XLSX workbook, measured before they are read."""

import re
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from functools import partial
from math import isfinite
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from pitbook.files import limits
from pitbook.files.cells import SPACES, SPREADSHEET_DIGITS, Cell
from pitbook.files.errors import FileError, FileTooLargeError
from pitbook_domain.errors import Message, quoted

Rows = Iterator[tuple[int, Sequence[Cell]]]
# The columns, in each row, where a formula failed.
Failures = dict[int, list[int]]

_CHUNK_BYTES = 1 << 22
_FILLED_COLUMN = re.compile(rb'c r="([A-Z]{1,3})[0-9]+"[^>/]*>')
_FILLED_ROW = re.compile(rb'row r="([0-9]{1,10})"[^>]*(?<!/)>')
_FAILED_FORMULA = re.compile(rb'c r="([A-Z]{1,3})([0-9]{1,10})"[^>]* t="e"')
_DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, ElementTree.ParseError)


def sheets_of(path: Path, wanted: str | None) -> Iterator[tuple[str, Callable[[], Rows]]]:
    """The sheet that is wanted or else each visible one, with a way to read its rows."""
    with _as_workbook(), zipfile.ZipFile(path) as archive:
        failures = {name: _survey(archive, part) for name, part in _parts(archive, wanted).items()}
    with _as_workbook(), path.open("rb") as file:
        book = CalamineWorkbook.from_filelike(file)
    for name in failures:
        with _as_workbook():
            sheet = book.get_sheet_by_name(name)
        yield name, partial(_rows, sheet, failures[name])


@contextmanager
def _as_workbook() -> Iterator[None]:
    try:
        yield
    except (*_DAMAGE, EOFError, KeyError, OSError, RuntimeError, ValueError):
        raise FileError(
            Message("The workbook is damaged or cut short. Save it again as XLSX.")
        ) from None


def _rows(sheet: CalamineSheet, failures: Failures) -> Rows:
    if sheet.start is None:
        return
    for row, values in enumerate(_values(sheet), 1):
        cells = [cell.strip(SPACES) if type(cell) is str else _exact(cell) for cell in values]
        # Calamine gives a failed formula as an empty cell, which would be a silent misread.
        for column in failures.get(row, ()):
            if 0 <= (place := column - 1 - sheet.start[1]) < len(cells):
                cells[place] = "#ERROR!"
        yield row, cells


def _values(sheet: CalamineSheet) -> Iterator[list[Any]]:
    try:
        yield from sheet.iter_rows()
    except OverflowError:
        raise FileError(
            Message("A cell formatted as a time holds a number far too large.")
        ) from None


def _exact(cell: Any) -> Any:
    """A number as the spreadsheet shows it: 0.1 + 0.2 is 0.3."""
    if not isinstance(cell, float):
        return cell
    return Decimal(f"{cell:.{SPREADSHEET_DIGITS}g}") if isfinite(cell) else "#ERROR!"


def _parts(archive: zipfile.ZipFile, wanted: str | None) -> dict[str, str]:
    if "xl/workbook.xml" not in archive.namelist():
        raise FileError(Message("The file is not an XLSX workbook. Save it as CSV, XLSX or JSON."))
    if sum(part.file_size for part in archive.infolist()) > limits.WORKBOOK_UNPACKED_BYTES:
        megabytes = limits.WORKBOOK_UNPACKED_BYTES // limits.MEGABYTE
        raise FileTooLargeError(
            Message("Unpacked, the workbook is over the limit of {limit} MB.", limit=megabytes)
        )
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.attrib["Id"]: link.attrib["Target"] for link in links}
    listed = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind("*/{*}sheet")
    sheets = [{key.rpartition("}")[2]: value for key, value in s.items()} for s in listed]
    parts = {
        sheet["name"]: f"xl/{targets[sheet['id']].removeprefix('/xl/')}"
        for sheet in sheets
        if (sheet["name"] == wanted if wanted else sheet.get("state", "visible") == "visible")
    }
    if not parts:
        cause = Message("The workbook has no sheet {sheet}.", sheet=quoted(wanted or ""))
        raise FileError(cause, option="sheet", choices=[sheet["name"] for sheet in sheets[:10]])
    return parts


def _survey(archive: zipfile.ZipFile, part: str) -> Failures:
    """Calamine holds a sheet's whole rectangle in memory, so its size is checked first."""
    failures: Failures = {}
    columns, last_row, tail = {b"A"}, 0, b""
    with archive.open(part) as xml:
        while chunk := xml.read(_CHUNK_BYTES):
            text, tail = tail + chunk, chunk[-512:]
            columns.update(_FILLED_COLUMN.findall(text))
            last_row = max([last_row, *map(int, _FILLED_ROW.findall(text))])
            for letters, row in _FAILED_FORMULA.findall(text) if b't="e"' in text else ():
                failures.setdefault(int(row), []).append(_column_number(letters))
            if last_row * max(map(_column_number, columns)) > limits.WORKBOOK_CELLS:
                raise FileTooLargeError(
                    Message(
                        "A sheet spans more than the limit of {limit:,} cells. Clear any stray "
                        "cell far from the table, or save it as CSV.",
                        limit=limits.WORKBOOK_CELLS,
                    )
                )
    return failures


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters:
        number = number * 26 + letter - ord("A") + 1
    return number
