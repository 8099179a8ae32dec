"""A two-sided wallet's statements, and the cashier who reconciles them."""

from pitbook.cashier.reconciliation.tasks import finish_waiting

DAY = "2026-03-14"
HOURS = [
    {"from": f"{DAY}T{hour}:00:00Z", "to": f"{DAY}T{hour + 1}:00:00Z"} for hour in (20, 21, 22)
]


def statement(*rows):
    """Each row is "kind round amount reference reverses status", with "-" for what it lacks."""
    lines = [",".join("" if cell == "-" else cell for cell in _cells(row)) for row in rows]
    return "\n".join(["kind,round,amount,reference,reverses,status", *lines, ""])


def _cells(row):
    cells = row.split()
    return cells + ["-", "-", "-", "ok"][len(cells) - 2 :]


class Desk:
    def __init__(self, book, cashier, operator, table="LIVE-1"):
        self.book, self.cashier, self.operator, self.table = book, cashier, operator, table

    def upload(self, *rows, **query):
        query = {"source": "wallet"} | ({} if "from" in query else {"day": DAY}) | query
        answer = self.cashier.post("/reconciliations", data=statement(*rows), **query)
        assert answer.status_code == 201, answer.text
        finish_waiting(self.book)
        found = self.get(answer.json)
        assert found["status"] == "done", found["errors"]
        return found

    def get(self, found):
        return self.cashier.get(f"/reconciliations/{found['id']}").json

    def breaks(self, found, **query):
        breaks = self.cashier.all(f"/reconciliations/{found['id']}/breaks", **query)
        return sorted((each["kind"], each["round"], each["difference"]) for each in breaks)

    def act(self, found, what, status=200):
        answer = self.cashier.post(f"/reconciliations/{found['id']}/{what}")
        assert answer.status_code == status, answer.text
        return answer.json

    def pay(self, round, amount, reference):
        bet = {"table": self.table, "round": round, "box": 1}
        answer = self.cashier.post("/payouts", bet | {"amount": amount, "reference": reference})
        assert answer.status_code == 201, answer.text

    def amend(self, round, change):
        body = {"table": self.table, "round": round, "reason": "Seen again.", "changes": [change]}
        proposed = self.cashier.post("/amendments", body)
        assert proposed.status_code == 201, proposed.text
        assert self.operator.post(f"/amendments/{proposed.json['id']}/approval").status_code == 200

    def bets(self, field):
        self.cashier.settle()
        return [
            bet[field] for bet in self.cashier.all("/payouts", table=self.table, order="oldest")
        ]
