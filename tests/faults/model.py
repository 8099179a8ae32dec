"""What the book must hold, worked out from acknowledgements alone. It imports nothing of Pitbook.

Money is in cents.
"""

import threading
from collections import Counter, defaultdict
from dataclasses import dataclass


@dataclass
class Bet:
    table: str
    round: str
    staked: int
    owed: int
    paid_at_table: int = 0
    paid_by_cashiers: int = 0


class Model:
    def __init__(self):
        self._lock = threading.Lock()
        self.event_ids = defaultdict(list)
        self.bets = []
        self.payouts = Counter()
        self.amendments = Counter()

    def recorded(self, table, event_id, ended_bet=None):
        with self._lock:
            self.event_ids[table].append(event_id)
            if ended_bet:
                self.bets.append(ended_bet)

    def paid(self, bet, amount):
        with self._lock:
            bet.paid_by_cashiers += amount
            self.payouts[bet.table] += 1

    def adjusted(self, bet, amount):
        with self._lock:
            bet.owed += amount
            self.amendments[bet.table] += 1

    def rounds(self):
        """Status, staked, owed and paid, by table and round."""
        return {
            (bet.table, bet.round): (
                "settled",
                bet.staked,
                bet.owed,
                bet.paid_at_table + bet.paid_by_cashiers,
            )
            for bet in self.bets
        }

    def balances(self):
        """Debit positive, leaving out accounts at zero."""
        sums = Counter()
        for bet in self.bets:
            sums[f"table:{bet.table}:chips"] += bet.staked - bet.paid_at_table
            sums[f"table:{bet.table}:win"] += bet.owed - bet.staked
            sums[f"table:{bet.table}:due"] += bet.paid_at_table + bet.paid_by_cashiers - bet.owed
            sums["cash"] -= bet.paid_by_cashiers
        return {account: cents for account, cents in sums.items() if cents}

    def overpaid(self):
        return [bet for bet in self.bets if bet.paid_at_table + bet.paid_by_cashiers > bet.owed]


def amount(cents):
    return f"{cents // 100}.{cents % 100:02}"


def cents(text):
    return int(text.replace(".", "")) if text else None
