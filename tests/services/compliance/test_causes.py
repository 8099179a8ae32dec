"""What moved between two versions, each change with its own cause."""

from datetime import date

from pitbook.compliance.queries import standing_of
from pitbook.compliance.reading import summary_of
from tests.support.feed import Feed


def test_each_change_has_its_own_cause(play, issue, amend, caller):
    one, two, three = Feed(), Feed("BJ-2"), Feed("BJ-3")
    play(one.open(dealer="ana") + one.round("1", "TS 8D"))
    play(two.open(dealer="ben") + three.open(dealer="cy") + three.round("1", paid="20"))
    issue()
    name = amend({"op": "void"}, table="BJ-1", round="1")
    play(two.round("1", paid="21") + one.event("dealer_changed", dealer="dee"))
    play(one.round("2", paid="22") + three.event("fill_received", amount="100", slip="1"))
    payout = {"reference": "r", "table": "BJ-3", "round": "1", "box": 1, "amount": "5.00"}
    assert caller("cashier", name="carla").post("/payouts", payout).status_code == 201
    changes = {(c["subject"], c["field"]): c for c in issue()["changes"]}
    expected = {
        ("ana / EUR", "win"): "amendment",
        ("ben / EUR", None): "late_events",
        ("dee / EUR", None): "late_events",
        ("cy / EUR", "underpaid"): "payout",
        ("BJ-1 / EUR", "win"): "amendment late_events",
        ("BJ-2 / EUR", "win"): "late_events",
        ("BJ-3 / EUR", "paid"): "payout",
        ("BJ-3 / EUR", "fills"): "late_events",
        (f"finding / BJ-1 / 2 / mispaid / e-{one.count - 1}", None): "late_events",
        ("EUR", "win"): "amendment late_events",
        ("EUR", "paid"): "amendment late_events payout",
    }
    assert {key: changes.get(key, {}).get("causes") for key in expected} == expected
    assert changes["ana / EUR", "win"]["amendments"] == name
    assert changes["ben / EUR", None]["amendments"] is None
    assert changes["BJ-3 / EUR", "paid"]["by"] == "carla"


def test_large_cash_is_put_down_to_the_players_own_exchanges(play, issue, caller):
    feed = Feed()
    play(feed.open(chips="100"))
    issue()
    caller("cashier", name="carla").send(feed.event("fill_received", amount="100", slip="1"))
    caller("cashier", name="cass").send(feed.event("chips_bought", amount="11000", player="ann"))
    play(feed.event("chips_bought", amount="12000"))
    changes = [c for c in issue()["changes"] if c["section"] == "large_cash"]
    assert sorted((c["difference"], c["causes"], c["by"]) for c in changes) == [
        ("11000.00", "late_entry", "cass"),
        ("12000.00", "late_events", None),
    ]


def test_the_changes_that_are_shown_are_those_that_moved_most(book, play, issue):
    feeds = [Feed(f"T-{number:02}") for number in range(20)]
    play([event for feed in feeds for event in feed.open() + feed.round("1", "TS 8D")])
    issue()
    play([e for n, f in enumerate(feeds, 1) for e in f.round("2", "TS 8D", bet=str(100 * n))])
    every = issue()["changes"]
    shown = summary_of(book, standing_of(book, date(2026, 3, 14)).version()).rows["changes"]

    def sizes(rows):
        return sorted((abs(float(row["difference"] or 0)) for row in rows), reverse=True)

    assert len(every) > len(shown) == 60
    assert sizes(shown) == sizes(every)[:60]
