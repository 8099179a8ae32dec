"""Stakes, wins, rollbacks and two payments. Each bet of `feed` staked 10.00 and is owed 25.00."""

import json

import pytest

from pitbook.cashier.reconciliation.tasks import finish_waiting
from tests.services.statements.wallet import DAY, statement
from tests.support.feed import Feed
from tests.support.reference import reference, reference_lines

STAKES = [f"bet {n} 10.00 b{n}" for n in "123"]
WINS = [f"win {n} 25.00 w{n}" for n in "123"]


def test_every_reference_wallet_gives_its_expected_breaks(play, cashier, book):
    play(reference_lines("wallets/book.events.jsonl"))
    cases = list(map(json.loads, reference("wallets/expected.jsonl").read_text().splitlines()))
    assert len(cases) == 9
    for case in cases:
        query = dict(pair.split("=", 1) for pair in case["query"].split("&"))
        content = reference(f"wallets/{case['file']}").read_bytes()
        started = cashier.post("/reconciliations", data=content, source=case["file"], **query)
        finish_waiting(book)
        path = f"/reconciliations/{started.json['id']}"
        assert cashier.get(path).json["status"] == "done"
        found = [(b["side"], b["round"], b["difference"]) for b in cashier.all(f"{path}/breaks")]
        expected = [(b["side"], b["round"], b["difference"]) for b in case["breaks"]]
        assert sorted(found) == sorted(expected), case["file"]


def test_a_correct_file_of_bets_wins_and_a_rollback_matches_whole(feed, desk):
    done = desk.upload(*STAKES, *WINS, "win 1 25.00 again", "rollback 1 - r again", "tip 2 1.00 t")
    assert (done["rows"], done["matched"], done["breaks"]) == (9, 8, 0)
    assert done["passed_over"] == [{"why": "other", "currency": "EUR", "rows": 1, "amount": "1.00"}]
    assert done["totals"] == [
        {"currency": "EUR", "expected": "75.00", "stated": "75.00", "difference": "0.00"}
        | {"stakes_expected": "30.00", "stakes_stated": "30.00", "stakes_difference": "0.00"}
    ]
    desk.act(done, "booking")
    assert desk.bets("due") == ["0.00"] * 3


def test_a_wrong_or_missing_stake_is_a_break(feed, desk):
    done = desk.upload("bet 1 500.00 b1", STAKES[1], *WINS)
    breaks = [("stake_differs", "1", "490.00"), ("stake_missing", "3", "-10.00")]
    assert (desk.breaks(done, side="stake"), desk.breaks(done, side="win")) == (breaks, [])


def test_a_tie_that_was_never_returned_stays_due(play, desk):
    feed = Feed("LIVE-1")
    play(feed.open(payouts="cashier") + feed.round("1", cards="TS 9D"))
    done = desk.upload(STAKES[0])
    desk.act(done, "booking")
    assert (desk.breaks(done), desk.bets("due")) == ([("unpaid", "1", "-10.00")], ["10.00"])


def test_a_declined_win_and_one_rolled_back_are_not_paid(feed, desk):
    rows = "win 1 25.00 w1 - declined", "rollback 1 - r1 w1", "refund 2 25.00 r2"
    done = desk.upload(*STAKES, *WINS[1:], *rows, "rollback 3 7.00 r3")
    assert desk.breaks(done) == [
        ("rollback_unmatched", "3", "-7.00"),
        ("unpaid", "1", "-25.00"),
        ("unpaid", "2", "-25.00"),
    ]
    desk.act(done, "booking")
    assert desk.bets("paid") == ["0.00", "0.00", "25.00"]


@pytest.mark.parametrize("voided_by", ["table", "amendment", "refund"])
@pytest.mark.parametrize("returned", ["rollback 1 - r b1", "win 1 10.00 w1", None])
def test_a_void_bet_is_square_however_its_stake_came_back(play, desk, voided_by, returned):
    feed = Feed("LIVE-1")
    events = feed.open(payouts="cashier")
    if voided_by == "amendment":
        play(events + feed.round("1"))
        desk.amend("1", {"op": "void"})
    elif voided_by == "refund":
        play(events + feed.deal("1", "9S 5D", "6H TD") + feed.event("round_ended", round="1"))
        desk.amend("1", {"op": "refund"})
    else:
        play(events + feed.deal("1") + feed.event("round_voided", round="1", reason="Misdeal"))
    done = desk.upload(STAKES[0], *filter(None, [returned]))
    assert desk.breaks(done) == ([] if returned else [("unpaid", "1", "-10.00")])
    desk.act(done, "booking")
    if returned:
        assert desk.bets("due") == ["0.00"]
    else:
        assert desk.cashier.all("/reconciliations/R-1/breaks")[0]["open"]


def test_a_free_bet_needs_no_stake(play, desk):
    feed = Feed("LIVE-1")
    events = feed.open(payouts="cashier")
    bet, *rest = feed.round("1", cards="TS 7D")
    play([*events, bet | {"funding": "free"}, *rest, *feed.round("2", cards="TS 7D")])
    assert desk.upload(STAKES[1])["breaks"] == 0


def test_a_round_id_at_two_tables_is_ambiguous_until_the_table_is_given(feed, play, desk):
    other = Feed("LIVE-2")
    play(other.open(payouts="cashier") + other.round("1", cards="TS 7D"))
    assert desk.breaks(desk.upload(*WINS)) == [
        ("ambiguous", "1", "25.00"),
        ("unpaid", "1", "-25.00"),
    ]
    assert desk.upload(*WINS, table="LIVE-1")["breaks"] == 0


def test_a_bet_paid_at_the_desk_and_by_the_wallet_is_paid_twice(feed, desk):
    desk.pay("1", "25.00", "slip")
    done = desk.upload(*WINS)
    assert desk.breaks(done) == [("paid_twice", "1", "25.00")]
    desk.act(done, "booking")
    assert desk.bets("due") == ["-25.00", "0.00", "0.00"]


def test_a_row_is_the_desks_payout_by_its_reference_or_if_it_has_none_by_its_amount(feed, desk):
    desk.pay("1", "25.00", "w1")
    desk.pay("2", "25.00", "slip")
    done = desk.upload(WINS[0], "win 2 25.00", WINS[2])
    assumed = [(each["row"], each["round"], each["payout"]) for each in done["assumed"]]
    assert (done["breaks"], assumed) == (0, [(3, "2", "slip")])
    assert (desk.act(done, "booking")["recorded"], desk.bets("due")) == (1, ["0.00"] * 3)


@pytest.mark.parametrize(("row", "rest"), [("win 1 20.00 w1", "5.00"), ("win 1 12.50", "12.50")])
def test_the_rest_paid_at_the_desk_stays_paid(feed, desk, row, rest):
    done = desk.upload(row, *WINS[1:])
    desk.pay("1", rest, "slip")
    desk.act(done, "booking")
    assert desk.bets("due") == ["0.00"] * 3
    again = desk.upload(row, *WINS[1:])
    assert (again["breaks"], desk.act(again, "booking")["recorded"]) == (0, 0)


@pytest.mark.parametrize(("cards", "over"), [("AS KD", "-5.00"), ("TS 7D", "-30.00")])
def test_an_overpayment_that_was_taken_back_is_not_booked_again(play, desk, cards, over):
    feed = Feed("LIVE-1")
    play(feed.open(payouts="cashier") + feed.round("1", cards=cards))
    desk.act(desk.upload("win 1 30.00 w1"), "booking")
    desk.pay("1", over, "slip")
    desk.cashier.settle()
    again = desk.upload("win 1 30.00 w1")
    assert (again["breaks"], desk.act(again, "booking")["recorded"]) == (0, 0)
    assert desk.bets("due") == ["0.00"]


@pytest.mark.parametrize("is_matched_first", [False, True])
def test_what_one_source_booked_no_other_books_again(feed, desk, is_matched_first):
    first = desk.upload(*WINS[:2])
    if not is_matched_first:
        desk.act(first, "booking")
    same, longer = desk.upload(*WINS[:2], source="statement"), desk.upload(*WINS, source="other")
    desk.act(first, "booking")
    assert "booked as R-1" in desk.act(same, "booking", 409)["detail"]
    if not is_matched_first:
        assert desk.breaks(longer) == [("already_booked", n, "25.00") for n in "12"]
    assert (desk.act(longer, "booking")["recorded"], desk.bets("due")) == (1, ["0.00"] * 3)
    assert desk.upload(*WINS[:2])["breaks"] == 0


def test_a_reversal_undoes_one_booking_and_leaves_the_desks_payouts(feed, desk):
    first = desk.upload(WINS[0], "win 2 20.00 w2")
    desk.act(first, "reversal", 409)
    desk.act(first, "booking")
    desk.pay("2", "5.00", "slip")
    second = desk.upload("win 2 20.00 w2", WINS[2])
    preview = desk.cashier.get("/reconciliations/R-2/booking/preview").json
    assert [(each["round"], each["amount"]) for each in preview["items"]] == [
        ("1", "-25.00"),
        ("3", "25.00"),
    ]
    assert preview["totals"] == [
        {"currency": "EUR", "paid": "25.00", "taken_back": "25.00", "amount": "0.00"}
    ]
    desk.act(second, "booking")
    assert desk.bets("paid") == ["0.00", "25.00", "25.00"]
    desk.act(first, "reversal", 409)
    assert [desk.act(second, "reversal")["recorded"] for _ in range(2)] == [2, 0]
    assert desk.bets("paid") == ["25.00", "25.00", "0.00"]
    undone = desk.act(first, "reversal")["booking"]
    assert (undone["status"], undone["reversal"]["totals"][0]["amount"]) == ("reversed", "-45.00")
    assert desk.bets("paid") == ["0.00", "5.00", "0.00"]
    assert desk.act(second, "booking")["booking"]["reversal"] is None
    assert desk.bets("paid") == ["0.00", "25.00", "25.00"]


def test_a_worker_finishes_a_long_reversal(feed, desk, monkeypatch):
    monkeypatch.setattr("pitbook.cashier.reconciliation.stored.PAGE_ITEMS", 1)
    done = desk.upload(*WINS)
    desk.act(done, "booking")
    begun = desk.cashier.post("/reconciliations/R-1/reversal", headers={"Idempotency-Key": "k"})
    assert begun.json["booking"]["status"] == "reversing"
    desk.act(done, "booking", 409)
    finish_waiting(desk.book)
    assert (desk.get(done)["booking"]["status"], desk.bets("paid")) == ("reversed", ["0.00"] * 3)


@pytest.mark.parametrize("is_large", [False, True])
def test_an_empty_file_asks_before_it_supersedes_a_full_one(
    feed, desk, monkeypatch, pitbook, is_large
):
    full, query = desk.upload(*WINS), {"day": DAY, "source": "wallet"}
    if is_large:
        monkeypatch.setattr("pitbook.cashier.reconciliation.service.READ_AT_ONCE_BYTES", 0)
    refused = desk.cashier.post("/reconciliations", data=statement(), **query)
    finish_waiting(desk.book)
    assert "would supersede R-1" in str(desk.get(refused.json) if is_large else refused.json)
    assert desk.get(full)["superseded_by"] is None
    flags = "--day", DAY, "--source", "wallet", "--allow-empty"
    assert pitbook("reconcile", "-", *flags, input=statement()).returncode == 1
    assert desk.get(full)["superseded_by"] is not None
