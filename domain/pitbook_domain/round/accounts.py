"""A verdict's money in the order in which it moved, from one revision to the next."""

from collections.abc import Callable, Container
from functools import partial
from itertools import repeat
from operator import itemgetter
from typing import Any

from pitbook_domain.book_events import CashierPaid
from pitbook_domain.events import PayoutMade, RoundEvent
from pitbook_domain.money import Unit
from pitbook_domain.postings import NOTHING, BetKey, Journal, MoneyKey, Position
from pitbook_domain.round.amended import Amended
from pitbook_domain.round.reuse import bettors_named, kept_back, paid_after_separation, parted
from pitbook_domain.round.tally import Tally
from pitbook_domain.round.verdict import OTHER_ROUND, Finding, Remedy, Stake, Value, Values, Verdict

# What happened at a `seq`: a function that returns the tallies that it touched, and its argument.
MoneyStep = tuple[int, Callable[[Any], list[Tally]], Any]

_NO_PURSES = repeat(None)


class Accounts:
    """Every bet's tally under one verdict."""

    __slots__ = (
        "_holders",
        "_kept_back",
        "_of_later_round",
        "_paid_as_owed",
        "_table_unit",
        "_units",
        "decided",
        "record",
        "strays",
        "tallies",
        "verdict",
    )

    def __init__(self, record: Amended, verdict: Verdict) -> None:
        self.record, self.verdict = record, verdict
        self.tallies: dict[MoneyKey, Tally] = {}
        self._holders: dict[int, str | None] = {}
        self._table_unit = record.setup.unit
        self._units: dict[BetKey, Unit] = verdict.units if verdict.purses else {}
        self._of_later_round = {}
        self._kept_back: Container[str] = ()
        if verdict.reuse:
            later = parted(record.events, verdict.reuse)[1]
            self._of_later_round = bettors_named(later)
            self._kept_back = kept_back(later, self._units, self._table_unit)
        self.strays: list[Finding] = []
        self.decided = self._paid_as_owed = False
        for bet, purse in zip(verdict.bets, verdict.purses or _NO_PURSES, strict=False):
            box, player = bet.box, bet.player
            key: MoneyKey = (box, player, purse.unit) if purse and purse.unit else (box, player)
            self.tallies[key] = Tally(box, player, bet.lines, purse=purse, key=key)
            if not (verdict.reuse and all(line.why == OTHER_ROUND for line in bet.lines)):
                self._holders.setdefault(box, player)
        for remedy in verdict.remedies or ():
            self._order(remedy)

    def post(self, journal: Journal, events: list[RoundEvent], since: RoundEvent | None) -> None:
        """Post each event's movements. Those up to `since` become its difference."""
        steps = self._steps()
        if since is not None:
            self._of_later_round = paid_after_separation(events) | self._of_later_round
            for seq, take, argument in steps:
                if seq <= since.seq:
                    take(argument)
            steps = [step for step in steps if step[0] > since.seq]
            for bet in {**journal.positions, **self.tallies}:
                tally = self.tallies.get(bet)
                journal.move(bet, self.position(tally) if tally else NOTHING, since)
        causes = {event.seq: event for event in events}
        for seq, take, argument in steps:
            for tally in take(argument):
                position = tally.position(self.decided, self._paid_as_owed)
                journal.move(tally.key, position, causes[seq])

    def position(self, tally: Tally) -> Position:
        return tally.position(self.decided, self._paid_as_owed)

    def tally_of(self, box: int, player: str | None) -> Tally:
        return self._tally(box, player, self._units.get((box, player)) if self._units else None)

    def _steps(self) -> list[MoneyStep]:
        verdict = self.verdict
        steps: list[MoneyStep] = [(stake.seq, self._stake, stake) for stake in verdict.stakes]
        for place, unit in enumerate(verdict.stake_units or ()):
            if unit is not None:
                stake = verdict.stakes[place]
                steps[place] = (stake.seq, partial(self._stake, unit=unit), stake)
        for stake in verdict.late_withdrawals or ():
            steps.append((stake.seq, self._withdraw, stake))
        for event in self.record.events:
            if type(event) is PayoutMade or type(event) is CashierPaid:
                steps.append((event.seq, self._pay, event))
        if verdict.ended is not None and verdict.status_of_play in ("settled", "void"):
            unseen = self.record.setup.payouts == "assumed" or verdict.status_of_play == "void"
            steps.append((verdict.ended, self._decide, unseen))
        if verdict.overruled:
            first = next(remedy for remedy in verdict.remedies or () if remedy.op != "adjust")
            steps.append((first.seq, self._decide, False))
        return sorted(steps, key=itemgetter(0))

    def _stake(self, stake: Stake, unit: Unit | None = None) -> list[Tally]:
        # A bettor who withdrew everything may have come back in another currency.
        tally = self._tally(stake.box, stake.player, unit)
        tally.staked += stake.amount
        return [tally]

    def _withdraw(self, stake: Stake) -> list[Tally]:
        tally = self.tally_of(stake.box, stake.player)
        tally.paid_at_table += stake.amount
        return [tally]

    def _pay(self, event: PayoutMade | CashierPaid) -> list[Tally]:
        if event.id in self._of_later_round:
            if event.id in self._kept_back:
                return []
            tally = self.tally_of(event.box, self._of_later_round[event.id])
        else:
            tally = self._named(event.box, event.player)
        unit = (tally.purse and tally.purse.unit) or self._table_unit
        amount = unit.exactly(event.amount)
        if amount is None:
            self._flag(event, "amount", given=event.amount, money=unit.code)
            return []
        if not tally.by_cards and type(event) is PayoutMade:
            self._flag(event, "payout")
        tally.pay(event, amount)
        return [tally]

    def _flag(self, event: PayoutMade | CashierPaid, why: str, **values: Value) -> None:
        where: Values = {"box": event.box, "player": event.player}
        self.strays.append(Finding("stray_event", event.id, why, where | values))

    def _decide(self, paid_as_owed: bool) -> list[Tally]:
        self.decided = True
        self._paid_as_owed = self._paid_as_owed or paid_as_owed
        return list(self.tallies.values())

    def _order(self, remedy: Remedy) -> None:
        if remedy.op == "adjust":
            self._named(remedy.box, remedy.player).remedies.append(remedy)
        else:
            for tally in self.tallies.values():
                tally.remedies.append(remedy)

    def _named(self, box: int, player: str | None) -> Tally:
        return self.tally_of(box, self._holders.get(box) if player is None else player)

    def _tally(self, box: int, player: str | None, unit: Unit | None) -> Tally:
        key: MoneyKey = (box, player) if unit is None else (box, player, unit)
        tally = self.tallies.get(key)
        if tally is None:
            tally = self.tallies[key] = Tally(box, player, [], key=key)
        return tally
