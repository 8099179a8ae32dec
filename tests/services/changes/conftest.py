import pytest

from tests.support.feed import Feed


class Reader:
    """Follows the feed, and keeps its cursor."""

    def __init__(self, caller):
        self.caller, self.cursor = caller, ""

    def ask(self, **query):
        return self.caller.get("/changes", **{"cursor": self.cursor, **query})

    def new(self, **query):
        items = []
        while True:
            answer = self.ask(**query)
            assert answer.status_code == 200, answer.text
            self.cursor = answer.json["next"]
            if not answer.json["items"]:
                return items
            items += answer.json["items"]

    def told(self, *fields, **query):
        """The type of each new change, with these fields of its data."""
        return [(item["type"], *map(item["data"].get, fields)) for item in self.new(**query)]


@pytest.fixture
def reader(caller):
    return Reader(caller("cashier"))


@pytest.fixture
def feed(play):
    """An open table whose bets the cashier pays. By default a round is owed 25.00."""
    feed = Feed()
    play(feed.open(payouts="cashier"))
    return feed


@pytest.fixture
def amend(caller):
    def propose_and_approve(*changes, round="1", settle=True):
        body = {"table": "BJ-1", "round": round, "reason": "Seen on video.", "changes": changes}
        proposed = caller("operator", name="olga").post("/amendments", body)
        approved = caller("operator").post(f"/amendments/{proposed.json['id']}/approval")
        assert approved.status_code == 200, approved.text
        if settle:
            caller("feed").settle()
        return proposed.json["id"]

    return propose_and_approve


@pytest.fixture
def pay(caller):
    def post(amount, reference):
        body = {"table": "BJ-1", "round": "1", "box": 1, "amount": amount, "reference": reference}
        answer = caller("cashier").post("/payouts", body)
        assert answer.status_code == 201, answer.text
        return answer.json

    return post
