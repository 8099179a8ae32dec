"""What counts against a dealer, in the day's report and for the alerts alike."""

from datetime import date, timedelta

import pytest

from pitbook.alerts.stretches import read_stretch, unread_tables
from pitbook.compliance.sections.figures import figures_of
from tests.support.auditing import amending
from tests.support.feed import Feed

DAY = date(2026, 3, 14)
SIX_TO_FIVE = {"op": "replace", "event": "e-1", "with": {"rules": {"blackjack_pays": "6:5"}}}
NO_BLACKJACK = {"op": "replace", "event": "e-3", "with": {"card": "8S"}}
GOODWILL = {"op": "adjust", "box": 1, "amount": "100.00"}
BLAMELESS = (0, "0.00", "0.00", False)


@pytest.fixture
def feed():
    return Feed()


@pytest.fixture
def opening(feed):
    return feed.open(dealer="d-1", payouts="reported")


@pytest.fixture
def charged(book, caller):
    """The dealer's errors, underpaid and overpaid, and whether the detectors see an error."""

    def read(day=DAY):
        caller("feed").settle()
        with book.snapshot() as connection:
            (row,) = figures_of(connection, day).dealers
            (table,) = unread_tables(connection)
            rounds = read_stretch(connection, table._replace(is_sending=False)).rounds
        assert rounds
        figures = (row["errors"], str(row["underpaid"]), str(row["overpaid"]))
        return *figures, any(played.has_error for played in rounds)

    return read


def codes(caller):
    round = caller("operator").get("/tables/BJ-1/rounds/1").json
    return {finding["code"] for finding in round["findings"]}


def test_cards_out_of_order_excuse_all_that_follows_from_them(play, caller, feed, opening, charged):
    *dealt, four, seven, end = feed.round("1", cards="TS 9H", dealer="8D 2C 4H 7H")
    play([*opening, *dealt, seven, four, end])
    assert codes(caller) == {"out_of_order", "dealer_drew_on_stand", "mispaid"}
    assert charged() == BLAMELESS


def test_a_reused_id_excuses_both_rounds(play, caller, feed, opening, charged):
    play(opening + feed.round("1", dealer="9H TD 2C", paid="25") + feed.round("1", paid="25"))
    assert "round_reused" in codes(caller)
    assert charged() == BLAMELESS


@pytest.mark.parametrize(("paid", "charge"), [("25", BLAMELESS), ("20", (1, "5.00", "0.00", True))])
def test_a_wrong_clock_excuses_only_itself(play, caller, feed, opening, charged, paid, charge):
    feed.at -= timedelta(days=10)
    play(opening + feed.round("1", paid=paid))
    assert "clock_skew" in codes(caller)
    assert charged(DAY - timedelta(days=10)) == charge


@pytest.mark.parametrize(
    ("paid", "change", "charge"),
    [
        ("25", {"op": "void"}, BLAMELESS),
        ("25", GOODWILL, BLAMELESS),
        ("25", NO_BLACKJACK, BLAMELESS),
        ("25", SIX_TO_FIVE, BLAMELESS),
        ("22", SIX_TO_FIVE, BLAMELESS),
        ("20", SIX_TO_FIVE, (1, "2.00", "0.00", True)),
        ("20", GOODWILL, (1, "5.00", "0.00", True)),
        ("30", GOODWILL, (1, "0.00", "5.00", True)),
        (
            "25",
            {"op": "replace", "event": "e-8", "with": {"amount": "20"}},
            (1, "5.00", "0.00", True),
        ),
    ],
)
def test_a_dealer_answers_for_the_cards_and_not_for_an_amendment(
    play, caller, feed, opening, charged, paid, change, charge
):
    play(opening + feed.round("1", paid=paid))
    assert amending(caller)(change, **({} if change is SIX_TO_FIVE else {"round": "1"}))
    assert charged() == charge


def test_a_refund_of_a_lost_hand_is_no_error(play, caller, feed, opening, charged):
    play(opening + feed.round("1", cards="TS 8H"))
    assert amending(caller)({"op": "refund"}, round="1")
    assert charged() == BLAMELESS
    assert codes(caller) == {"mispaid"}


def test_a_cashier_who_makes_a_mispay_good_clears_the_report_alone(
    play, caller, feed, opening, charged
):
    play(opening + feed.round("1", paid="20") + feed.round("2", paid="25"))
    assert amending(caller)(GOODWILL, round="1")
    payout = {"table": "BJ-1", "round": "1", "box": 1, "amount": "100.00", "reference": "a"}
    assert caller("cashier").post("/payouts", payout).status_code == 201
    assert charged() == (0, "0.00", "0.00", True)
