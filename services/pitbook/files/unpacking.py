"""The process that unpacks one workbook into pages of rows, under a limit on its memory.

Calamine holds a whole sheet, with a copy of a shared text for each cell that uses it, and aborts
when memory runs out. A file's size says little of what that takes, so it is never run in a server.
"""

import os
import pickle
import re
import resource
import sys
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import IO, Any, NamedTuple
from xml.etree import ElementTree

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from pitbook.files import limits
from pitbook.files.errors import FileError, FileTooLargeError
from pitbook_domain.errors import Message, quoted

# The columns, in each row, where a formula failed.
Failures = dict[int, list[int]]

FAILED_FORMULA = "#ERROR!"
DAMAGED = Message("The workbook is damaged or cut short. Save it again as XLSX.")

_CHUNK_BYTES = 1 << 22
_PAGE_CELLS = 1000
# What calamine takes for each cell of a sheet's rectangle, even an empty one.
_CELL_BYTES = 32
_FILLED_COLUMN = re.compile(rb'c r="([A-Z]{1,3})[0-9]+"[^>/]*>')
_FILLED_ROW = re.compile(rb'row r="([0-9]{1,10})"[^>]*(?<!/)>')
_FAILED_FORMULA = re.compile(rb'c r="([A-Z]{1,3})([0-9]{1,10})"[^>]* t="e"')
_DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, ElementTree.ParseError)


class Order(NamedTuple):
    path: Path
    sheet: str | None
    # The descriptor of the file that takes the pages.
    out: int
    memory_bytes: int
    unpacked_bytes: int
    cells: int


class Page(NamedTuple):
    """Where some rows are, as a pickled list."""

    offset: int
    size: int


class Unpacked(NamedTuple):
    sheets: dict[str, list[Page]]
    counts_from_1904: bool


def main() -> None:
    """Takes an `Order` on standard input, and answers with what is `Unpacked` or a refusal."""
    order: Order = pickle.load(sys.stdin.buffer)
    # A core file would hold the workbook's text.
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # It fails under a lower limit, which then holds, and on macOS.
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_DATA, (order.memory_bytes, order.memory_bytes))
    answer: Unpacked | FileError
    with os.fdopen(order.out, "wb") as out:
        try:
            answer = _unpack(order, out)
        except FileError as error:
            answer = error
    pickle.dump(answer, sys.stdout.buffer)


def _unpack(order: Order, out: IO[bytes]) -> Unpacked:
    with _as_workbook(), zipfile.ZipFile(order.path) as archive:
        contents = _contents(archive, order)
        parts = _parts(archive, contents, order)
        failures = {name: _survey(archive, part, order.cells) for name, part in parts.items()}
    with _as_workbook(), order.path.open("rb") as file:
        book = CalamineWorkbook.from_filelike(file)
    sheets: dict[str, list[Page]] = {name: [] for name in parts}
    cells = 0
    for name, pages in sheets.items():
        with _as_workbook():
            sheet = book.get_sheet_by_name(name)
        # Many sheets get no more room than one.
        cells += (sheet.total_height + 1) * sheet.width
        if cells * _CELL_BYTES + out.tell() > order.memory_bytes:
            raise MemoryError
        rows = _rows(sheet, failures[name])
        while page := list(islice(rows, 1 + _PAGE_CELLS // (1 + sheet.width))):
            pages.append(Page(out.tell(), out.write(pickle.dumps(page))))
    dating = (each.get("date1904") for each in contents.iterfind("{*}workbookPr"))
    return Unpacked(sheets, not {"1", "true"}.isdisjoint(dating))


@contextmanager
def _as_workbook() -> Iterator[None]:
    try:
        yield
    except (*_DAMAGE, EOFError, KeyError, OSError, RuntimeError, ValueError) as error:
        # Calamine has a far higher limit of its own.
        if str(error).startswith("Cell limit exceeded"):
            raise MemoryError from None
        raise FileError(DAMAGED) from None


def _rows(sheet: CalamineSheet, failures: Failures) -> Iterator[list[Any]]:
    if sheet.start is None:
        return
    try:
        for row, cells in enumerate(sheet.iter_rows(), 1):
            # Calamine gives a failed formula as an empty cell, which would be a silent misread.
            for column in failures.get(row, ()):
                if 0 <= (place := column - 1 - sheet.start[1]) < len(cells):
                    cells[place] = FAILED_FORMULA
            yield cells
    except OverflowError:
        raise FileError(
            Message("A cell formatted as a time holds a number far too large.")
        ) from None


def _contents(archive: zipfile.ZipFile, order: Order) -> ElementTree.Element:
    if "xl/workbook.xml" not in archive.namelist():
        raise FileError(Message("The file is not an XLSX workbook. Save it as CSV, XLSX or JSON."))
    _check_unpacked(archive.infolist(), order)
    return ElementTree.fromstring(archive.read("xl/workbook.xml"))


def _parts(archive: zipfile.ZipFile, contents: ElementTree.Element, order: Order) -> dict[str, str]:
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.attrib["Id"]: link.attrib["Target"] for link in links}
    listed, wanted = contents.iterfind("*/{*}sheet"), order.sheet
    sheets = [{key.rpartition("}")[2]: value for key, value in s.items()} for s in listed]
    parts = {
        sheet["name"]: f"xl/{targets[sheet['id']].removeprefix('/xl/')}"
        for sheet in sheets
        if (sheet["name"] == wanted if wanted else sheet.get("state", "visible") == "visible")
    }
    if not parts:
        cause = Message("The workbook has no sheet {sheet}.", sheet=quoted(wanted or ""))
        raise FileError(cause, option="sheet", choices=[sheet["name"] for sheet in sheets[:10]])
    # Sheets may share a part, which is then unpacked for each.
    _check_unpacked(map(archive.getinfo, parts.values()), order)
    return parts


def _check_unpacked(parts: Iterable[zipfile.ZipInfo], order: Order) -> None:
    if sum(part.file_size for part in parts) > order.unpacked_bytes:
        megabytes = order.unpacked_bytes // limits.MEGABYTE
        raise FileTooLargeError(
            Message("Unpacked, the workbook is over the limit of {limit} MB.", limit=megabytes)
        )


def _survey(archive: zipfile.ZipFile, part: str, most_cells: int) -> Failures:
    """Finds the formulas that failed, and refuses a vast rectangle before calamine fills it."""
    failures: Failures = {}
    columns, last_row, tail = {b"A"}, 0, b""
    with archive.open(part) as xml:
        while chunk := xml.read(_CHUNK_BYTES):
            text, tail = tail + chunk, chunk[-512:]
            columns.update(_FILLED_COLUMN.findall(text))
            last_row = max([last_row, *map(int, _FILLED_ROW.findall(text))])
            for letters, row in _FAILED_FORMULA.findall(text) if b't="e"' in text else ():
                failures.setdefault(int(row), []).append(_column_number(letters))
            if last_row * max(map(_column_number, columns)) > most_cells:
                raise FileTooLargeError(
                    Message(
                        "A sheet spans more than the limit of {limit:,} cells. Clear any stray "
                        "cell far from the table, or save it as CSV.",
                        limit=most_cells,
                    )
                )
    return failures


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters:
        number = number * 26 + letter - ord("A") + 1
    return number
