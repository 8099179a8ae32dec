"""What a reader of the feed and a webhook's receiver were told."""

from collections import Counter

from tests.faults.model import cents
from tests.support.service import until


class Follower:
    """Keeps its cursor, and asks either machine."""

    def __init__(self, person):
        self._person, self._cursor = person, ""
        self.items = []

    def follow(self, closing):
        while not closing.is_set():
            self._read(wait=1)

    def catch_up(self):
        while self._read(wait=0):
            pass

    def _read(self, wait):
        limit = self._person.dice.choice((3, 1000))
        page = self._person.get("/changes", cursor=self._cursor, wait=wait, limit=limit).json
        self.items += page["items"]
        self._cursor = page["next"]
        return page["items"]


def compare_changes(follower, receiver, secret, model):
    follower.catch_up()
    read = follower.items
    assert len({item["id"] for item in read}) == len(read), "the reader saw a change twice"
    _compare_with_model(read, model)
    last = read[-1]["id"]
    try:
        until(lambda: any(headers["webhook-id"] == last for _, headers in receiver.requests))
    except AssertionError:
        raise AssertionError("the webhook did not get the last change") from None
    first_arrivals = list({item["id"]: item for item in receiver.verified(secret)}.values())
    assert first_arrivals[: len(read)] == read, "the webhook and the reader were told otherwise"


def _compare_with_model(items, model):
    settled, owed, paid, payouts = {}, {}, Counter(), Counter()
    for item in items:
        data = item["data"]
        key = data.get("table"), data.get("round")
        if item["type"] == "round.settled":
            settled.setdefault(data["table"], []).append(data["round"])
        if item["type"] in ("round.settled", "round.resettled"):
            assert (key in owed) == (item["type"] == "round.resettled"), f"out of order: {item}"
            owed[key] = cents(data["owed"])
        if item["type"] == "payout.made":
            assert key in owed, f"a payout came before its settlement: {item}"
            paid[key] += cents(data["amount"])
            payouts[data["table"]] += data["by"] == "cashier"
    played = {}
    for bet in model.bets:
        played.setdefault(bet.table, []).append(bet.round)
        told = owed.get((bet.table, bet.round)), paid[bet.table, bet.round]
        in_all = bet.paid_at_table + bet.paid_by_cashiers
        assert told == (bet.owed, in_all), f"the changes give {told} for {bet}"
    assert settled == played, "the settlements were not announced once each, in order"
    assert payouts == model.payouts, "the changes lack or repeat a payout"
