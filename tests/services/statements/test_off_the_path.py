"""Statements that are sent by mistake or out of order, and a book that moves on meanwhile."""

import pytest

from tests.services.statements.wallet import DAY, HOURS, statement
from tests.support.feed import Feed

FIRST, SECOND, _ = HOURS
WINS = [f"win {n} 25.00 w{n}" for n in "123"]
BARE_WINS = [f"win {n} 25.00" for n in "123"]


@pytest.mark.parametrize("rows", [WINS, BARE_WINS])
@pytest.mark.parametrize(("right", "wrong"), [({}, {"day": "2026-03-15"}), (FIRST, SECOND)])
def test_a_booked_file_sent_again_for_another_time_pays_nothing(feed, desk, rows, right, wrong):
    desk.act(desk.upload(*rows, **right), "booking")
    again = desk.upload(*rows, **wrong)
    assert (again["kinds"], desk.act(again, "booking")["recorded"]) == ({"other_day": 3}, 0)


def test_a_file_booked_for_the_wrong_hour_is_reversed_before_it_is_booked_again(feed, desk):
    wrong = desk.upload(*BARE_WINS, **SECOND)
    desk.act(wrong, "booking")
    right = desk.upload(*BARE_WINS, **FIRST)
    assert "booked as R-1" in desk.act(right, "booking", 409)["detail"]
    desk.act(wrong, "reversal")
    desk.act(right, "booking")
    assert desk.bets("paid") == ["25.00"] * 3


def test_a_booking_that_a_reversal_restored_counts_for_the_next_hour(feed, desk):
    desk.act(desk.upload(*WINS, **FIRST), "booking")
    corrected = desk.upload(*WINS[1:], **FIRST)
    desk.act(corrected, "booking")
    desk.act(corrected, "reversal")
    assert desk.breaks(desk.upload("win 1 25.00 again", **SECOND)) == [("overpaid", "1", "25.00")]


def test_a_row_of_less_than_the_desks_payout_takes_none_of_it_back(feed, desk):
    desk.pay("1", "25.00", "w1")
    done = desk.upload("win 1 20.00 w1", *WINS[1:])
    desk.act(done, "booking")
    assert (desk.breaks(done), desk.bets("paid")) == ([("underpaid", "1", "-5.00")], ["25.00"] * 3)


@pytest.mark.parametrize("is_matched_first", [False, True])
def test_a_reference_that_another_source_booked_is_booked_on_no_round(feed, desk, is_matched_first):
    first = desk.upload(WINS[0])
    if not is_matched_first:
        desk.act(first, "booking")
    other = desk.upload("win 2 25.00 w1", WINS[2], source="other")
    if not is_matched_first:
        assert desk.breaks(other) == [("already_booked", "2", "25.00"), ("unpaid", "2", "-25.00")]
    desk.act(first, "booking")
    desk.act(other, "booking")
    assert desk.bets("paid") == ["25.00", "0.00", "25.00"]
    desk.act(first, "reversal")
    desk.act(first, "booking")
    assert desk.bets("paid") == ["25.00", "0.00", "25.00"]


def test_a_bet_that_is_undecided_is_said_to_be_unchecked(play, desk, pitbook):
    feed = Feed("LIVE-1")
    play(feed.open(payouts="cashier") + feed.round("1") + feed.deal("2", "9S 5D"))
    rows = "bet 1 10.00", "win 1 25.00", "bet 2 10.00"
    done = desk.upload(*rows)
    assert (done["breaks"], done["unchecked"]) == (0, 1)
    printed = pitbook("reconcile", "-", "--day", DAY, input=statement(*rows)).stdout
    assert "Bets not checked, as their round is undecided: 1." in printed


def test_a_booked_win_stays_paid_while_its_round_is_held(feed, play, desk):
    desk.act(desk.upload(*WINS), "booking")
    play(feed.event("bet_placed", round="1", box=1, player="p-1", amount="10.00"))
    assert desk.bets("status")[0] == "held"
    again = desk.upload(*WINS)
    assert (again["kinds"], desk.act(again, "booking")["recorded"]) == ({"undecided": 1}, 0)
    assert desk.bets("paid") == ["25.00"] * 3


def test_a_booking_says_what_it_leaves_due_though_the_statement_had_no_breaks(feed, desk):
    done = desk.upload(*WINS)
    desk.pay("1", "25.00", "slip")
    desk.amend("2", {"op": "adjust", "box": 1, "amount": "5"})
    assert desk.cashier.get("/reconciliations/R-1/booking/preview").json["left_due"] == 2
    assert (done["breaks"], desk.act(done, "booking")["booking"]["left_due"]) == (0, 2)
    assert desk.bets("due") == ["-25.00", "5.00", "0.00"]


def test_a_late_win_that_a_correction_drops_is_said_to_be_left_due(feed, desk):
    desk.act(desk.upload(*WINS[:2], **SECOND), "booking")
    first = desk.upload(WINS[2], **FIRST)
    assert (first["breaks"], desk.act(first, "booking")["booking"]["left_due"]) == (0, 0)
    assert desk.act(desk.upload(WINS[1], **SECOND), "booking")["booking"]["left_due"] == 1


def test_a_row_that_booking_takes_for_the_desks_payout_is_listed_as_assumed(feed, desk):
    done = desk.upload(*BARE_WINS)
    desk.pay("2", "25.00", "slip")
    booked = desk.act(done, "booking")
    assumed = [(each["row"], each["round"], each["payout"]) for each in booked["assumed"]]
    assert (booked["recorded"], booked["assumed_count"], assumed) == (2, 1, [(3, "2", "slip")])
    assert desk.act(done, "reversal")["assumed"] == []


def test_a_file_of_stakes_alone_does_not_replace_the_booked_wins(feed, desk, reconcile):
    wins, stakes = ("round,amount\n" + "".join(f"{n},{a}\n" for n in "123") for a in (25, 10))
    desk.act(reconcile(wins, kind="*=win"), "booking")
    refused = desk.cashier.post("/reconciliations", data=stakes, day=DAY, kind="*=stake")
    assert (refused.status_code, refused.json["errors"][0]["field"]) == (409, "source")
    apart = reconcile(stakes, kind="*=stake", source="stakes")
    assert (apart["breaks"], apart["totals"][0]["stakes_stated"]) == (0, "30.00")
