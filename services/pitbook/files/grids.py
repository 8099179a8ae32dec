"""The rows and cells of delimited text and of workbooks, before any meaning is given to them."""

import csv
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from pitbook.files.cells import SPACES
from pitbook.files.errors import FileError
from pitbook.files.options import DELIMITERS
from pitbook.files.source import Source, lines_of
from pitbook.files.workbooks import Rows, Workbook
from pitbook_domain.errors import Message


@dataclass(frozen=True)
class Grid:
    """One way to cut a file into cells: at one delimiter, or as one of its sheets."""

    rows: Callable[[], Rows]
    delimiter: str | None = None
    sheet: str | None = None
    counts_from_1904: bool = False


def grids_of(source: Source) -> Iterator[Grid]:
    if source.reading.format == "xlsx":
        workbook = Workbook(source.path, source.options.sheet)
        for name, rows in workbook.sheets():
            yield Grid(rows, sheet=name, counts_from_1904=workbook.counts_from_1904)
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
            cause = Message("A quotation mark is left open, or text follows a closing one.")
            if "field limit" in str(error):
                cause = Message("A cell is too long, or a quotation mark is left open.")
            raise FileError(cause, row=row + 1) from None
