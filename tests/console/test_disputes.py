"""Slips in opening a dispute, and where its goodwill is seen."""

import pytest

from tests.console.reader import Reader, words
from tests.support.feed import Feed

CLAIM = {"table": "BJ-1", "round": "1", "claim": "I had 21."}


@pytest.fixture
def ana(app, caller, play):
    feed = Feed()
    play(feed.open() + feed.round("1", paid="25.00") + feed.round("2", paid="25.00", player="p-2"))
    return Reader(app, caller("operator", name="ana"))


@pytest.mark.parametrize(
    ("named", "said"),
    [
        ({"player": "p-2"}, "p-2 has no bet in this round."),
        ({"player": "p-2", "box": 1}, "Box 1 has no bet of p-2 in this round."),
        ({"box": 3}, "Box 3 has no bet in this round."),
    ],
)
def test_another_patrons_round_is_queried(ana, caller, named, said):
    assert said in words(ana.post("/disputes", **CLAIM, **named, confirmed=""))
    assert caller("cashier").all("/disputes") == []
    assert ana.post("/disputes", **CLAIM, **named).location == "/disputes/D-1"


def test_a_player_is_taken_as_the_book_spells_them(ana, caller):
    ana.post("/disputes", **CLAIM, player="P-1", confirmed="")
    assert caller("cashier").get("/disputes/D-1").json["player"] == "p-1"


def test_goodwill_that_waits_is_shown_where_staff_look_for_work(app, ana, caller):
    ben, cashier = Reader(app, caller("operator", name="ben")), Reader(app, caller("cashier"))
    ana.post("/disputes", **CLAIM, box=1)
    ana.post("/disputes/D-1/goodwill", amount="1,250", why="A regular")
    ana.post("/disputes/D-1/resolution", outcome="goodwill", reason="A regular")
    listed = "Dispute D-1 · BJ-1 p-1 1,250.00 EUR"
    assert "Needs attention: 1 offer of goodwill to approve" in words(ben.get("/floor"))
    assert f"Goodwill to approve {listed}" in words(ben.get("/amendments"))
    assert "Nothing is due." in words(cashier.get("/due"))

    ben.post("/disputes/D-1/goodwill/1/approval")
    assert "Needs attention: 1 offer of goodwill to pay" in words(ben.get("/floor"))
    assert listed not in words(ben.get("/amendments"))
    for filters in ({}, {"player": "P-1"}):
        page = words(cashier.get("/due", **filters))
        assert f"Goodwill to pay {listed}" in page
        assert "Nothing is due" not in page
    assert listed not in words(cashier.get("/due", player="p-2"))

    asked = cashier.post("/disputes/D-1/payout", due="1250.00", confirmed="")
    assert "Pay 1,250.00 EUR to p-1?" in words(asked)
    assert listed in words(cashier.get("/due"))
    cashier.post("/disputes/D-1/payout", due="1250.00")
    assert "Nothing is due." in words(cashier.get("/due"))
