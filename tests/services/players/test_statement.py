"""A player's statement holds nobody else, and verifies with no server, in every format."""

import csv
import io

import pytest

from pitbook.integrity.file_check import check_file
from pitbook.integrity.keys import signing_keys
from pitbook.integrity.signing import ProofError
from pitbook.player_statement import compiling
from tests.support.cage import at_cage
from tests.support.company import OTHERS, all_that_is_in, round_in_company
from tests.support.feed import Feed

STATEMENT = "/players/ann/statement"


@pytest.fixture(autouse=True)
def _played(play):
    feed = Feed()
    play(feed.open() + round_in_company(feed, "1") + feed.deal("2", player="ann"))
    play([at_cage("chips_bought", "100", name) for name in ("ann", *OTHERS)])


@pytest.mark.parametrize("format", ["json", "csv", "xlsx", "pdf", "zip"])
def test_it_holds_nobody_else_and_no_byte_can_change(book, officer, tmp_path, format):
    content = officer.get(STATEMENT, format=format, lang="fr").data
    said = all_that_is_in(content)
    assert "ann" in said
    assert [other for other in OTHERS if other in said] == []
    trusted, file = [signing_keys(book).public], tmp_path / "statement"
    file.write_bytes(content)
    assert "player ann" in check_file(file, trusted)[0]
    with pytest.raises(ProofError):
        check_file(file, ["0" * 64])
    for place in (*range(5, len(content), len(content) // 12), len(content) - 3):
        file.write_bytes(content[:place] + bytes([content[place] ^ 1]) + content[place + 1 :])
        with pytest.raises(ProofError):
            check_file(file, trusted)


def test_a_push_is_no_win(play, officer):
    feed = Feed("BJ-2")
    play(feed.open() + feed.round("1", "TS 9D", paid="10", player="eve"))
    printed = all_that_is_in(officer.get("/players/eve/statement", format="pdf").data)
    assert "The player broke even in 1 round in EUR." in printed


def test_it_has_every_hand_and_exchange_and_no_card_in_play(officer):
    statement = officer.get(STATEMENT).json
    shown = [(h["round"], h["cards"], h["dealer_cards"], h["owed"]) for h in statement["hands"]]
    assert shown == [
        ("1", ["TS", "KD"], ["9H", "7D", "2C"], "20.00"),
        ("2", ["AS", "KD"], ["9H", "??"], None),
    ]
    assert statement["totals"] == officer.get("/players/ann").json["totals"]
    rows = csv.DictReader(io.StringIO(officer.get(STATEMENT, format="csv").text))
    assert [(row["kind"], row["staked"], row["amount"]) for row in rows] == [
        ("hand", "10.00", ""),
        ("hand", "10.00", ""),
        ("chips_bought", "", "100.00"),
    ]
    assert len(officer.all("/audit-log", action="player_statement_exported")) == 2


def test_days_with_nothing_give_a_statement_that_says_so(officer):
    empty = officer.get(STATEMENT, format="pdf", **{"from": "2026-04-01"})
    assert "no settled round" in all_that_is_in(empty.data)


def test_too_many_rounds_are_refused(officer, monkeypatch):
    monkeypatch.setattr(compiling, "MAX_ROUNDS", 0)
    assert officer.get(STATEMENT).status_code == 422
