import io
from datetime import UTC, date, datetime
from decimal import Decimal

import openpyxl
import pytest

from pitbook.files import writing
from pitbook.files.writing import Column, Sheet, csv_chunks, write_xlsx

COLUMNS = [Column("Player"), Column("Due", "number"), Column("Day", "date")]


def as_csv(rows, form="plain"):
    return b"".join(csv_chunks(COLUMNS, rows, form)).decode()


def as_xlsx(rows, **sheet):
    out = io.BytesIO()
    write_xlsx(out, [Sheet("Breaks", COLUMNS, rows, **sheet)], datetime(2026, 3, 1, tzinfo=UTC))
    return out


def test_negative_amounts_stay_numbers_in_csv():
    assert as_csv([("Zoé", "-1234.50", "2026-03-28")]).splitlines()[1] == "Zoé,-1234.50,2026-03-28"


def test_the_french_form_opens_in_a_french_excel():
    text = as_csv([("a;b", Decimal("-1234.50"), date(2026, 3, 28))], "french")
    assert text == '\ufeffPlayer;Due;Day\r\n"a;b";-1234,50;28/03/2026\r\n'


@pytest.mark.parametrize("text", ["=1+1", "+1+1", "-1+1", "@SUM(A1)", "\t=1", " =1"])
def test_text_never_becomes_a_formula(text):
    assert as_csv([(text, text, None)]).splitlines()[1] == f"'{text},'{text},"
    cell = openpyxl.load_workbook(as_xlsx([(text, None, None)])).active["A2"]
    assert (cell.value, cell.data_type) == (text, "s")


def test_text_that_looks_like_markup_stays_text():
    sheet = openpyxl.load_workbook(as_xlsx([("<r><b></r>", None, None)])).active
    assert sheet["A2"].value.strip() == "<r><b></r>"


def test_a_workbook_has_real_numbers_and_dates_under_a_frozen_header():
    rows = [("0042", "999999999999.99", "2026-03-28")]
    sheet = openpyxl.load_workbook(as_xlsx(rows, heading=["Casino"])).active
    player, due, day = sheet[4]
    assert (player.value, str(due.value), due.number_format) == ("0042", rows[0][1], "#,##0.00")
    assert (day.value.date(), sheet.freeze_panes) == (date(2026, 3, 28), "A4")


def test_an_amount_that_a_spreadsheet_would_round_is_written_as_text():
    sheet = openpyxl.load_workbook(as_xlsx([("a", "12345678901234567.89", None)])).active
    assert sheet["B2"].value == "12345678901234567.89"


def test_a_float_is_refused():
    with pytest.raises(TypeError, match="float"):
        as_csv([("a", 0.1, None)])


def test_rows_beyond_a_sheet_go_on_in_the_next(monkeypatch):
    monkeypatch.setattr(writing, "SHEET_ROWS", 4)
    book = openpyxl.load_workbook(as_xlsx(("a", number, None) for number in range(6)))
    assert {sheet.title: [cell.value for cell in sheet["B"]] for sheet in book} == {
        "Breaks": ["Due", 0, 1, 2],
        "Breaks (2)": ["Due", 3, 4, 5],
    }


def test_the_same_table_gives_the_same_workbook():
    assert as_xlsx([("a", 1, None)]).getvalue() == as_xlsx([("a", 1, None)]).getvalue()


def test_trailing_zeros_do_not_turn_an_amount_into_text():
    sheet = openpyxl.load_workbook(as_xlsx([("a", "12345678.50000000", None)])).active
    assert (sheet["B2"].value, sheet["B2"].number_format) == (12345678.5, "#,##0.00000000")
