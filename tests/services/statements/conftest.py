import pytest

from pitbook.cashier.reconciliation.tasks import finish_waiting
from tests.services.statements.wallet import Desk
from tests.support.feed import Feed


@pytest.fixture
def cashier(caller):
    return caller("cashier")


@pytest.fixture
def feed(caller):
    """Rounds 1 to 3 of a table whose bets are paid later. Each is owed 25.00; none is settled."""
    feed = Feed("LIVE-1")
    events = feed.open(payouts="cashier")
    for name in "123":
        events += feed.round(name, player=f"p-{name}")
    caller("feed").send(events)
    return feed


@pytest.fixture
def reconcile(book, cashier):
    """Uploads a statement, does the worker's job, and gives the reconciliation."""

    def upload_and_finish(statement, day="2026-03-14", **query):
        answer = cashier.post("/reconciliations", data=statement, day=day, **query)
        assert answer.status_code == 201, answer.text
        finish_waiting(book)
        return cashier.get(f"/reconciliations/{answer.json['id']}").json

    return upload_and_finish


@pytest.fixture
def desk(book, cashier, caller):
    return Desk(book, cashier, caller("operator"))
