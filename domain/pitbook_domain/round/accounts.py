"""A verdict's money in the order in which it moved, from one turn to the next."""

from collections.abc import Callable
from operator import itemgetter
from typing import Any

from pitbook_domain.book_events import CashierPaid
from pitbook_domain.events import PayoutMade, RoundEvent
from pitbook_domain.postings import NOTHING, BetKey, Journal, Position
from pitbook_domain.round.amended import Amended
from pitbook_domain.round.reuse import bettors_named, parted
from pitbook_domain.round.tally import Tally
from pitbook_domain.round.verdict import OTHER_ROUND, Finding, Remedy, Stake, Verdict

# What happened at a `seq`: a function that returns the tallies that it touched, and its argument.
MoneyStep = tuple[int, Callable[[Any], list[Tally]], Any]


class Accounts:
    """Every bet's tally under one verdict."""

    __slots__ = (
        "_holders",
        "_of_later_round",
        "_paid_as_owed",
        "decided",
        "record",
        "strays",
        "tallies",
        "verdict",
    )

    def __init__(self, record: Amended, verdict: Verdict) -> None:
        self.record, self.verdict = record, verdict
        self.tallies: dict[BetKey, Tally] = {}
        self._holders: dict[int, str | None] = {}
        self._of_later_round = {}
        if verdict.reuse:
            self._of_later_round = bettors_named(parted(record.events, verdict.reuse)[1])
        self.strays: list[Finding] = []
        self.decided = self._paid_as_owed = False
        for bet in verdict.bets:
            self.tallies[bet.box, bet.player] = Tally(bet.box, bet.player, bet.lines)
            if not (verdict.reuse and all(line.why == OTHER_ROUND for line in bet.lines)):
                self._holders.setdefault(bet.box, bet.player)
        for remedy in verdict.remedies or ():
            self._order(remedy)

    def post(self, journal: Journal, events: list[RoundEvent], since: RoundEvent | None) -> None:
        """Post each event's movements. Those up to `since` become its difference."""
        steps = self._steps()
        if since is not None:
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
                journal.move((tally.box, tally.player), self.position(tally), causes[seq])

    def position(self, tally: Tally) -> Position:
        return tally.position(self.decided, self._paid_as_owed)

    def _steps(self) -> list[MoneyStep]:
        verdict = self.verdict
        steps: list[MoneyStep] = [(stake.seq, self._stake, stake) for stake in verdict.stakes]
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

    def _stake(self, stake: Stake) -> list[Tally]:
        tally = self._tally(stake.box, stake.player)
        tally.staked += stake.amount
        return [tally]

    def _withdraw(self, stake: Stake) -> list[Tally]:
        tally = self._tally(stake.box, stake.player)
        tally.paid_at_table += stake.amount
        return [tally]

    def _pay(self, event: PayoutMade | CashierPaid) -> list[Tally]:
        if event.id in self._of_later_round:
            tally = self._tally(event.box, self._of_later_round[event.id])
        else:
            tally = self._named(event.box, event.player)
        if not tally.by_cards and type(event) is PayoutMade:
            where = {"box": event.box, "player": event.player}
            self.strays.append(Finding("stray_event", event.id, "payout", where))
        tally.pay(event)
        return [tally]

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
        return self._tally(box, self._holders.get(box) if player is None else player)

    def _tally(self, box: int, player: str | None) -> Tally:
        tally = self.tallies.get((box, player))
        if tally is None:
            tally = self.tallies[box, player] = Tally(box, player, [])
        return tally
