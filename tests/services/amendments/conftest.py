import pytest

from tests.support.feed import Feed


class Pit:
    """A table, and the two operators who amend it."""

    def __init__(self, caller, play):
        self.feed, self.play, self.send = Feed(), play, caller("feed").send
        self.ana, self.ben = caller("operator", name="ana"), caller("operator", name="ben")

    def ask(self, *changes, dry_run=None, **scope):
        place = {} if "cage" in scope else {"table": "BJ-1"}
        body = {**place, "reason": "Seen on video.", "changes": list(changes), **scope}
        return self.ana.post("/amendments", body, **({"dry_run": "true"} if dry_run else {}))

    def propose(self, *changes, **scope):
        answer = self.ask(*changes, **scope)
        assert answer.status_code == 201, answer.text
        return answer.json

    def decide(self, amendment, decision="approval"):
        return self.ben.post(f"/amendments/{amendment['id']}/{decision}")

    def amend(self, *changes, **scope):
        amendment = self.propose(*changes, **scope)
        answer = self.decide(amendment)
        assert answer.status_code == 200, answer.text
        self.ben.settle()
        return amendment

    def round(self, round, **query):
        return self.ana.get(f"/tables/BJ-1/rounds/{round}", **query).json

    def owed(self):
        return [round["bets"][0]["owed"] for round in self.ana.all("/rounds")]

    def findings(self):
        return [[f["code"] for f in round["findings"]] for round in self.ana.all("/rounds")]

    def balance(self, account):
        balances = {b["account"]: b["balance"] for b in self.ana.all("/ledger/balances")}
        return balances.get(account, "0.00")


@pytest.fixture
def pit(caller, play):
    return Pit(caller, play)
