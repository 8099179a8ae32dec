"""No route or page stumbles on a table's own code, a mix of scales, or the largest amount."""

import pytest

from pitbook.cashier.reconciliation.tasks import finish_waiting
from pitbook.compliance.issuing import issue_requested
from pitbook.integrity.verifying import verify
from pitbook_domain.currencies import DECIMALS
from tests.console.reader import Reader, words
from tests.support.feed import Feed

DAY = "2026-03-14"
MOST = "999999999999.99999999"
# What the blackjack at each table is owed, as the API gives it and as a page does.
OWED = {
    "big": ("2499999999999.99999997", "2,499,999,999,999.99999997"),
    "small": ("7.5", "7.5"),
    "old": ("2500", "2,500"),
    "new": ("0.25", "0.25"),
}


def unpaid_blackjack(table, bet, currency, **opening):
    feed = Feed(table)
    events = feed.open(currency, chips=bet, dealer="d-1", **opening)
    events += feed.event("chips_bought", amount=bet, player="p-1") + feed.round("1", bet=bet)
    return (
        events
        + feed.event("table_closed", chips=bet)
        + feed.event("drop_counted", amount=bet, day=DAY)
    )


@pytest.fixture
def staff(book, play, caller):
    with pytest.MonkeyPatch.context() as as_in_format_1:
        as_in_format_1.setitem(DECIMALS, "HUF", 0)
        play(unpaid_blackjack("old", "1000", "HUF"))
    play(
        unpaid_blackjack("big", MOST, "GC", decimals=8)
        + unpaid_blackjack("small", "3", "GC", decimals=1)
        + unpaid_blackjack("new", "0.10", "HUF")
    )
    staff = caller("operator", "cashier", "compliance")
    for table in OWED:
        bet = {"table": table, "round": "1"}
        assert (
            staff.post("/disputes", bet | {"claim": "Unpaid.", "amount": "1.000"}).status_code
            == 201
        )
        changes = [{"op": "adjust", "box": 1, "amount": "1.000"}]
        assert (
            staff.post("/amendments", bet | {"reason": "Seen.", "changes": changes}).status_code
            == 201
        )
    rows = f"big,1,{MOST}\nold,1,1\nsmall,1,1\nnew,1,1\n"
    staff.post("/reconciliations", data="table,round,amount\n" + rows, day=DAY)
    finish_waiting(book)
    staff.post(f"/reports/daily/{DAY}")
    issue_requested(book)
    return staff


def test_every_reader_gives_each_table_its_own_scale(app, book, staff):
    reader = Reader(app, staff)
    for number, (table, (exact, shown)) in enumerate(OWED.items(), 1):
        amendment = staff.all("/amendments", table=table)[0]["id"]
        round = f"/tables/{table}/rounds/1"
        for path in (round, f"{round}/replay", f"{round}/evidence", f"/amendments/{amendment}"):
            assert f'"{exact}"' in staff.get(path).text, path
        for path in (
            round,
            "/due",
            f"/disputes/D-{number}",
            f"/amendments/{amendment}",
            "/statements/R-1",
        ):
            assert shown in words(reader.get(path)), path
        assert staff.get(f"/disputes/D-{number}/evidence", format="pdf").status_code == 200
        assert reader.get(f"/wins/{table}", day=DAY).status_code == 200

    totals = staff.get(f"/reports/daily/{DAY}").json["totals"]
    assert {total["currency"]: total["owed"] for total in totals} == {
        "GC": "2500000000007.49999997",
        "HUF": "2500.25",
    }
    for format in ("pdf", "xlsx", "csv", "zip"):
        assert staff.get(f"/reports/daily/{DAY}", format=format).status_code == 200, format
    for path in ("/ledger/balances", "/ledger/transfers", "/ledger/entries", "/counts"):
        assert staff.get(path, day=DAY).status_code == 200, path
    assert staff.get("/wins", **{"from": DAY, "to": DAY}).status_code == 200
    for path in (
        "/floor",
        "/rounds",
        "/counts",
        "/wins",
        "/disputes",
        "/amendments",
        "/audit-log",
        f"/reports/{DAY}",
    ):
        assert reader.get(path, day=DAY).status_code == 200, path
    assert verify(book).is_sound
