"""Small workbooks that swell when they are read."""

import resource
import zipfile
from itertools import repeat

import pytest

from pitbook.files import limits
from pitbook.files.errors import FileTooLargeError
from pitbook.files.event_rows import read_event_rows
from pitbook.files.options import ReadOptions
from pitbook.files.reading import Reading
from pitbook.files.statement_rows import Scope, read_statement
from tests.support.workbooks import one_long_note, text_row, write_workbook

HEADER = text_row("table", "round", "amount")
ROW = text_row("BJ-1", "1", "5.00")
MEGABYTE_OF_TEXT = "x" * limits.MEGABYTE

SWOLLEN = {
    "a shared note": lambda: one_long_note(5000),
    "notes written out": lambda: {"rows": [HEADER, *repeat(text_row(MEGABYTE_OF_TEXT), 70)]},
    "texts that no cell uses": lambda: {"rows": [HEADER, ROW], "texts": [MEGABYTE_OF_TEXT] * 70},
    "a stray cell": lambda: {
        "rows": [HEADER, ROW, "<row><c t='n' r='XFD999999'><v>1</v></c></row>"]
    },
    "one part as many sheets": lambda: {
        "rows": [HEADER, '<row r="9000"><c r="Z9000"><v>1</v></c></row>'],
        "sheets": 500,
    },
}


def as_statement(path):
    return list(read_statement(path, ReadOptions(), Scope(None, {"BJ-1": "EUR"}), Reading()))


def as_events(path):
    return list(read_event_rows(path, ReadOptions()))


@pytest.fixture
def little_memory(monkeypatch):
    monkeypatch.setattr(limits, "WORKBOOK_MEMORY_BYTES", (60 * limits.MEGABYTE,) * 2)


@pytest.mark.slow
@pytest.mark.parametrize("name", SWOLLEN)
def test_a_workbook_that_swells_is_refused(tmp_path, little_memory, name):
    path = write_workbook(tmp_path / "file", **SWOLLEN[name]())
    assert path.stat().st_size < limits.MEGABYTE
    with pytest.raises(FileTooLargeError, match="takes more than the limit of 60 MB"):
        as_statement(path)


def test_a_note_that_a_few_rows_share_is_read(tmp_path, little_memory):
    path = write_workbook(tmp_path / "file", **one_long_note(200))
    assert [row.amount for row in as_statement(path)] == [500] * 200


@pytest.mark.slow
@pytest.mark.parametrize("read", [as_statement, as_events])
def test_a_note_of_32000_characters_in_100000_rows_costs_the_reader_nothing(tmp_path, read):
    path = write_workbook(tmp_path / "file", **one_long_note(100_000))
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    with pytest.raises(FileTooLargeError, match="takes more than the limit of 400 MB"):
        read(path)
    assert resource.getrusage(resource.RUSAGE_SELF).ru_maxrss < before * 1.2


def test_a_part_counts_once_for_each_sheet_that_shares_it(tmp_path, monkeypatch):
    path = write_workbook(tmp_path / "file", [HEADER, *repeat(ROW, 1000)], sheets=3)
    with zipfile.ZipFile(path) as archive:
        unpacked = sum(part.file_size for part in archive.infolist())
    monkeypatch.setattr(limits, "WORKBOOK_UNPACKED_BYTES", 2 * unpacked)
    with pytest.raises(FileTooLargeError, match="Unpacked, the workbook is over the limit"):
        as_statement(path)
