import io
import json
from datetime import date

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from pitbook.files import limits
from pitbook.files.errors import FileError, FileTooLargeError
from pitbook.files.options import ReadOptions
from pitbook.files.reading import Reading
from pitbook.files.statement_rows import Scope, read_statement

CURRENCIES = {"T": "EUR", "C": "CAD", "K": "KWD"}
PLAIN = "reference,table,round,player,amount\nr1,T,1042,Zoé,1234.50\nr2,T,1043,bo,-12.00\n"
EXPECTED = [("r1", "T", "1042", "Zoé", 123450, "EUR"), ("r2", "T", "1043", "bo", -1200, "EUR")]
FRENCH = (
    "Relevé du 28/03/2026;;;;\r\n;;;;\r\nMontant (€);N° de coup;TABLE;Joueur;Réf.\r\n"
    "1\xa0234,50 €;1042,0;T;Zoé;r1\r\n;;;;\r\n(12,00);1043;T; bo ;r2\r\n1 222,50;;;;Total\r\n"
    "Édité le 29/03/2026;;;;\r\n"
)
OBJECTS = [
    {"reference": "r1", "table": "T", "round": 1042, "player": "Zoé", "amount": 1234.5},
    {
        "Reference": "r2",
        "table": "T",
        "round": "1043",
        "playerId": "bo",
        "amount": "-12",
        "box": None,
    },
]
CELLS = [
    ["Reference", "Table", "Round", "Player", "Amount"],
    ["r1", "T", 1042.0, "Zoé", 1234.4 + 0.1],
    ["r2", "T", 1043, "bo", "-12,00"],
]


@pytest.fixture
def read(saved):
    def read(content, table=None, **options):
        read.reading = Reading()
        scope = Scope(table, CURRENCIES)
        return list(read_statement(saved(content), ReadOptions(**options), scope, read.reading))

    return read


def amounts(*cells):
    return "table;round;amount\n" + "".join(f"T;{n};{cell}\n" for n, cell in enumerate(cells))


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["25.000000", "25,0000", "0.100"], [2500, 2500, 10]),
        (["1.000", "12.50"], [100, 1250]),
        (["1.000", "25.000000"], [100, 2500]),
        (["1.000", "12,50"], [100_000, 1250]),
        (["1.000", "1.000.000"], [100_000, 100_000_000]),
    ],
)
def test_trailing_zeros_are_spelling(read, cells, expected):
    assert [row.amount for row in read(amounts(*cells))] == expected


@pytest.mark.parametrize(
    "content",
    [
        amounts("1.000", "500"),
        amounts("1.000", "12.50", "12,50"),
        json.dumps([{"table": "T", "round": 1, "amount": text} for text in ("1.000", "12,50")]),
    ],
)
def test_three_zeros_that_may_be_thousands_are_never_guessed(read, content):
    with pytest.raises(FileError, match=r'"1\.000" could be 1 or 1000'):
        read(content)


def read_in_scales(path):
    currencies = {"E": "EUR", "E4": "EUR", "G": "GC", "H": "HUF", "U": "USDC"}
    scope = Scope(None, currencies, decimals={"E4": 4, "G": 1, "H": 0})
    rows = read_statement(path, ReadOptions(), scope, Reading())
    return [f"{row.unit.write(row.amount)} {row.currency}" for row in rows]


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ("E4,1,0.005,", "0.0050 EUR"),
        ("H,1,5000.00,", "5000 HUF"),
        ("G,1,2.5 GC,", "2.5 GC"),
        ("G,1,2.50,gc", "2.5 GC"),
        ("U,1,999999999999.99999999,USDC", "999999999999.99999999 USDC"),
        ("lost,1,5,EUR", "5.00 EUR"),
        ("lost,1,0.005,EUR", "0.0050 EUR"),
        ("E,1,5,HUF", "5 HUF"),
        ("E,1,5.50,HUF", "5.50 HUF"),
    ],
)
def test_a_row_is_read_at_the_scale_of_its_table(saved, row, expected):
    assert read_in_scales(saved(f"table,round,amount,currency\n{row}\n")) == [expected]


@pytest.mark.parametrize("row", ["E,1,0.005,", "H,1,0.50,", "lost,1,0.00001,EUR", "G,1,1,SC"])
def test_a_row_that_its_table_could_not_have_paid_is_refused(saved, row):
    with pytest.raises(FileError, match=r"more decimals than|is no currency"):
        read_in_scales(saved(f"table,round,amount,currency\n{row}\n"))


def test_a_workbook_gives_eight_decimals_unless_it_has_rounded_them(saved):
    header = ["table", "round", "amount"]
    small = saved({"S": [header, ["U", 1, 1e-08], ["U", 2, 1234567.12345678], ["U", 3, 2.5e7]]})
    assert read_in_scales(small) == [
        "0.00000001 USDC",
        "1234567.12345678 USDC",
        "25000000.00000000 USDC",
    ]
    with pytest.raises(FileError, match="rounded by a spreadsheet"):
        read_in_scales(saved({"S": [header, ["U", 1, 12345678.12345678]]}))


SAVINGS = {
    "plain": PLAIN,
    "bom": PLAIN.encode("utf-8-sig"),
    "cp1252": PLAIN.encode("cp1252"),
    "unicode text": PLAIN.replace(",", "\t").encode("utf-16"),
    "utf-16 with no mark": PLAIN.encode("utf-16-be"),
    "old mac": PLAIN.replace("\n", "\r"),
    "bars": PLAIN.replace(",", " | "),
    "sep line": "sep=;\n" + PLAIN.replace(",", ";"),
    "trailing commas": PLAIN.replace("0\n", "0,,\n"),
    "header again": PLAIN.replace("r2", "\ufeffreference,table,round,player,amount\nr2"),
    "bare total": PLAIN + ",,,,1222.50\n",
    "total of every column": PLAIN + "Total,,2085,,1222.50\n",
    "kept as text": PLAIN.replace("1042", '"=""1042"""'),
    "french": FRENCH.encode("cp1252"),
    "json array": json.dumps(OBJECTS, indent=2),
    "json lines": "\n\n".join(map(json.dumps, OBJECTS)),
    "json rows": json.dumps({"wallet": {"name": "w"}, "rows": OBJECTS, "count": 2}),
    "xlsx": {"Notes": [["Nothing here"]], "Empty": [], "Paid": [["Title"], [], *CELLS, ["Total"]]},
}


@pytest.mark.parametrize("saving", SAVINGS)
def test_a_statement_reads_the_same_however_it_was_saved(read, saving):
    rows = read(SAVINGS[saving])
    assert [
        (r.reference, r.table, r.round, r.player, r.amount, r.currency) for r in rows
    ] == EXPECTED


def test_the_reading_says_how_the_file_was_read(read):
    assert [row.row for row in read(FRENCH.encode("cp1252"))] == [4, 6]
    assert read.reading.in_words() == (
        "Read as CSV, cp1252, semicolon between cells, decimal comma. "
        "Rows passed over: 1 (title), 2 (empty), 5 (empty), 7 (total), 8 (note)."
    )


def test_a_workbooks_rows_keep_their_numbers_when_it_starts_low_and_to_the_right(read):
    rows = read({"Paid": [[], [], *([None, None, *row] for row in CELLS)]})
    assert [row.row for row in rows] == [4, 5]


def test_a_total_that_differs_from_the_rows_is_pointed_out(read):
    read(PLAIN + "Total,,,,1300.00\n")
    assert read.reading.warnings == [
        'Row 4 gives a total of "1300.00". The rows add up to 1222.50 EUR.'
    ]


@pytest.mark.parametrize(
    ("cell", "amount"),
    [
        ("1,234.50", 123450),
        ("1.234,50", 123450),
        ("1'234.50", 123450),
        ("1\u202f234", 123400),
        ("1,234,567", 123456700),
        ("12,34,567.00", 123456700),
        ("€12.5", 1250),
        ("-€ 12,50", -1250),
        ("EUR -12.50", -1250),
        ("(€12.50)", -1250),
        ("12.50-", -1250),
        ("−12,50", -1250),
        ("+.50", 50),
        ("0", 0),
    ],
)
def test_amounts_are_read_as_people_write_them(read, cell, amount):
    assert read(amounts(cell))[0].amount == amount


@pytest.mark.parametrize(
    "cell",
    [
        "",
        "-",
        "abc",
        "NaN",
        "1e3",
        "1,2,3",
        "12 50",
        "1.2.3",
        "--1",
        "(-1)",
        "(1",
        "5%",
        "#N/A",
        "0.005",
        "12.50 x",
        "١٢",
        "9" * 13,
        "9" * 5000,
    ],
)
def test_an_unreadable_amount_is_never_read_as_zero_or_dropped(read, cell):
    with pytest.raises(FileError) as refusal:
        read(amounts("1.00", cell, "2.00"))
    assert (refusal.value.row, refusal.value.field) == (3, "amount")


def test_an_ambiguous_amount_names_the_option_that_settles_it(read):
    with pytest.raises(FileError) as refusal:
        read(amounts("5", "1,250"))
    assert str(refusal.value) == (
        'file, row 3, amount: "1,250" could be 1.25 or 1250. '
        "Give --decimal comma or --decimal point."
    )
    assert read(amounts("1,250"), decimal="point")[0].amount == 125000


def test_an_amount_further_down_settles_an_ambiguous_one(read):
    assert [row.amount for row in read(amounts("1.250", "3,50"))] == [125000, 350]


def test_a_file_with_both_marks_settles_nothing(read):
    with pytest.raises(FileError, match="could be"):
        read(amounts("3.50", "1,250", "3,50"))


def test_an_amount_against_the_given_mark_is_refused(read):
    with pytest.raises(FileError, match="not written with a decimal comma"):
        read(amounts("12.50"), decimal="comma")


def test_in_json_a_point_is_the_decimal_mark_and_no_number_is_a_float(read):
    row = '{"table": "K", "round": 1, "amount": %s}\n'
    text = row % '"1.250"' + row % "999999999999.999"
    assert [row.amount for row in read(text)] == [1250, 999999999999999]


def test_a_sign_stands_for_the_tables_currency_only_where_it_can(read):
    rows = read("table,round,amount\nC,1,$5\nT,1,$5\nT,1,5\nunheard,1,5\n")
    assert [row.currency for row in rows] == ["CAD", "USD", "EUR", "XXX"]


def test_other_column_names_are_given_by_option(read):
    text = "Hand,Net,Amount\n7,2.00,9.00\n"
    (row,) = read(text, table="T", column=("round=hand", "amount=Net"))
    assert (row.table, row.round, row.amount, read.reading.ignored_columns) == (
        "T",
        "7",
        200,
        ["Amount"],
    )


REFUSED = {
    "no such column": ("table,round,net\nT,1,2\n", 1, "amount", "--column amount=HEADER"),
    "cents": ("table,round,amount (cents)\nT,1,2\n", 1, "amount", "No column"),
    "two columns": ("table,round,paid,payout\nT,1,2,3\n", 1, "amount", "--column amount=paid"),
    "unquoted comma": (PLAIN + "r3,T,1,bo,12,50\n", 4, None, "6 cells"),
    "comma into a note": ("table,round,amount,note\nT,1,12,50,\n", 2, None, "5 cells"),
    "open quote": (PLAIN.replace("Zoé", '"Zoé'), 2, None, "quotation mark"),
    "no round": (PLAIN + "r3,T,,bo,5.00\n", 4, "round", "missing"),
    "no total": (PLAIN + "in total,T,,bo,5.00\n", 4, "round", "missing"),
    "amount alone": (PLAIN + ",,,,5.00\n", 4, "round", "missing"),
    "cut short": (PLAIN + "r3", 4, "round", "missing"),
    "cut in an amount": ("table,round,amount,box\nT,1,5.00,1\nT,2,12", 3, None, "cut short"),
    "stray words": (PLAIN + "pay bo too\n", 4, "round", "missing"),
    "other delimiter": (PLAIN + "\nr 3;T;1;bo;5\n", 5, "round", "missing"),
    "above the header": ("r0,T,1,bo,5.00\n" + PLAIN, 1, None, "above the header"),
    "rounded id": (PLAIN.replace("1042", "1.04E+15"), 2, "round", "rounded"),
    "nul": (PLAIN.replace("bo", "b\0"), 3, "player", "NUL"),
    "two encodings": (PLAIN.encode() + "r3,T,1,Zoé,1\n".encode("cp1252"), 4, None, "--encoding"),
    "box": ("table,round,box,amount\nT,1,1.5,2\n", 2, "box", "whole number"),
    "currency": ("table,round,amount,currency\nT,1,2,EURR\n", 2, "currency", "ISO 4217"),
    "two currencies": ("table,round,amount,currency\nT,1,£2,EUR\n", 2, "amount", "GBP"),
    "id as a date": ({"A": [*CELLS, ["r3", "T", date(2026, 1, 2), "bo", 1]]}, 4, "round", "a date"),
    "formula error": ({"A": [*CELLS, ["r3", "T", 1, "#N/A", 1]]}, 4, "player", "error"),
    "two sheets": ({"A": CELLS, "B": CELLS}, None, None, "--sheet A or --sheet B"),
    "json cut short": (json.dumps(OBJECTS)[:-1], 3, None, "ends too soon"),
    "json surrogate": ('[{"table":"\\ud800","round":1,"amount":1}]', 1, None, "not valid JSON"),
    "json true": ('[{"table":"T","round":1,"amount":true}]', 1, "amount", "no amount"),
    "json huge": ('[{"table":"T","round":1,"amount":1e999999}]', 1, "amount", "out of range"),
    "json list": ('[{"table":"T","round":[1],"amount":1}]', 1, "round", "neither text"),
    "damaged workbook": (b"PK\x03\x04 and no more", None, None, "damaged"),
    "pdf": (b"%PDF-1.7", None, None, "a PDF"),
    "empty": ("", None, None, "empty"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_what_cannot_be_read_is_refused_by_row_and_field(read, case):
    content, row, field, cause = REFUSED[case]
    with pytest.raises(FileError) as refusal:
        read(content)
    assert cause in refusal.value.message
    assert (refusal.value.row, refusal.value.field) == (row, field)


def test_a_duration_beyond_any_clock_is_refused(read):
    book, out = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"], book.active["A1"].number_format = 1e20, "[h]:mm"
    book.save(out)
    with pytest.raises(FileError, match="far too large"):
        read(out.getvalue())


@pytest.mark.parametrize(
    ("limit", "value"),
    [
        ("STATEMENT_BYTES", 100),
        ("STATEMENT_ROWS", 1),
        ("WORKBOOK_UNPACKED_BYTES", 1000),
        ("WORKBOOK_CELLS", 14),
    ],
)
def test_a_file_past_a_limit_is_refused(read, monkeypatch, limit, value):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(FileTooLargeError):
        read({"Paid": CELLS})


@settings(
    max_examples=300,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(
    st.sampled_from([PLAIN, FRENCH, json.dumps(OBJECTS)]),
    st.integers(0, 200),
    st.binary(max_size=4),
)
def test_a_damaged_file_is_refused_or_has_every_row_accounted_for(read, text, place, damage):
    content = text.encode()
    try:
        rows = read(content[:place] + damage + content[place + 1 :])
    except FileError as error:
        assert str(error).isprintable()  # noqa: PT017
    else:
        assert len(rows) + read.reading.passed_over_count >= 2


@pytest.mark.parametrize(
    "content",
    [
        "round,amount\n1,10.00\n2,5.00\nTotal,15.00\n",
        "coup;montant;devise\n1;10,00;EUR\n2;5,00;EUR\nTotal général;15,00;EUR\n",
        "table,round,amount\nT,1,10.00\nT,2,5.00\nTOTAL,2,15.00\n",
        "table,round,amount\nT,1,10.00\nT,2,5.00\nTotal:,Total:,15.00\n",
    ],
)
def test_a_totals_row_with_no_empty_cell_is_no_payment(read, content):
    assert [row.amount for row in read(content, table="T")] == [1000, 500]
    assert [(passed.row, passed.why) for passed in read.reading.passed_over] == [(4, "total")]


def test_a_full_row_that_only_resembles_a_total_is_a_payment(read):
    rows = read("table,round,player,amount\nSomme 2,1,7,10.00\nT,Total,bo,5.00\n")
    assert [row.amount for row in rows] == [1000, 500]
