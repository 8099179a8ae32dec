"""Two-sided statements: kinds, statuses, pairs of columns, and wallets' layouts."""

import json
import re
import tracemalloc
from collections import deque
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from pitbook.files.errors import FileError
from pitbook.files.layouts import built_in
from pitbook.files.options import ReadOptions, statement_options
from pitbook.files.reading import Reading
from pitbook.files.statement_rows import Scope, read_statement

SCOPE = Scope(None, {"T": "EUR"})
ROUND = [("stake", "7", "ana", 1000), ("win", "7", "ana", 2550)]


@pytest.fixture
def read(saved):
    def read(content, **options):
        read.reading = Reading()
        return list(read_statement(saved(content), ReadOptions(**options), SCOPE, read.reading))

    return read


def brief(rows):
    return [(row.kind, row.round, row.player, row.amount) for row in rows]


def lines(*objects):
    return "".join(json.dumps(each) + "\n" for each in objects)


def hub88(kind, reference, **more):
    return {"user": "ana", "round": "7", "transaction_uuid": reference, "kind": kind, **more}


def evolution(amount):
    game = {"id": "7", "type": "blackjack", "details": {"table": {"id": "T"}}}
    return {"transaction": {"id": "x", "amount": amount}, "userId": "ana", "game": game}


SOFTSWISS = {
    "player_id": "ana",
    "round_id": "7",
    "game_id": "bj",
    "transactions": [
        {"id": "a", "type": "bet", "amount": "10.00"},
        {"id": "b", "type": "win", "amount": "25.50"},
    ],
}
SAME_ROUND = {
    "words": (None, "type,round,player,amount\nBet,7,ana,10\nWIN,7,ana,25.50\n"),
    "french": (None, "Sens;Coup;Joueur;Montant\nDébit;7;ana;10,00\nCrédit;7;ana;25,50\n"),
    "signed": (None, "kind,round,player,amount\ndebit,7,ana,-10\ncredit,7,ana,25.50\n"),
    "pair": (None, "round,player,bet_id,stake,win\n7,ana,99,10,25.50\n"),
    "empty cells": (None, "Coup;Joueur;Débit (€);Crédit (€)\n7;ana;10,00;\n7;ana;-;25,50\n"),
    "zeros": (None, "round,player,debit,credit\n7,ana,10,0.00\n7,ana,0,25.50\nTotal,,10,25.50\n"),
    "every column totalled": (
        None,
        "ref,round,player,debit,credit\na,7,ana,10,\nb,7,ana,,25.50\nTotal,14,,10,25.50\n",
    ),
    "titles as words": (
        "pragmatic",
        "Player ID,Ext Player ID,Game ID,Play Session ID,Bet,Win\n5,ana,T,7,10,25.50\n",
    ),
    "workbook": (None, {"S": [["round", "player", "Bet", "Win"], [7, "ana", 10, 25.5]]}),
    "json pair": (None, lines({"round": 7, "PLAYER": "ana", "debit": 10, "credit": 25.5})),
    "slotegrator": (
        "slotegrator",
        "action,player_id,game_uuid,round_id,transaction_id,amount\n"
        "bet,ana,g,7,a,10.00\nwin,ana,g,7,b,25.50\n",
    ),
    "pragmatic transactions": (
        "pragmatic",
        "timepoint=1\nplayerID,extPlayerID,gameID,playSessionID,referenceID,type,amount\n"
        "5,ana,T,7,a,B,10.00\n5,ana,T,7,b,W,25.50\n",
    ),
    "pragmatic rounds": (
        "pragmatic",
        "timepoint=1\nplayerID,extPlayerID,gameID,playSessionID,status,type,bet,win\n"
        "5,ana,T,7,C,R,10.00,25.50\n",
    ),
    "hub88": (
        "hub88",
        lines(hub88("TK_BET", "a", amount=1_000_000), hub88("TK_WIN", "b", amount=2_550_000)),
    ),
    "softswiss": ("softswiss", lines(SOFTSWISS)),
    "softswiss array": ("softswiss", json.dumps([SOFTSWISS], indent=1)),
    "softswiss wrapped": ("softswiss", json.dumps({"data": [SOFTSWISS]})),
}


@pytest.mark.parametrize("case", SAME_ROUND)
def test_a_round_reads_the_same_in_every_layout(read, case):
    layout, content = SAME_ROUND[case]
    assert brief(read(content)) == ROUND
    assert (read.reading.layout, read.reading.warnings) == (layout, [])
    assert [(row["kind"], row["amount"]) for row in read.reading.sample] == [
        ("stake", "10.00"),
        ("win", "25.50"),
    ]


def test_the_five_layouts_are_built_in():
    assert list(built_in()) == ["evolution", "hub88", "pragmatic", "slotegrator", "softswiss"]


def test_evolution_must_be_told_what_a_file_holds(read):
    with pytest.raises(FileError, match=r'--kind "\*=win"'):
        read(lines(evolution(25.5)))
    (row,) = read(lines(evolution(25.5)), kind=["*=win"])
    assert (row.kind, row.table, row.round, row.amount) == ("win", "T", "7", 2550)


def test_only_a_rollback_reverses_and_a_declined_row_has_failed(read):
    win, rollback = read(
        lines(
            hub88("win", "b", amount=100_000, reference_transaction_uuid="a", status="TS_DECLINED"),
            hub88("ROLLBACK_BET", "c", reference_transaction_uuid="a", status="TS_SUCCESS"),
        )
    )
    assert (win.failed, win.reverses, win.amount) == (True, None, 100)
    assert (rollback.kind, rollback.failed, rollback.reverses) == ("rollback", False, "a")


@pytest.mark.parametrize("amount", ["amount", "credit"])
def test_a_row_that_reverses_another_is_a_rollback_in_a_file_with_no_kinds(read, amount):
    win, rollback = read(f"ref,round,{amount},reverses\nw,7,2.00,NULL\nr,7,2.00,w\n")
    assert (win.kind or "win", rollback.kind, rollback.reverses) == ("win", "rollback", "w")


def test_a_stake_that_reverses_a_win_is_pointed_out(read):
    read("ref,type,round,amount,reverses\nw,credit,7,2.00,\nr,debit,7,2.00,w\n")
    assert [warning[:37] for warning in read.reading.warnings] == [
        "Row 3 names a row that it reverses, b"
    ]


@pytest.mark.parametrize(
    ("one", "other", "is_doubted"),
    [
        ("DR", "CR", True),
        ("casino_bet", "casinoWin", True),
        ("Mise au blackjack", "Gain au blackjack", True),
        ("ok", "timeout", True),
        ("Free Bet Blackjack", "Speed Blackjack", False),
        ("ok", "paid", False),
    ],
)
def test_an_unread_column_that_hints_at_kinds_is_pointed_out(read, one, other, is_doubted):
    read(f"round,note,amount\n7,{one},10.00\n7,{other},10.00\n")
    assert len(read.reading.warnings) == is_doubted


def test_a_tip_needs_no_round_and_a_row_keeps_its_brand(read):
    (tip,) = read("type,round,amount,brand\ntip,,2.00,north\n")
    assert (tip.kind, tip.round, tip.amount, tip.brand) == ("other", "", 200, "north")


REFUSED = {
    "unknown after known": ("type,round,amount\nbet,1,1\nbonus,1,1\n", 3, "--kind bonus=win"),
    "unknown before known": ("type,round,amount\nbonus,1,1\nbet,1,1\n", 2, "--kind bonus=win"),
    "no kind": ("type,round,amount\n,1,1\nbet,1,1\n", 2, "missing"),
    "status": ("status,round,amount\nok,1,1\nheld,1,1\n", 3, "--status held=failed"),
    "pending alone": ("status,round,amount\npending,1,1\n", 2, "--status pending=ok"),
    "unnamed kinds": ("what,round,amount\nwin,1,1\nbet,1,1\n", 3, "--column kind=what"),
    "kinds as references": ("Opération,coup,montant\nmise,1,1\n", 2, "--column kind=Opération"),
    "unnamed statuses": (lines({"round": 1, "amount": 1, "r": "declined"}), 1, "status=r"),
    "mixed signs": ("type,round,amount\nbet,1,1\nbet,2,-1\n", 3, "opposite signs"),
    "wrong column": ("type,round,debit,credit\nbet,1,,5\n", 2, "other column"),
    "neither cell": ("round,debit,credit\n1,,\n", 2, "missing"),
    "bare rollback": ("type,round,amount\nrefund,1,\n", 2, "missing"),
    "round with one amount": ("extPlayerID,gameID,playSessionID,type,amount\na,T,1,R,1\n", 2, "R="),
    "no list": (lines(SOFTSWISS, {"player_id": "a"}), 2, "no list"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_meaning_is_never_guessed(read, case):
    content, row, said = REFUSED[case]
    with pytest.raises(FileError) as refusal:
        read(content)
    assert (said in refusal.value.message, refusal.value.row) == (True, row)


def test_options_give_words_their_meaning_and_amounts_their_scale(read):
    text = "type,state,round,amount\n-1,7,1,1000\n1,7,1,2550\nx,9,1,5\n"
    rows = read(text, kind=["-1=stake", "1=win", "*=other"], status=["7=ok", "9=failed"], scale=100)
    assert [(row.kind, row.failed, row.amount) for row in rows] == [
        ("stake", False, 1000),
        ("win", False, 2550),
        ("other", True, 5),
    ]


@pytest.mark.parametrize("title", ["type", "status", "isCancelled", "bet"])
def test_a_column_that_might_matter_is_pointed_out_until_it_is_left_out(read, title):
    text = f"round,amount,{title}\n1,5.00,2\n"
    assert brief(read(text)) == [(None, "1", None, 500)]
    assert f'Column "{title}" was not read' in read.reading.warnings[0]
    read(text, ignore_column=[title])
    assert read.reading.warnings == []


PAGE = (Path(__file__).parents[2] / "docs/reference/layouts.md").read_text()
OWN, OWN_FILE = re.findall(r"^```(?:toml|json)\n(.*?)^```", PAGE, re.M | re.S)


def test_a_users_own_layout_is_a_file_to_the_command_and_text_to_the_reader(read, tmp_path):
    @click.command()
    @statement_options
    def command(options):
        assert brief(read(OWN_FILE, layout=options.layout)) == ROUND

    (path := tmp_path / "acme.toml").write_text(OWN, encoding="utf-8-sig")
    assert (
        CliRunner().invoke(command, ["--layout", str(path)], catch_exceptions=False).exit_code == 0
    )
    assert read.reading.layout == "acme"
    with pytest.raises(FileError, match="is no layout"):
        ReadOptions(layout=str(path))


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("[columns]", "[column]", "unknown field `column`"),
        ("player =", "punter =", "punter"),
        ("100", "2", "is no scale"),
        ('["C"]', '["d"]', "two meanings"),
        ('"who"', '"whom"', 'No row has the key "whom"'),
        ('"acme"', "acme", "line 1"),
    ],
)
def test_a_mistake_in_a_layout_is_named(read, old, new, said):
    with pytest.raises(FileError, match=said):
        read(OWN_FILE, layout=OWN.replace(old, new))


def test_an_empty_column_of_kinds_is_pointed_out(read):
    read("type,round,amount\n,1,5.00\n")
    assert 'Column "type" was not read' in read.reading.warnings[0]


def test_the_plain_layout_turns_recognition_off(read):
    text = lines(hub88("win", "a", amount=25))
    assert read(text, layout="plain")[0].amount == 2500


def test_the_memory_of_a_reading_does_not_grow_with_its_rows(saved):
    def peak(count):
        path = saved(lines(*({**SOFTSWISS, "round_id": str(n), "at": n} for n in range(count))))
        tracemalloc.start()
        deque(read_statement(path, ReadOptions(), SCOPE, Reading()), maxlen=0)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most - min(path.stat().st_size, 1 << 20) * 3

    assert peak(4000) < 1_500_000


FRENCH = "Référence;N° de coup;Joueur;Montant payé\nr1;7;Zoé Lefèvre;1\xa0234,50\n"


@pytest.mark.parametrize("encoding", ["cp1252", "mac_roman", "cp850"])
def test_french_from_windows_a_mac_or_dos_is_read(read, encoding):
    (row,) = read(FRENCH.encode(encoding))
    assert (row.reference, row.player, row.amount) == ("r1", "Zoé Lefèvre", 123450)


@pytest.mark.parametrize("name", ["Šimon", "Ørjan Sæther", "JOSÉ", "Müller", "Brand™", "D’Arc"])
def test_other_names_from_windows_stay_as_they_are(read, name):
    assert read(f"round,player,amount\n1,{name},5\n".encode("cp1252"))[0].player == name


def test_a_garbled_header_is_refused_for_its_encoding(read):
    with pytest.raises(FileError) as refusal:
        read("Coup;Joueur;Payé;Siège\n1;Núñez;5;1\n".encode("cp850"))
    assert refusal.value.option == "encoding"
