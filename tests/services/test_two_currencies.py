"""One table with bets in three currencies and scales, through every reader of the book."""

import io
import json
from collections import Counter
from decimal import Decimal

import pytest
from pypdf import PdfReader

from pitbook.cashier.reconciliation.tasks import finish_waiting
from pitbook.compliance.issuing import issue_requested
from pitbook.integrity.keyring import Keyring, public_pem
from pitbook.integrity.verifying import verify
from tests.console.reader import Reader, words
from tests.support.feed import Feed
from tests.support.online import mixed_round

DAY = "2026-03-14"
ROUND = "/tables/MIX/rounds/1"
OWED = {"EUR": "20.00", "JPY": "6000", "BTC": "0.00024690"}
BET = {"table": "MIX", "round": "1"}


@pytest.fixture
def events():
    """1 is won and paid short in yen and coins, 2 is lost, 3 is void, 4 is in euros alone."""
    feed = Feed("MIX")
    events = feed.open(chips="1000.00", dealer="d-1")
    events += mixed_round(feed, "1", paid={1: "20.00", 2: "5500", 3: "0.00024689"})
    events += mixed_round(feed, "2", hand="9S 8D") + mixed_round(feed, "3", ending="round_voided")
    events += feed.round("4", paid="25.00", player="eva")
    return (
        events
        + feed.event("table_closed", chips="985.00")
        + feed.event("drop_counted", amount="0", day=DAY)
    )


@pytest.fixture
def staff(play, caller, events):
    play(events)
    return caller("operator", "cashier", "compliance")


@pytest.fixture
def amend(staff, caller):
    def propose_and_approve(*changes, **target):
        body = {"table": "MIX", "reason": "Seen.", "changes": changes, **target}
        proposed = staff.post("/amendments", body)
        assert proposed.status_code == 201, proposed.text
        approved = caller("operator").post(f"/amendments/{proposed.json['id']}/approval")
        assert approved.status_code == 200, approved.text
        staff.settle()
        return proposed.json

    return propose_and_approve


@pytest.fixture
def report(book, staff):
    def issue():
        staff.post(f"/reports/daily/{DAY}")
        issue_requested(book)
        answer = staff.get(f"/reports/daily/{DAY}")
        assert answer.status_code == 200, answer.text
        return answer.json

    return issue


def by_currency(rows, figure):
    found = {row["currency"]: row[figure] for row in rows}
    assert len(found) == len(rows)
    return found


def balances(staff, account):
    return by_currency(staff.all("/ledger/balances", account=f"table:MIX:{account}"), "balance")


def test_the_ledger_balances_in_each_currency_and_the_tray_holds_one(book, staff):
    sums = Counter()
    for row in staff.all("/ledger/balances"):
        sums[row["currency"]] += Decimal(row["balance"])
    assert dict(sums) == {"EUR": 0, "JPY": 0, "BTC": 0}
    assert balances(staff, "due") == {"EUR": "0.00", "JPY": "-500", "BTC": "-0.00000001"}
    moved = staff.all("/ledger/transfers", player="yui")
    assert {each["currency"] for each in moved} == {"JPY"}
    (count,) = staff.all("/counts", day=DAY)
    assert (count["currency"], count["play"], count["variance"]) == ("EUR", "-15.00", "0.00")
    wins = staff.all("/wins", **{"from": DAY, "to": DAY})
    assert by_currency(wins, "staked") == {"EUR": "40.00", "JPY": "9000", "BTC": "0.00037035"}
    assert verify(book).is_sound


def test_rounds_and_bets_are_found_by_id_currency_and_brand(staff):
    def rounds(**wanted):
        return "".join(each["round"] for each in staff.all("/rounds", **wanted))

    def bets(**wanted):
        return [(each["round"], each["player"]) for each in staff.all("/payouts", **wanted)]

    assert [rounds(currency=code) for code in ("EUR", "JPY", "USD")] == ["1234", "123", ""]
    assert (rounds(round="2"), rounds(round="2", table="MIX"), rounds(round="9")) == ("2", "2", "")
    assert (rounds(brand="east"), rounds(brand="west")) == ("123", "")
    # They are asked of one bet, not of the round.
    assert rounds(brand="east", currency="EUR") == rounds(player="eva", currency="JPY") == ""
    assert bets(round="1", brand="north") == [("1", "eva"), ("1", "sat")]
    assert bets(currency="JPY", due=True) == [("1", "yui")]
    assert bets(currency="EUR", due=True) == []
    listed = staff.all("/payouts", round="1")
    assert by_currency(listed, "owed") == OWED
    assert [(each["brand"], each["funding"], each["reference"]) for each in listed] == [
        ("north", "cash", "w-1"),
        ("east", "cash", "w-2"),
        ("north", "bonus", None),
    ]


def test_a_cashier_pays_a_bet_in_its_own_currency(staff):
    def pay(box, amount, reference="r-1", **more):
        return staff.post(
            "/payouts", BET | {"box": box, "amount": amount, "reference": reference} | more
        )

    assert "JPY" in pay(2, "499.50").json["detail"]
    assert "Only 500 is due" in pay(2, "501").json["detail"]
    assert pay(2, "500", currency="EUR").status_code == 409
    for status in (201, 200):
        paid = pay(3, "0.00000001", currency="BTC")
        assert (paid.status_code, paid.json["currency"]) == (status, "BTC")
        assert (paid.json["amount"], paid.json["due"]) == ("0.00000001", "0.00000000")
    assert pay(2, "500.00", "r-2").json["amount"] == "500"
    staff.settle()
    cash = staff.all("/ledger/balances", account="cash")
    assert by_currency([row for row in cash if Decimal(row["balance"])], "balance") == {
        "JPY": "-500",
        "BTC": "-0.00000001",
    }


def test_a_statement_matches_and_books_a_bet_only_in_its_own_currency(book, staff):
    rows = "MIX,1,yui,500,JPY\nMIX,1,sat,0.00000001,BTC\nMIX,1,yui,5.00,EUR\nMIX,1,zed,1,JPY\n"
    staff.post("/reconciliations", data="table,round,player,amount,currency\n" + rows, day=DAY)
    finish_waiting(book)
    breaks = staff.all("/reconciliations/R-1/breaks")
    assert sorted((each["kind"], each["player"], each["currency"]) for each in breaks) == [
        ("unknown", "zed", "JPY"),
        ("wrong_currency", "yui", "EUR"),
    ]
    totals = staff.get("/reconciliations/R-1").json["totals"]
    assert by_currency(totals, "expected") == {"EUR": "0.00", "JPY": "500", "BTC": "0.00000001"}
    assert staff.post("/reconciliations/R-1/booking").json["recorded"] == 2
    staff.settle()
    assert staff.all("/payouts", due=True) == []


def test_a_row_with_no_currency_is_in_that_of_the_bet_that_it_names(book, staff):
    rows = "MIX,1,,yui,500\nMIX,1,3,,0.00000001\n"
    staff.post("/reconciliations", data="table,round,box,player,amount\n" + rows, day=DAY)
    finish_waiting(book)
    assert staff.all("/reconciliations/R-1/breaks") == []
    totals = staff.get("/reconciliations/R-1").json["totals"]
    assert by_currency(totals, "stated") == {"EUR": "0.00", "JPY": "500", "BTC": "0.00000001"}


def test_a_row_with_no_currency_that_fits_bets_in_several_is_booked_on_none(book, staff):
    staff.post("/reconciliations", data="table,round,amount\nMIX,1,7.50\n", day=DAY)
    finish_waiting(book)
    breaks = staff.all("/reconciliations/R-1/breaks", kind="wrong_currency")
    assert [(each["currency"], each["stated"]) for each in breaks] == [("XXX", "7.50")]
    assert staff.post("/reconciliations/R-1/booking").json["recorded"] == 0


def test_a_table_says_whether_it_is_shared(staff, play):
    play(Feed("ONLINE").open(shared=True))
    assert {each["table"]: each["shared"] for each in staff.all("/tables")} == {
        "MIX": False,
        "ONLINE": True,
    }


def test_a_report_has_a_row_for_each_table_and_currency(staff, play, report):
    feed = Feed("OPEN")
    play(feed.open() + mixed_round(feed, "1", ending=None))
    issued = report()
    tables = [row for row in issued["tables"] if row["table"] == "MIX"]
    assert by_currency(tables, "win") == {"EUR": "-15.00", "JPY": "0", "BTC": "0.00000000"}
    assert by_currency(tables, "rounds") == {"EUR": 4, "JPY": 3, "BTC": 3}
    assert by_currency(tables, "closer") == {"EUR": "985.00", "JPY": None, "BTC": None}
    stakes = {"EUR": "10.00", "JPY": "3000", "BTC": "0.00012345"}
    for figure in ("voided", "in_play"):
        assert by_currency(issued["totals"], figure) == stakes
    short = {"JPY": "500", "BTC": "0.00000001"}
    assert by_currency(issued["dealers"], "underpaid") == {"EUR": "0.00", **short}
    kinds = {
        kind: [r for r in issued["exceptions"] if r["kind"] == kind] for kind in ("void", "finding")
    }
    assert (
        by_currency(kinds["void"], "amount")
        == by_currency(issued["open_rounds"], "staked")
        == stakes
    )
    assert by_currency([r for r in kinds["finding"] if r["code"] == "mispaid"], "amount") == short


@pytest.mark.parametrize("book_settings", [{"large_win": "2000"}])
def test_a_large_win_is_measured_in_its_own_currency(report):
    assert by_currency(report()["large_wins"], "won") == {"JPY": "3000"}


def test_a_refund_is_previewed_reported_and_costed_in_each_currency(book, staff, amend, report):
    report()
    claim = {"table": "MIX", "round": "2", "player": "sat", "amount": "0.0001", "claim": "Lost."}
    dispute = staff.post("/disputes", claim).json
    assert (dispute["currency"], dispute["amount"]) == ("BTC", "0.00010000")
    amendment = amend({"op": "refund"}, round="2", dispute=dispute["id"])
    refunded = {"EUR": "10.00", "JPY": "3000", "BTC": "0.00012345"}
    impact = amendment["impact"]
    assert by_currency([impact, *impact["other_currencies"]], "difference") == refunded
    own = {"currency": amendment["currency"], "amount": amendment["difference"]}
    assert by_currency([own, *amendment["other_differences"]], "amount") == refunded
    players = staff.get(f"/amendments/{amendment['id']}/players").json["items"]
    assert by_currency(players, "due") == refunded
    dispute = staff.get(f"/disputes/{dispute['id']}").json
    own = {"currency": dispute["currency"], "amount": dispute["cost"]}
    assert by_currency([own, *dispute["other_costs"]], "amount") == refunded
    issued = report()
    amended = [row for row in issued["exceptions"] if row["kind"] == "amendment"]
    assert by_currency(amended, "amount") == refunded
    assert by_currency(issued["disputes"], "cost") == {"BTC": "0.00012345"}
    totals = [row for row in issued["changes"] if row["section"] == "totals"]
    assert {(row["currency"], row["causes"]) for row in totals} == {(c, "amendment") for c in OWED}
    assert verify(book).is_sound


def test_a_corrected_payout_or_adjustment_in_yen_moves_no_count(staff, amend, events):
    payout = next(event for event in events if event.get("amount") == "5500")
    corrected = amend(
        {"op": "replace", "event": payout["id"], "with": {"amount": "6000"}}, round="1"
    )
    assert corrected["after"]["counts"] == []
    amend(
        *({"op": "adjust", "box": b, "amount": a} for b, a in ((2, "7"), (3, "0.00000002"))),
        round="1",
    )
    assert balances(staff, "due") == {"EUR": "0.00", "JPY": "-7", "BTC": "-0.00000003"}
    assert staff.all("/counts", day=DAY)[0]["variance"] == "0.00"


def test_a_corrected_currency_is_reversed_and_posted_anew(book, staff, amend, events):
    posted = staff.all("/ledger/transfers")
    stake = next(e for e in events if e.get("round") == "2" and e.get("player") == "yui")
    amend({"op": "replace", "event": stake["id"], "with": {"currency": "USD"}}, round="2")
    assert [each for each in staff.all("/ledger/transfers") if each in posted] == posted
    assert balances(staff, "win").items() >= {"JPY": "3000", "USD": "-3000.00"}.items()
    assert [each["round"] for each in staff.all("/rounds", currency="USD")] == ["2"]
    assert verify(book).is_sound


@pytest.mark.slow
def test_evidence_totals_each_currency_and_verifies(book, staff, amend, pitbook, tmp_path):
    amend({"op": "adjust", "box": 2, "amount": "7"}, round="1")
    pack = staff.get(f"{ROUND}/evidence")
    assert (
        by_currency(json.loads(pack.data)["rounds"][0]["result"]["bets"], "staked")["JPY"] == "3000"
    )
    (tmp_path / "pack.json").write_bytes(pack.data)
    (tmp_path / "key.pem").write_text(public_pem(Keyring.open(book.settings.key_file).public))
    checked = pitbook("verify", tmp_path / "pack.json", "--key", tmp_path / "key.pem")
    assert checked.returncode == 0, checked.stderr
    pdf = PdfReader(io.BytesIO(staff.get(f"{ROUND}/evidence", format="pdf").data))
    text = " ".join(" ".join(page.extract_text() for page in pdf.pages).split())
    for said in ("JPY · east · w-2", "3000 6007 5500 507", "20.00 EUR + 0.00024690 BTC + 6007 JPY"):
        assert said in text


def test_the_audit_of_a_file_adds_up_each_currency(pitbook, events, tmp_path):
    (tmp_path / "day.jsonl").write_text("\n".join(map(json.dumps, events)))
    said = pitbook("audit", str(tmp_path / "day.jsonl")).stdout
    assert "JPY: 9000 staked, 500 underpaid" in said
    assert "EUR: 40.00 staked, 0.00 underpaid" in said
    assert "due 500 JPY" in said


@pytest.mark.slow
def test_every_page_names_each_currency(app, staff, amend, report):
    reader = Reader(app, staff)
    span = {"table": "MIX", "op": "void", "from": f"{DAY}T00:00", "to": "2026-03-15T00:00"}
    for path, query, said in (
        (ROUND, {}, "Total · JPY 3,000 JPY 6,000 JPY 5,500 JPY +500 JPY"),
        ("/rounds", {"currency": "jpy"}, "0.00012345 BTC 10.00 3,000 JPY"),
        ("/floor", {}, "+0.00000001 BTC 0.00 EUR +500 JPY"),
        ("/due", {"brand": "east"}, "500 JPY is due to players"),
        ("/remedies/preview", span, "Players would be owed 15.00 EUR less."),
        ("/wins", {"to": DAY}, "JPY"),
    ):
        assert said in words(reader.get(path, **query)), path
    staff.post("/disputes", {"table": "MIX", "round": "2", "claim": "Lost."})
    refund = amend({"op": "refund"}, round="2", dispute="D-1")["id"]
    assert "rises by 3,000 JPY" in words(reader.get(f"/amendments/{refund}"))
    assert "+3,000 JPY" in words(reader.get("/disputes/D-1"))
    report()
    assert "Win by table, JPY" in words(reader.get(f"/reports/{DAY}"))
