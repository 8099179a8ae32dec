import pytest

from tests.support.feed import Feed

ASKED = {"reference": "slip", "player": "ann", "currency": "EUR", "amount": "45.00"}


@pytest.fixture
def dues(play, desk, cashier):
    """Ann is due 25.00 and 20.00 at two tables, and 25.00 in dollars. She was overpaid 5.00."""
    for table, currency in (("LIVE-1", "EUR"), ("LIVE-2", "EUR"), ("LIVE-3", "USD")):
        feed = Feed(table)
        events = feed.open(currency, payouts="cashier") + feed.round("1", player="ann")
        if table == "LIVE-1":
            events += feed.round("2", player="bo") + feed.round("3", player="ann", paid="30.00")
        play(events)
    desk.table = "LIVE-2"
    desk.pay("1", "5.00", "part")

    def by_bet():
        cashier.settle()
        return sorted((b["table"], b["round"], b["due"]) for b in cashier.all("/payouts", due=True))

    return by_bet


def test_it_pays_each_underpaid_bet_once(dues, cashier):
    first, again = (cashier.post("/payouts/all", ASKED) for _ in range(2))
    assert (first.status_code, again.status_code, again.json) == (201, 200, first.json)
    assert sorted(each["amount"] for each in first.json["payouts"]) == ["20.00", "25.00"]
    assert dues() == [("LIVE-1", "2", "25.00"), ("LIVE-1", "3", "-5.00"), ("LIVE-3", "1", "25.00")]
    assert cashier.post("/payouts/all", ASKED).status_code == 200
    for changed in ({"reference": "new"}, {"player": "bo", "amount": "25.00"}):
        assert cashier.post("/payouts/all", ASKED | changed).status_code == 409


@pytest.mark.parametrize(
    ("wrong", "status"),
    [
        ({"amount": "44.99"}, 409),
        ({"amount": "50.00"}, 409),
        ({"reference": "part"}, 409),
        ({"player": "nobody"}, 409),
        ({"currency": "no such"}, 409),
        ({"amount": "-45.00"}, 422),
    ],
)
def test_it_pays_nothing_unless_the_amount_is_the_sum(dues, cashier, wrong, status):
    before = dues()
    assert (cashier.post("/payouts/all", ASKED | wrong).status_code, dues()) == (status, before)
