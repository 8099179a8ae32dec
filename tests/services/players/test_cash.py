"""Markers, front money, the cash register and large cash."""

import csv
import io
import json

import pytest
from openpyxl import load_workbook

from pitbook.integrity.verifying import verify
from pitbook.log.appending import append
from pitbook.log.rebuilding import rebuild
from pitbook_domain.canonical import canonical
from tests.support.books import projections
from tests.support.cage import at_cage
from tests.support.feed import Feed


def balances(user):
    found = {each["account"]: each["balance"] for each in user.all("/ledger/balances")}
    return {account: balance for account, balance in found.items() if balance != "0.00"}


def large(report):
    return [(row["player"], row["cash_in"], row["cash_out"]) for row in report["large_cash"]]


def test_markers_and_front_money_have_accounts_of_their_own(play, cashier):
    play([at_cage("chips_bought", "1000", "ann", tender="marker")])
    assert balances(cashier) == {"markers": "1000.00", "cage": "-1000.00"}
    play(
        [
            at_cage("marker_repaid", "400", "ann"),
            at_cage("chips_cashed", "100", "ann", tender="marker"),
            at_cage("deposit_made", "700", "ann", tender="cheque"),
            at_cage("deposit_returned", "200", "ann"),
            at_cage("deposit_returned", "50", "ann", tender="marker"),
        ]
    )
    expected = {"markers": "450.00", "cage": "-900.00", "deposits": "-450.00", "cash": "900.00"}
    assert balances(cashier) == expected
    (total,) = cashier.get("/players/ann").json["totals"]
    figures = [total[name] for name in ("markers", "deposits", "cash_in", "cash_out")]
    assert figures == ["450.00", "450.00", "1100.00", "200.00"]


def test_a_marker_at_a_table_is_counted_with_the_drop_and_is_no_cash(play, cashier, amend):
    feed = Feed()
    play(feed.open() + feed.event("chips_bought", amount="500", player="ann", tender="marker"))
    play(feed.event("drop_counted", amount="500", day="2026-03-14"))
    assert balances(cashier) == {"markers": "500.00", "table:BJ-1:chips": "-500.00"}
    amend({"op": "replace", "event": "e-2", "with": {"tender": "cash"}}, table="BJ-1")
    assert balances(cashier) == {"cash": "500.00", "table:BJ-1:chips": "-500.00"}


def test_a_marker_that_an_earlier_release_stored_posts_as_it_did(
    book, play, caller, cashier, amend
):
    sent = at_cage("chips_bought", "1000.00", "ann", tender="marker")
    body = canonical(sent | {"v": 1, "gaming_day": "2026-03-14"})
    with book.transaction() as connection:
        append(connection, "feed", {"cage:main": [(sent["id"], sent["type"], None, body)]})
    assert caller("feed").post("/events", [sent]).json["duplicates"] == 1
    play([at_cage("chips_bought", "5", "ann", tender="marker")])
    rebuild(book)
    assert balances(cashier) == {"cash": "1000.00", "markers": "5.00", "cage": "-1005.00"}
    assert verify(book).is_sound
    amend({"op": "replace", "event": sent["id"], "with": {"tender": "marker"}}, cage="main")
    assert balances(cashier) == {"markers": "1005.00", "cage": "-1005.00"}


@pytest.mark.parametrize(
    ("event", "field"),
    [
        (at_cage("marker_repaid", "1", "ann", tender="marker"), "tender"),
        (at_cage("deposit_made", "1"), "player"),
        (at_cage("deposit_returned", "0", "ann"), "amount"),
        (at_cage("chips_bought", "1", "ann", on_credit=True), "on_credit"),
    ],
)
def test_a_bad_exchange_is_refused_by_its_field(cashier, event, field):
    answer = cashier.post("/events", [event])
    assert (answer.status_code, answer.json["errors"][0]["field"]) == (422, field)


def test_large_cash_has_a_row_for_each_large_exchange_that_names_nobody(play, issue):
    feed = Feed()
    play(feed.open() + feed.event("chips_bought", amount="12000"))
    play(
        [
            at_cage("chips_cashed", "11000"),
            *(at_cage("chips_bought", "6000") for _ in range(2)),
            at_cage("marker_repaid", "6000", "ann"),
            at_cage("deposit_made", "4000.01", "ann"),
            at_cage("deposit_returned", "10001", "bob"),
            at_cage("chips_bought", "50000", "cy", tender="marker"),
            at_cage("marker_repaid", "50000", "cy", tender="cheque"),
        ]
    )
    assert large(issue()) == [
        (None, "12000.00", "0.00"),
        (None, "0.00", "11000.00"),
        ("ann", "10000.01", "0.00"),
        ("bob", "0.00", "10001.00"),
    ]


def test_merged_ids_add_up_in_large_cash_and_only_such_a_day_turns_stale(play, issue, officer):
    play([at_cage("chips_bought", "6000", name) for name in ("ann", "card-7")])
    play([at_cage("chips_bought", "60", "card-7", at="2026-03-15T21:00:00Z")])

    def stale():
        return [officer.get(f"/reports/daily/2026-03-{d}/versions").json["stale"] for d in (14, 15)]

    assert large(issue()) == large(issue("2026-03-15")) == []
    officer.post("/players/card-7/merge", {"into": "ann"})
    assert stale() == [True, False]
    merged = issue()
    assert large(merged) == [("ann", "12000.00", "0.00")]
    assert [change["causes"] for change in merged["changes"]] == ["merge"]
    officer.post("/players/card-7/unmerge")
    assert stale() == [True, False]
    assert large(issue()) == []


@pytest.fixture
def exchanges(play, amend):
    feed = Feed()
    play(feed.open() + feed.event("chips_bought", amount="12000"))
    wrong, struck = at_cage("chips_cashed", "9", "=ann"), at_cage("deposit_made", "5", "bob")
    play([wrong, struck, at_cage("deposit_made", "7", "bob", at="2026-03-15T21:00:00Z")])
    amend(
        {"op": "replace", "event": wrong["id"], "with": {"amount": "90"}},
        {"op": "strike", "event": struck["id"]},
        cage="main",
    )


@pytest.mark.usefixtures("exchanges")
def test_the_register_has_each_exchange_as_amended(book, cashier):
    names = ("place", "player", "direction", "tender", "amount", "currency", "unidentified")
    rows = cashier.all("/cash-register", limit=1, **{"from": "2026-03-14", "to": "2026-03-14"})
    assert [tuple(row[name] for name in names) for row in rows] == [
        ("BJ-1", None, "in", "cash", "12000.00", "EUR", True),
        ("main", "=ann", "out", "cash", "90.00", "EUR", False),
    ]
    before = projections(book)
    rebuild(book)
    assert projections(book) == before
    backwards = cashier.get("/cash-register", **{"from": "2026-03-15", "to": "2026-03-14"})
    assert backwards.status_code == 422


@pytest.mark.usefixtures("exchanges")
def test_the_register_is_the_same_in_every_format(cashier, officer, pitbook):
    rows = list(csv.DictReader(io.StringIO(cashier.get("/cash-register", format="csv").text)))
    assert [(row["player"], row["amount"]) for row in rows] == [
        ("", "12000.00"),
        ("'=ann", "90.00"),
        ("bob", "7.00"),
    ]
    sheet = load_workbook(io.BytesIO(cashier.get("/cash-register", format="xlsx").data)).active
    assert [cell.value for cell in sheet["F"]] == ["amount", 12000, 90, 7]
    printed = pitbook("cash-register").stdout
    assert list(map(json.loads, printed.splitlines())) == cashier.all("/cash-register")
    assert len(officer.all("/audit-log", action="cash_register_exported")) == 3


def test_the_register_holds_what_no_worker_has_settled_yet(cashier):
    cashier.send([at_cage("deposit_made", "7", "bob")])
    assert len(cashier.all("/cash-register")) == 1
