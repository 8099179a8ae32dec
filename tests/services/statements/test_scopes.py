"""Windows and brands, and what one statement does to another's breaks."""

import pytest

from pitbook.cashier.reconciliation import queries
from pitbook.compliance.issuing import issue_requested
from pitbook.log.rebuilding import rebuild
from pitbook.web.fields import read_day
from tests.services.statements.wallet import DAY, HOURS, statement
from tests.support.books import projections
from tests.support.feed import Feed

FIRST, SECOND, THIRD = HOURS
ONE, TWO = (["bet 1 10.00 b1", "win 1 25.00 w1"], ["bet 2 10.00 b2", "win 2 25.00 w2"])


@pytest.fixture
def hours(play):
    """Round 1 begins in the first hour's last seconds, and round 2 in the second hour."""
    feed = Feed("LIVE-1", f"{DAY}T20:59:55Z")
    play(feed.open(payouts="cashier") + feed.round("1") + feed.round("2"))


def test_the_second_hour_supersedes_nothing_and_takes_nothing_back(hours, desk):
    first = desk.upload(*ONE, **FIRST)
    desk.act(first, "booking")
    second = desk.upload(*TWO, **SECOND)
    desk.act(second, "booking")
    assert (first["breaks"], second["breaks"], desk.get(first)["superseded_by"]) == (0, 0, None)
    assert (second["day"], second["from"][:16], desk.bets("due")) == (
        DAY,
        f"{DAY}T21:00",
        ["0.00"] * 2,
    )


def test_a_win_in_the_next_hours_file_clears_the_earlier_unpaid(hours, desk, book):
    first = desk.upload(ONE[0], **FIRST)
    assert (desk.breaks(first), first["unresolved"]) == ([("unpaid", "1", "-25.00")], 1)
    second = desk.upload(ONE[1], *TWO, **SECOND)
    (cleared,) = desk.cashier.all("/reconciliations/R-1/breaks")
    assert (second["breaks"], cleared["cleared_by"], cleared["open"]) == (0, "R-2", False)
    assert (desk.get(first)["unresolved"], desk.breaks(first, resolved=False)) == (0, [])
    desk.act(second, "booking")
    desk.act(first, "booking")
    assert desk.bets("due") == ["0.00"] * 2
    before = projections(book)
    dict(rebuild(book))
    assert projections(book) == before

    desk.act(desk.upload(*TWO, **SECOND), "booking")
    assert (desk.get(first)["unresolved"], desk.bets("due")) == (1, ["25.00", "0.00"])


def test_hours_add_up_in_the_wrong_order_too(hours, desk):
    second = desk.upload(ONE[1], "rollback 1 - r twice", *TWO, **SECOND)
    assert desk.breaks(second) == [("rollback_unmatched", "1", "0.00")]
    first = desk.upload(ONE[0], "win 1 25.00 twice", **FIRST)
    assert (first["breaks"], desk.get(second)["unresolved"]) == (0, 0)
    desk.act(second, "booking")
    desk.act(first, "booking")
    assert desk.bets("due") == ["0.00"] * 2


def test_a_rollback_in_a_later_hour_takes_back_the_earlier_win(hours, desk):
    desk.act(desk.upload(*ONE, **FIRST), "booking")
    third = desk.upload("rollback 1 - r w1", **THIRD)
    assert desk.breaks(third) == [("unpaid", "1", "-25.00")]
    desk.act(third, "booking")
    assert desk.bets("paid")[0] == "0.00"


@pytest.mark.parametrize("win", ["win 1 25.00 w1", "win 1 25.00"])
@pytest.mark.parametrize("day_first", [False, True])
def test_the_days_file_and_its_hours_are_the_same_payments(hours, desk, win, day_first):
    hourly = [((ONE[0],), FIRST), ((win, *TWO), SECOND)]
    whole = [((ONE[0], win, *TWO), {})]
    for rows, scope in whole + hourly if day_first else hourly + whole:
        done = desk.upload(*rows, **scope)
        desk.act(done, "booking")
    assert (done["breaks"], desk.bets("paid")) == (0, ["25.00"] * 2)


def test_a_row_repeated_in_the_next_hours_file_is_paid_once(hours, desk):
    desk.act(desk.upload(*ONE, **FIRST), "booking")
    second = desk.upload(*ONE, *TWO, **SECOND)
    assert (second["breaks"], desk.act(second, "booking")["recorded"]) == (0, 1)


def test_a_row_for_a_round_after_the_window_is_a_break(hours, desk):
    assert desk.breaks(desk.upload(*ONE, TWO[1], **FIRST)) == [("other_day", "2", "25.00")]


def test_each_brands_file_answers_for_its_own_players(play, desk):
    feed = Feed("LIVE-1")
    events = feed.open(payouts="cashier")
    for name, brand in (("1", "red"), ("2", "blue")):
        bet, *rest = feed.round(name)
        events += [bet | {"brand": brand}, *rest]
    play(events)
    red, blue = desk.upload(*ONE, brand="red"), desk.upload(*TWO, brand="blue")
    assert (red["breaks"], blue["breaks"], desk.get(red)["superseded_by"]) == (0, 0, None)
    desk.act(red, "booking")
    desk.act(blue, "booking")
    assert desk.bets("due") == ["0.00"] * 2
    assert desk.breaks(desk.upload(*ONE, TWO[1], brand="red")) == [("unknown", "2", "25.00")]


@pytest.mark.parametrize(
    ("query", "field"),
    [
        ({}, "day"),
        (FIRST | {"day": DAY}, "day"),
        ({"from": FIRST["from"]}, "to"),
        ({"from": FIRST["to"], "to": FIRST["from"]}, "to"),
        ({"from": "2026-01-01", "to": DAY}, "to"),
    ],
)
def test_a_scope_that_is_not_whole_is_refused(cashier, query, field):
    answer = cashier.post("/reconciliations", data=statement(*ONE), **query)
    assert (answer.status_code, answer.json["errors"][0]["field"]) == (422, field)


def test_the_command_takes_a_window(hours, pitbook):
    window = "--from", f"{DAY}T20:00", "--to", f"{DAY}T21:00"
    done = pitbook("reconcile", "-", *window, input=statement(*ONE))
    assert (done.returncode, "stakes: expected 10.00, stated 10.00" in done.stdout) == (0, True)
    assert pitbook("reconcile", "-", "--from", "noon", input=statement(*ONE)).returncode == 2


def test_a_resolution_carries_over_to_the_same_break_and_no_other(feed, desk, caller):
    desk.upload("win 1 24.00 w1", "win 2 24.00 w2")
    for number in (1, 2):
        reason = {"reason": f"Fee {number}."}
        desk.cashier.post(f"/reconciliations/R-1/breaks/{number}/resolution", reason)
    desk.upload("win 3 25.00 w3")
    again = desk.upload("win 3 25.00 w3", "win 2 23.00 w2", "win 1 24.00 w1")
    kept, changed = (b["resolution"] for b in desk.cashier.all("/reconciliations/R-3/breaks"))
    assert (kept["reason"], kept["by"], kept["carried_from"]) == ("Fee 1.", "cashier", "R-1")
    assert (changed, again["unresolved"]) == (None, 1)


@pytest.mark.parametrize("is_booked", [False, True])
def test_the_days_report_lists_only_the_breaks_still_open(feed, desk, caller, book, is_booked):
    done = desk.upload("win 1 20.00 w1", "win 2 30.00 w2")
    desk.pay("1", "5.00", "short")
    desk.pay("3", "24.00", "still short")
    if is_booked:
        desk.act(done, "booking")
    desk.cashier.settle()
    officer = caller("compliance")
    officer.post(f"/reports/daily/{DAY}")
    issue_requested(book)
    report = officer.get(f"/reports/daily/{DAY}").json
    assert [(b["kind"], b["round"]) for b in report["breaks"]] == [
        ("overpaid", "2"),
        ("unpaid", "3"),
    ]
    assert report["reconciliations"][0]["unresolved"] == 2
    with book.connection() as connection:
        assert queries.open_breaks(connection, read_day(DAY), read_day(DAY)) == {"R-1": 2}
