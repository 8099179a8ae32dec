"""Entering a round, and what the one who approves, withdraws or pays is shown."""

from datetime import UTC, date, datetime, timedelta
from hashlib import sha256

import pytest

from pitbook.compliance import staleness
from pitbook.compliance.sections.disputes import DISPUTES
from pitbook.compliance.sections.source import Source
from tests.console.reader import Reader, hidden_fields, words
from tests.support.auditing import assert_sound
from tests.support.feed import Feed

VIDEO = {"table": "BJ-1", "round": "V-1", "at": "2026-03-14 21:40", "reason": "Camera 2"}
VIDEO |= {"box-0": 1, "stake-0": "89", "play-0": "AS KD", "paid-0": "202.50", "dealer": "9 10"}
VOID = {"table": "BJ-1", "round": "1", "reason": "Misdeal", "changes": [{"op": "void"}]}


@pytest.fixture
def ana(app, caller):
    return Reader(app, caller("operator", name="ana"))


@pytest.fixture
def ben(app, caller):
    return Reader(app, caller("operator", name="ben"))


@pytest.fixture(autouse=True)
def feed(play):
    feed = Feed()
    play(feed.open(chips="1000") + feed.round("1", "TS 9D", "8H TD", paid="15.00"))
    return feed


def enter(reader, **changes):
    return reader.post("/enter", **VIDEO | changes)


def test_a_round_is_not_entered_twice_whatever_its_id_time_box_or_suits(ana, ben):
    first = enter(ana).location
    again = {"round": "V-2", "at": "2026-03-14 23:00", "box-0": 3, "play-0": "K A"}
    assert 'already awaits approval: "V-1"' in words(enter(ben, **again))
    ben.post(f"{first}/approval")
    assert 'has a round with these cards at this table: "V-1"' in words(enter(ben, **again))


def test_nor_is_one_that_the_feed_sent(ana):
    same = {"play-0": "10 9", "dealer": "8 10"}
    assert enter(ana, at="2026-03-14 20:05", **same).status_code == 409
    assert enter(ana, at="2026-03-14 21:05", **same).status_code == 303


def test_of_two_that_were_proposed_at_once_only_one_is_approved(ana, ben, monkeypatch):
    monkeypatch.setattr("pitbook.amendments.twins.check_not_proposed", lambda *_: None)
    first, second = enter(ana).location, enter(ana, round="V-2").location
    assert ben.post(f"{first}/approval").status_code == 303
    assert "This can no longer be approved." in words(ben.get(second))
    assert ben.post(f"{second}/approval").status_code == 409


def test_a_true_twin_is_taken_on_its_proposers_word_which_the_approver_sees(ana, ben):
    ben.post(f"{enter(ana).location}/approval")
    assert "This is another round than V-1" in words(enter(ana, round="V-2"))
    twin = enter(ana, round="V-2", distinct_from="V-1").location
    assert "it is not the same round as BJ-1 · V-1" in words(ben.get(twin))
    assert ben.post(f"{twin}/approval").status_code == 303


def test_the_approver_sees_when_it_was_played_and_only_the_shortfall_is_a_cost(ana, ben, caller):
    api = caller("operator")
    claim = {"table": "BJ-1", "at": "2026-03-14T21:40:00Z", "claim": "Short"}
    dispute = api.post("/disputes", claim).json["id"]
    amendment = enter(ana, dispute=dispute).location
    assert "This enters a round played on 14 Mar 2026, 21:40:00" in words(ben.get(amendment))
    ben.post(f"{amendment}/approval")
    assert api.get(f"/disputes/{dispute}").json["cost"] == "20.00"


def test_a_time_that_has_not_come_is_refused(ana):
    ahead = (datetime.now(UTC) + timedelta(hours=13)).strftime("%Y-%m-%d %H:%M")
    assert "Played at: That time has not come yet." in words(enter(ana, at=ahead))


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ({"play-4": "10 9"}, "Line 5, Stake: Each bet needs its box and its stake."),
        ({"stake-4": "5", "play-4": "10 9 ins"}, "Line 5, Cards and moves: Give its amount"),
        ({"stake-4": "5", "play-4": "10 9 insure=2"}, '"insure" is no bet that this table knows.'),
        ({"stake-4": "5", "play-4": "10 9", "paid-4": "1.2345"}, "Line 5, Paid: "),
        ({"stake-4": "5.0001", "play-4": "10 9"}, "Line 5, Stake: "),
        ({"stake-4": "5", "play-4": "6 5 x=1.2345 9"}, "Line 5, Cards and moves: "),
    ],
)
def test_a_refusal_names_its_line_and_shows_it(ana, line, said):
    refused = enter(ana, **{"box-4": 5}, **line)
    assert said in words(refused)
    assert "events[" not in refused.text
    assert 'aria-label="Bet 5">' in refused.text


def test_insurance_spelt_out_is_insurance(ana):
    typed = VIDEO | {"stake-0": "10", "play-0": "10 9 insurance=5", "dealer": "A K"}
    assert "Box 1 15.00 15.00" in words(ana.post("/enter/verdict", **typed))


def test_only_its_proposer_withdraws_a_proposal_and_it_is_then_dead(ana, ben, caller, book):
    proposer, other = caller("operator", name="ana"), caller("operator", name="ben")
    path = "/amendments/" + proposer.post("/amendments", VOID).json["id"]
    assert "/withdrawal" in ana.get(path).text
    assert "/withdrawal" not in ben.get(path).text
    assert other.post(f"{path}/withdrawal").status_code == 403
    assert proposer.post(f"{path}/withdrawal").json["status"] == "withdrawn"
    assert other.post(f"{path}/approval").json["detail"] == "ana has withdrawn this amendment."
    assert ana.post(f"{path}/withdrawal").status_code == 409
    assert "It was withdrawn, so nothing moved." in words(ben.get(path))
    assert len(other.all("/amendments", status="withdrawn")) == 1
    assert other.get("/tables/BJ-1/rounds/1/evidence", format="pdf").status_code == 200
    assert_sound(book)


def test_a_stale_proposal_says_so_and_offers_no_approval(ben, caller):
    path = "/amendments/" + caller("cashier").post("/amendments", VOID).json["id"]
    assert "/approval" in ben.get(path).text
    payout = {"reference": "r", "table": "BJ-1", "round": "1", "box": 1, "amount": "5.00"}
    caller("cashier").post("/payouts", payout)
    assert 'can no longer be approved. Round "1" has gained an event' in words(ben.get(path))
    assert "/approval" not in ben.get(path).text


def test_the_approver_sees_an_entrys_kind_slip_and_old_amount(ben, caller, play, feed):
    fill = feed.event("fill_received", amount="5000", slip="F-77")
    play(fill)

    def propose(**change):
        body = {"table": "BJ-1", "reason": "Slip", "changes": [{"event": fill[0]["id"], **change}]}
        return "/amendments/" + caller("cashier").post("/amendments", body).json["id"]

    first = propose(op="replace", **{"with": {"amount": "500"}})
    seen = "Slip F-77 Amount 5,000.00, corrected to 500.00"
    assert f"Fill · To be corrected {seen}" in words(ben.get(first))
    ben.post(f"{first}/approval")
    assert seen in words(ben.get(first))
    assert "Fill · To be struck Slip F-77 Amount 500.00" in words(ben.get(propose(op="strike")))


def test_paying_asks_first_and_names_who_and_how_much(app, caller):
    cashier = Reader(app, caller("cashier"))
    form = hidden_fields(cashier.get("/due"), "/due/pay")
    asked = cashier.post("/due/pay", **form, amount="5", confirmed="")
    assert "Pay 5.00 EUR to p-1? Round 1 at BJ-1, box 1." in words(asked)
    caller("cashier").settle()
    assert "5.00 EUR is due to players" in words(cashier.get("/due"))
    paid = cashier.post("/due/pay", **hidden_fields(asked, "/due/pay"))
    assert "Paid 5.00 EUR to p-1, with reference desk-" in words(cashier.get(paid.location))


def test_what_is_due_is_found_in_any_letter_case_and_opposites_do_not_cancel(ana, play, feed):
    play(feed.round("2", paid="30.00"))
    said = words(ana.get("/due", player="P-1"))
    assert "5.00 EUR is due to players, on 1 bet. 5.00 EUR was overpaid, on 1 bet." in said
    assert "The book has no player p-2." in words(ana.get("/due", player="p-2"))
    play(feed.round("3", paid="25.00", player="P-1"))
    said = words(ana.get("/due", player="P-1"))
    assert "Something is due on the bets of p-1" in said
    assert "Nothing is due" not in said


def test_all_that_a_player_is_due_is_paid_at_once(app, caller, play, feed):
    play(feed.round("2", paid="20.50") + feed.round("3", paid="20.00", player="p-2"))
    cashier = Reader(app, caller("cashier"))
    assert "/due/pay-all" not in cashier.get("/due", player="p-1", table="BJ-1").text
    form = hidden_fields(cashier.get("/due", player="p-1"), "/due/pay-all")
    said = words(cashier.get(cashier.post("/due/pay-all", **form).location))
    assert "Paid 9.50 EUR to p-1" in said
    assert "5.00 EUR is due to players, on 1 bet." in said


def test_a_reports_fingerprint_holds_a_cost_as_the_first_release_took_it(
    ana, ben, caller, book, monkeypatch
):
    """Or a report that it issued about such a dispute would turn stale on upgrading."""
    claim = {"table": "BJ-1", "at": "2026-03-14T21:40:00Z", "claim": "Short"}
    dispute = caller("operator").post("/disputes", claim).json["id"]
    ben.post(f"{enter(ana, dispute=dispute).location}/approval")
    hashed = []
    monkeypatch.setattr(staleness, "sha256", lambda text: hashed.append(text) or sha256(text))
    with book.snapshot() as connection:
        source = Source(book, connection, date(2026, 3, 14))
        staleness.fingerprint_of(source)
        assert [row["cost"] for row in DISPUTES.rows(source)] == ["20.00"]
    assert b'"cost":"222.50"' in hashed[0]
