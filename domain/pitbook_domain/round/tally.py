"""One bet's money as a round's history unfolds: what was staked, is owed and has been paid."""

from msgspec import Struct, field, structs

from pitbook_domain.book_events import CashierPaid
from pitbook_domain.events import PayoutMade
from pitbook_domain.money import minor
from pitbook_domain.postings import MoneyKey, Position
from pitbook_domain.round.free_stakes import free_line
from pitbook_domain.round.settlement import lines_voided
from pitbook_domain.round.verdict import Line, Purse, Remedy


class Tally(Struct, gc=False):
    """It keeps running sums, because one bet may have thousands of lines and as many payouts."""

    box: int
    player: str | None
    by_cards: list[Line]
    remedies: list[Remedy] = field(default_factory=list)
    staked: int = 0
    owed_by_cards: int = 0
    # Payouts and late withdrawals.
    paid_at_table: int = 0
    paid_by_cashier: int = 0
    has_payout: bool = False
    last_payment: str | None = None
    # For each kind of side bet that cannot be judged: what the table has paid for it.
    unaudited: dict[str, int] = field(default_factory=dict)
    purse: Purse | None = None
    # What the journal knows it by.
    key: MoneyKey = (0, None)

    def __post_init__(self) -> None:
        for line in self.by_cards:
            if line.owed is not None:
                self.owed_by_cards += line.owed
            elif not line.audited:
                self.unaudited[line.kind] = 0

    def pay(self, event: PayoutMade | CashierPaid, amount: int | None = None) -> None:
        """`amount` is the event's in this bet's unit, where it may be stored at another scale."""
        self.last_payment = event.id
        if amount is None:
            amount = minor(event.amount)
        if isinstance(event, CashierPaid):
            self.paid_by_cashier += amount
            return
        self.has_payout = True
        self.paid_at_table += amount
        if event.kind in self.unaudited:
            self.unaudited[event.kind] += amount
            self.owed_by_cards += amount

    def position(self, decided: bool, assumed_paid: bool) -> Position:
        paid = self.paid_at_table
        if not decided:
            return (self.staked, 0, 0, paid, self.paid_by_cashier)
        if assumed_paid and not self.has_payout:
            paid = max(paid, self.owed_by_cards)
        owed = self._owed() if self.remedies else self.owed_by_cards
        return (self.staked, self.staked, owed, paid, self.paid_by_cashier)

    def _owed(self) -> int:
        owed = self.owed_by_cards
        for remedy in self.remedies:
            if remedy.op == "void":
                owed = self.staked
            elif remedy.op == "refund":
                owed = max(owed, self.staked)
            else:
                owed += remedy.amount
        return owed

    def lines(self) -> list[Line]:
        """The lines owed once the round is decided: the cards' own, then each remedy's."""
        lines = self.by_cards
        if self.unaudited:
            lines = [
                structs.replace(line, owed=self.unaudited[line.kind])
                if line.why == "unaudited"
                else line
                for line in lines
            ]
        for remedy in self.remedies:
            lines = _remedied(lines, remedy)
        return lines


def _remedied(lines: list[Line], remedy: Remedy) -> list[Line]:
    if remedy.op == "void":
        return lines_voided(lines)
    if remedy.op == "adjust":
        return [*lines, Line("adjustment", None, 0, remedy.amount, "adjustment")]
    lines = [_undecided(line) if line.owed is None else line for line in lines]
    short = sum(line.staked - (line.owed or 0) for line in lines)
    return [*lines, Line("adjustment", None, 0, short, "refund")] if short > 0 else lines


def _undecided(line: Line) -> Line:
    if not line.staked:
        return free_line(line.kind, line.hand, line.free, 0, "free_returned")
    return Line(line.kind, line.hand, line.staked, 0, "undecided")
