"""Whatever is amended, sent late, closed or reopened, the months add up to the book."""

import random
from collections import Counter
from datetime import date
from decimal import Decimal

import pytest

from pitbook.compliance.issuing import issue_requested
from pitbook.periods import compiling
from pitbook_domain.months import read_month
from tests.support.feed import Feed

DAYS = ["2026-01-31", "2026-02-01"]
HANDS = ["AS KD", "TS 8D", "TS KD", "TS 9D"]
STEPS = 22


def summed(rows, name):
    sums = Counter()
    for row in rows:
        sums[row["currency"]] += Decimal(row[name] or 0)
    return {currency: amount for currency, amount in sums.items() if amount}


class Casino:
    """Two tables with feeds, at different scales, and one that is only counted."""

    def __init__(self, seed, play, caller, approve, this_month):
        self.pick = random.Random(seed).choice
        self.play, self.approve = play, approve
        self.officer, self.cashier = caller("compliance"), caller("cashier")
        self.operator = caller("operator", name="olga")
        present = read_month(this_month)
        self.months = ["2026-01", "2026-02", this_month, str(present.after)]
        self.rounds, self.count, self.closed = [], 0, {}
        opening = "2026-01-31T07:00:00Z"
        play(Feed("A", opening).open() + Feed("B", opening).open(decimals=4))
        for day, opener in zip(DAYS, (9000, 8200), strict=True):
            feed = self.feed("C", day, 8)
            events = feed.open(tracked=False, chips=str(opener))
            events += feed.event("chips_bought", amount="1000")
            feed = self.feed("C", day, 23)
            events += feed.event("table_closed", chips=str(opener - 800), day=day)
            play(events + feed.event("drop_counted", amount="1000", day=day))
        for _ in range(4):
            self.deal()

    def feed(self, table, day, hour=20):
        self.count += 100
        feed = Feed(table, f"{day}T{hour:02}:{self.count // 100 % 60:02}:00Z")
        feed.count = self.count
        return feed

    def deal(self):
        table = self.pick("AB")
        feed = self.feed(table, self.pick(DAYS))
        bet = self.pick(["10", "24", "0.0002" if table == "B" else "0.02"])
        events = feed.round(str(self.count), self.pick(HANDS), bet=bet)
        events[0] |= self.pick([{}, {}, {"currency": "USD", "amount": "6.00"}])
        self.play(events)
        self.rounds.append((table, str(self.count), events[0]["id"]))

    def amend(self):
        table, round, first = self.pick(self.rounds)
        moved = {"op": "replace", "event": first, "with": {"at": f"{self.pick(DAYS)}T09:00:00Z"}}
        change = self.pick([{"op": "void"}, {"op": "adjust", "amount": "3"}, moved, moved])
        body = {"table": table, "round": round, "reason": "Video", "changes": [change]}
        self.approve(self.operator.post("/amendments", body))

    def send_a_drop(self):
        day = self.pick(DAYS)
        self.play(self.feed("C", day, 22).event("drop_counted", amount="7", day=day))

    def key_in_a_fill(self):
        day = self.pick(DAYS)
        (fill,) = self.feed("C", day, 12).event("fill_received", amount="50", slip=str(self.count))
        keyed = self.cashier.post("/events", [fill])
        assert keyed.status_code == (409 if day[:7] in self.closed else 200)
        if keyed.status_code == 409:
            body = {"event": fill, "reason": "Found"}
            self.approve(self.cashier.post(f"/periods/{day[:7]}/late-entries", body))
        self.cashier.settle()

    def close(self, month=None):
        month = month or self.pick(self.months[:3])
        proposed = self.officer.post(f"/periods/{month}/closing")
        assert proposed.status_code == (409 if month in self.closed else 201), proposed.text
        if month not in self.closed:
            self.closed[month] = self.operator.post(f"/periods/{month}/approval").json
            self.check_against_the_ledger(self.closed[month])

    def reopen(self):
        month = self.pick(self.months[:3])
        if self.officer.post(f"/periods/{month}/reopening", {"reason": "Early"}).status_code == 201:
            self.operator.post(f"/periods/{month}/reopening/approval")
            del self.closed[month]

    def ledger_wins(self, **wanted):
        rows = self.officer.all("/ledger/balances", **wanted)
        wins = summed([row for row in rows if row["account"].endswith(":win")], "balance")
        return [{"currency": currency, "win": -win} for currency, win in wins.items()]

    def check_against_the_ledger(self, period):
        days = [day for day in DAYS if day.startswith(period["month"])]
        ledger = summed([row for day in days for row in self.ledger_wins(day=day)], "win")
        for part in ("totals", "tables", "days"):
            assert summed(period[part], "win") == ledger

    def check(self):
        periods = [self.officer.get(f"/periods/{month}").json for month in self.months]
        for period in periods:
            if period["month"] in self.closed:
                assert period == self.closed[period["month"]]
            else:
                self.check_against_the_ledger(period)
            taken = summed(period["prior_period_adjustments"], "win")
            assert summed(period["totals"], "adjustments") == taken
        rows = [row for p in periods for row in p["totals"] + p["prior_period_adjustments"]]
        assert summed(rows, "win") == summed(self.ledger_wins(), "win")
        assert summed(rows, "drop") == summed(self.officer.all("/counts"), "drop")
        return sum(len(period["prior_period_adjustments"]) for period in periods)


@pytest.mark.parametrize("seed", range(3))
def test_closed_months_and_their_adjustments_add_up_to_the_book(
    seed, book, play, caller, approve, this_month, monkeypatch
):
    # So that the present month can be closed too, with the adjustments that it has taken.
    monkeypatch.setattr(compiling, "today", lambda _: date(2999, 1, 1))
    casino = Casino(seed, play, caller, approve, this_month)
    casino.close(casino.pick(casino.months[:2]))
    acts = [casino.deal, casino.amend, casino.amend, casino.send_a_drop, casino.key_in_a_fill]
    acts += [casino.close, casino.reopen]
    adjustments = []
    for _ in range(STEPS):
        casino.pick(acts)()
        adjustments.append(casino.check())
    assert max(adjustments) > 0

    span = {"from": DAYS[0], "to": DAYS[-1]}
    casino.officer.post("/reports/daily", **span)
    issue_requested(book)
    exported = casino.officer.get("/reports/daily", **span).json
    days = summed([row for report in exported["items"] for row in report["totals"]], "win")
    assert summed(exported["range_totals"], "win") == days == summed(casino.ledger_wins(), "win")
