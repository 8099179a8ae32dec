"""One bet's money as a round's history unfolds: what was staked, is owed and has been paid."""

from msgspec import Struct, field, structs

from pitbook_domain.book_events import CashierPaid
from pitbook_domain.events import PayoutMade
from pitbook_domain.money import minor
from pitbook_domain.postings import Position
from pitbook_domain.round.settlement import lines_voided
from pitbook_domain.round.verdict import Line, Remedy


class Tally(Struct, gc=False):
    box: int
    player: str | None
    by_cards: list[Line]
    remedies: list[Remedy] = field(default_factory=list)
    staked: int = 0
    # Payouts and late withdrawals.
    paid_at_table: int = 0
    # By kind. Empty as long as the table has reported no payout of this bet.
    payouts: dict[str, int] = field(default_factory=dict)
    paid_by_cashier: int = 0
    last_payment: str | None = None
    # Kept between events: a bet may have thousands of late stakes, and as many payouts.
    _lines: list[Line] | None = None
    _unaudited: tuple[str, ...] = ()
    _owed: int = 0
    _owed_by_cards: int = 0
    _to_be_staked: int = 0

    def pay(self, event: PayoutMade | CashierPaid) -> None:
        self.last_payment = event.id
        amount = minor(event.amount)
        if isinstance(event, CashierPaid):
            self.paid_by_cashier += amount
            return
        self.payouts[event.kind] = self.payouts.get(event.kind, 0) + amount
        self.paid_at_table += amount
        if event.kind in self._unaudited:
            self._lines = None

    def lines(self) -> list[Line]:
        """The lines owed once the round is decided: the cards' own, then each remedy's."""
        if self._lines is None:
            lines, staked, owed = [], 0, 0
            self._unaudited = ()
            for line in self.by_cards:
                if line.why == "unaudited":
                    self._unaudited += (line.kind,)
                    line = structs.replace(line, owed=self.payouts.get(line.kind, 0))
                lines.append(line)
                staked += line.staked
                owed += line.owed or 0
            self._to_be_staked, self._owed_by_cards = staked, owed
            if self.remedies:
                lines = _remedied(lines, self.remedies)
                owed = sum(line.owed or 0 for line in lines)
            self._lines, self._owed = lines, owed
        return self._lines

    def position(self, decided: bool, assumed_paid: bool) -> Position:
        paid = self.paid_at_table
        if not decided:
            return (self.staked, 0, 0, paid, self.paid_by_cashier)
        self.lines()
        if assumed_paid and not self.payouts:
            paid = max(paid, self._owed_by_cards)
        # A round voided while open may take more stakes. Each is owed back as it comes.
        owed = self._owed - (self._to_be_staked - self.staked)
        return (self.staked, self.staked, owed, paid, self.paid_by_cashier)


def _remedied(lines: list[Line], remedies: list[Remedy]) -> list[Line]:
    for remedy in remedies:
        if remedy.op == "void":
            lines = lines_voided(lines)
        elif remedy.op == "adjust":
            lines.append(Line("adjustment", None, 0, remedy.amount, "adjustment"))
        else:
            lines = [_refunded(line) if line.owed is None else line for line in lines]
            short = sum(line.staked - (line.owed or 0) for line in lines)
            if short > 0:
                lines.append(Line("adjustment", None, 0, short, "refund"))
    return lines


def _refunded(undecided: Line) -> Line:
    return Line(undecided.kind, undecided.hand, undecided.staked, undecided.staked, "refunded")
