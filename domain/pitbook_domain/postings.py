"""What a round does to the ledger: each posting moves one amount between two accounts."""

from functools import lru_cache
from typing import Literal, NamedTuple

from pitbook_domain.chart import CASH, accounts_of
from pitbook_domain.events import Event
from pitbook_domain.money import Unit

Cause = Literal["stake", "settlement", "owed", "payout", "cashier_payout"]
BetKey = tuple[int, str | None]
# A bet's money in one currency. The unit is given only where it is not the table's.
MoneyKey = BetKey | tuple[int, str | None, Unit]

# How much of one bet has moved for each cause, in the order of `_routes`.
Position = tuple[int, int, int, int, int]
NOTHING: Position = (0, 0, 0, 0, 0)
_PLACES = tuple(range(len(NOTHING)))


class Posting(NamedTuple):
    seq: int
    event: str
    cause: str
    debit: str
    credit: str
    amount: int
    posted_day: str
    box: int | None
    player: str | None


@lru_cache(maxsize=4096)
def _routes(table: str) -> tuple[tuple[Cause, str, str], ...]:
    own = accounts_of(table)
    return (
        ("stake", own.chips, own.in_play),
        ("settlement", own.in_play, own.win),
        ("owed", own.win, own.due),
        ("payout", own.due, own.chips),
        ("cashier_payout", own.due, CASH),
    )


class Journal:
    """One round's postings. Told where a bet now stands, it posts the difference."""

    __slots__ = ("_routes", "positions", "postings", "units")

    def __init__(self, table: str) -> None:
        self._routes = _routes(table)
        self.positions: dict[MoneyKey, Position] = {}
        self.postings: list[Posting] = []
        # By place in `postings`, for those that are not in the table's currency.
        self.units: dict[int, Unit] = {}

    def move(self, bet: MoneyKey, position: Position, event: Event) -> None:
        posted = self.positions.get(bet, NOTHING)
        self.positions[bet] = position
        for place in _PLACES:
            if amount := position[place] - posted[place]:
                cause, debit, credit = self._routes[place]
                if amount < 0:
                    debit, credit, amount = credit, debit, -amount
                if len(bet) == 3:
                    self.units[len(self.postings)] = bet[2]
                day = event.gaming_day
                fields = (event.seq, event.id, cause, debit, credit, amount, day, bet[0], bet[1])
                # A named tuple's own constructor takes three times as long.
                self.postings.append(tuple.__new__(Posting, fields))
