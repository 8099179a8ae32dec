import json
import tracemalloc
from datetime import date, datetime
from decimal import Decimal

import openpyxl
import pytest
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH

from pitbook.files import json_values
from pitbook.files.errors import FileError
from pitbook.files.event_rows import read_event_rows
from pitbook.files.options import ReadOptions

BET = '{"type": "bet_placed", "box": 1, "amount": 10.10, "player": "Zoé"}'
READ_BET = {"type": "bet_placed", "box": 1, "amount": Decimal("10.10"), "player": "Zoé"}


@pytest.fixture
def read(saved):
    return lambda content, **options: list(read_event_rows(saved(content), ReadOptions(**options)))


def times(*cells):
    return "type;at\n" + "".join(f"hit;{cell}\n" for cell in cells)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    ("text", "rows"),
    [
        (f"\n{BET}\r\n  \r\n{BET}", [2, 4]),
        (f"[{BET},\n{BET}]", [1, 2]),
        (f'{{"events": [{BET}, {BET}]}}', [1, 2]),
        (BET.replace(", ", ",\n"), [1]),
        (BET.replace(", ", ",\n") * 2, [1, 2]),
        ("[]", []),
    ],
)
def test_json_is_read_in_each_of_its_forms(read, monkeypatch, text, rows, encoding):
    monkeypatch.setattr(json_values, "_CHUNK_CHARACTERS", 80)
    assert read(text.encode(encoding)) == [(row, READ_BET) for row in rows]


def test_a_json_array_is_never_held_whole(saved, monkeypatch):
    monkeypatch.setattr(json_values, "_CHUNK_CHARACTERS", 1000)
    path = saved(json.dumps([{"meta": {"note": "x" * 5000}}] * 4000))
    tracemalloc.start()
    count = sum(1 for _ in read_event_rows(path, ReadOptions()))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 4000
    assert peak < path.stat().st_size / 4


@pytest.mark.parametrize("line", [BET[:-1], "7", '{"a": NaN}', '{"a": "\\ud800"}', "[" * 9999])
def test_a_bad_line_is_named(read, line):
    with pytest.raises(FileError, match="file, row 3: "):
        read(f"{BET}\n\n{line}\n{BET}\n")


def test_cells_are_typed_for_their_events(read):
    text = (
        "Journal;;\nType;Table;Horodatage;Coup;Case;Montant;Pour;Face cachée;Joueurs;Règles;"
        "rules.decks;meta.camera;Jour\n"
        "Table Opened;T;28/03/2026 20:00;;;;;;;Atlantic City;6;7\n"
        "DOUBLED;T;2026-03-28 20:01:05+01;1042.0;2,0;1 234,50 €;;;ann, bo\n"
        "card_dealt;T;2026-03-28T20:01:09Z;1042;;;Croupier;VRAI\n"
        "drop_counted;T;01/04/2026 06h30;;;5;;;;;;;31 mars 2026\n"
    )
    opened, doubled, dealt, drop = (event for _, event in read(text))
    assert opened == {
        "type": "table_opened",
        "table": "T",
        "at": "2026-03-28T20:00:00",
        "rules": {"preset": "atlantic-city", "decks": 6},
        "meta": {"camera": "7"},
    }
    assert doubled == {
        "type": "doubled",
        "table": "T",
        "at": "2026-03-28T20:01:05+01:00",
        "round": "1042",
        "box": 2,
        "amount": "1234.50",
        "players": ["ann", "bo"],
    }
    assert (dealt["to"], dealt["face_down"]) == ("dealer", True)
    assert (drop["at"], drop["day"]) == ("2026-04-01T06:30:00", "2026-03-31")


def test_a_workbooks_own_dates_numbers_and_booleans_are_read(read):
    header = ["type", "at", "round", "amount", "face_down", "day", "rules"]
    at = datetime.fromisoformat("2026-03-28T20:01:05")
    row = ["hit", at, 1042, 0.1 + 0.2, False, date(2026, 3, 28), '{"chip": 0.50}']
    values = ["hit", at.isoformat(), "1042", "0.3", False, "2026-03-28", {"chip": Decimal("0.5")}]
    assert read({"Events": [header, row]}) == [(2, dict(zip(header, values, strict=True)))]


@pytest.mark.parametrize(
    "cell",
    [
        "3/28/26 8:01 PM",
        "28.03.2026 20:01",
        "Sat, 28 Mar 2026 20:01",
        "March 28, 2026 at 8:01pm",
        "2026/3/28 20:01:00",
        "28-Mar-26 20:01",
        "46109,8340277778",
    ],
)
def test_times_are_read_as_people_write_them(read, cell):
    assert read(times(cell))[0][1]["at"] == "2026-03-28T20:01:00"


def test_an_ambiguous_date_is_settled_by_the_file_or_by_option_and_never_guessed(read):
    assert read(times("03/04/2026 20:00", "03/14/2026 20:00"))[0][1]["at"][:10] == "2026-03-04"
    assert read(times("03/04/2026 20:00"), dates="day-first")[0][1]["at"][:10] == "2026-04-03"
    with pytest.raises(
        FileError, match=r"row 2, at: .* 3 April 2026 or 4 March 2026\. Give --dates"
    ):
        read(times("03/04/2026 20:00"))


@pytest.mark.parametrize("cell", ["28/03/2026", "31/02/2026 20:00", "28/03/2026 25:00", "soon"])
def test_what_is_no_time_is_refused(read, cell):
    with pytest.raises(FileError, match="row 2, at: "):
        read(times(cell))


def test_a_misspelt_column_is_refused_unless_it_is_left_out_on_purpose(read):
    text = "type,at,playr\nhit,2026-03-28T20:00:00Z,ann\n"
    with pytest.raises(FileError, match=r"row 2, playr: .* --ignore-column playr"):
        read(text)
    assert read(text, column=("player=playr",))[0][1]["player"] == "ann"
    assert "player" not in read(text, ignore_column=("playr",))[0][1]


def test_an_amount_in_another_currency_than_its_tables_is_refused(read):
    text = "type,at,table,currency,amount\ntable_opened,46109,T,eur,\nbet_placed,46109,T,,$5\n"
    with pytest.raises(FileError, match="row 3, amount: The amount is in USD"):
        read(text)


@pytest.mark.parametrize("as_workbook", [False, True])
def test_a_table_opens_with_decimals_and_a_code_of_its_own(read, as_workbook):
    rows = [
        ["type", "at", "table", "Devise", "Décimales", "amount"],
        ["table_opened", "2026-03-14T12:00:00Z", "T", "gc", 4, ""],
        ["chips_bought", "2026-03-14T12:00:00Z", "T", "", "", "0,0050 GC"],
    ]
    text = "".join(";".join(map(str, row)) + "\n" for row in rows)
    (_, opening), (_, buy_in) = read({"S": rows} if as_workbook else text)
    assert (opening["currency"], opening["decimals"], buy_in["amount"]) == ("GC", 4, "0.0050")


@pytest.mark.parametrize(("epoch", "number"), [(WINDOWS_EPOCH, 46109), (MAC_EPOCH, 44647)])
def test_a_bare_date_number_counts_from_its_workbooks_own_first_day(tmp_path, epoch, number):
    book = openpyxl.Workbook()
    book.epoch = epoch
    book.active.append(["type", "at", "day"])
    book.active.append(["hit", number + 0.75, number])
    book.active.append(["hit", f"{number},75", str(number)])
    book.active.append(["hit", datetime.fromisoformat("2026-03-28T18:00"), date(2026, 3, 28)])
    book.save(tmp_path / "file")
    events = [event for _, event in read_event_rows(tmp_path / "file", ReadOptions())]
    assert events == [{"type": "hit", "at": "2026-03-28T18:00:00", "day": "2026-03-28"}] * 3


def test_json_takes_the_spellings_that_a_spreadsheet_does(saved):
    text = (
        '{"type": "Card_Dealt", "box": "1", "hand": 1.0, "to": "PLAYER", "face_down": "false"}\n'
        '{"TYPE": "bet_placed", "PLAYER": "Ana", "box": 1.5, "boxes": ["1", 2.0]}\n'
    )
    card, bet = (event for _, event in read_event_rows(saved(text), ReadOptions()))
    assert card == {"type": "card_dealt", "box": 1, "hand": 1, "to": "player", "face_down": False}
    assert type(card["hand"]) is int
    assert bet == {"type": "bet_placed", "player": "Ana", "box": 1.5, "boxes": [1, 2]}
